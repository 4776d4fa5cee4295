// Lathe's own faults, for a bug report. Nothing of a chat belongs here.
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { ellipsize } from '#shared/text.ts';

const MAX_FILE_BYTES = 2 ** 20;
const MAX_ENTRY_LENGTH = 8000;

let file: string | undefined;

export const logFile = (dataDir: string): string => join(dataDir, 'logs/lathe.log');

export function startLog(dataDir: string): void {
  file = logFile(dataDir);
}

/** An error's own properties stay out, since a client's error can hold the whole request. */
const describe = (error: unknown): string =>
  error instanceof Error
    ? `${error.stack ?? error.message}${error.cause ? `\nCaused by: ${describe(error.cause)}` : ''}`
    : inspect(error, { depth: 0 });

/** `what` says what failed, as in "Removing old snapshots". */
export function logError(what: string, error: unknown): void {
  if (!file) return;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(file, `${file}.1`);
    const entry = ellipsize(`${what}: ${describe(error)}`, MAX_ENTRY_LENGTH);
    appendFileSync(file, `${new Date().toISOString()} ${entry}\n`, { mode: 0o600 });
  } catch {
    // With a full or read-only disk there is nowhere left to tell of it.
  }
}

/** For `.catch()`, where the work goes on without the result. */
export const logFailure =
  (what: string) =>
  (error: unknown): undefined => {
    logError(what, error);
  };
