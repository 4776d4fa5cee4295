// A model that has guessed a path wrongly tends to guess again, unless it is shown what is there.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { countOf, messageOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import { displayPath, isInside } from '../../../base/paths.ts';
import { probe } from '../../../base/system-errors.ts';
import { ignoreFilter } from '../../files/ignore-rules.ts';
import type { Action } from '../../permissions/effects.ts';
import type { Turn } from '../turn.ts';

const MAX_NAMES = 30;
const MAX_LOOKED_AT = 1000;

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

/** To the error of a call that would read a missing path of the project, adds what the nearest folder holds. */
export function withNearbyNames(turn: Turn, { effects }: Action, error: unknown): unknown {
  const { root, gate } = turn.services;
  const path = effects.find((effect) => effect.kind === 'read')?.path;
  if (!path || turn.signal.aborted || existsSync(path)) return error;
  const folder = nearestExisting(path);
  if (!isInside(root, folder)) return error;
  const isIgnored = ignoreFilter(root, root, ['.gitignore', '.crushignore']);
  const entries = probe(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  const names = entries.slice(0, MAX_LOOKED_AT).flatMap((entry) => {
    const child = join(folder, entry.name);
    const isHidden = entry.name === '.git' || isIgnored(child, entry.isDirectory());
    if (isHidden || !gate.mayReveal('ls', child, 'names', turn.actor())) return [];
    return visible(entry.name) + (entry.isDirectory() ? '/' : '');
  });
  if (names.length === 0) return error;
  const place = folder === root ? "The project's top folder" : displayPath(root, folder);
  const more = names.length > MAX_NAMES ? `, and at least ${countOf(names.length - MAX_NAMES, 'other')}` : '';
  return new Error(`${messageOf(error)}\n${place} holds: ${names.slice(0, MAX_NAMES).join(', ')}${more}`, {
    cause: error,
  });
}
