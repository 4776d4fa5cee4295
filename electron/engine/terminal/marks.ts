// How a process is known to be ours, after it has left its parent and its session.
import { randomInt } from 'node:crypto';

/** Ours alone, so that a Lathe started by Lathe adds a variable of its own. */
const APP_ID = randomInt(1e9, 1e10);

/** Every child carries this variable, whose value names its tree. */
export const MARK_NAME = `LATHE_TREE_${APP_ID}`;

/**
 * Daemons such as nginx write over their environment. So a command also carries its mark in the limit on file locks,
 * which Linux hands down and shows, but does not enforce.
 */
export const markByLimit = (mark: string): string => `ulimit -S -x ${APP_ID}${mark} 2>/dev/null`;
export const LIMIT_PATTERN = `^Max file locks  *${APP_ID}`;

const IN_ENVIRONMENT = new RegExp(`${MARK_NAME}=(\\d+)`);
const IN_LIMITS = new RegExp(`${LIMIT_PATTERN}(\\d+)`, 'm');

export const markInEnvironment = (text: string): string | undefined => IN_ENVIRONMENT.exec(text)?.[1];
export const markInLimits = (text: string): string | undefined => IN_LIMITS.exec(text)?.[1];
