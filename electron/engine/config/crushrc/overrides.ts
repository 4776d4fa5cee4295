// Where a crushrc sets what a crush.json sets too, and wins.
import { isDeepStrictEqual } from 'node:util';
import type { JSONPath } from 'jsonc-parser';
import type { FileOrigin } from '#shared/config.ts';
import { visible } from '#shared/visible.ts';
import type { ConfigFile } from '../config-file.ts';
import type { Change } from '../entry-editing.ts';
import { formatOf } from '../lookup.ts';
import { mcpEntries } from '../parts.ts';
import type { Settings } from '../schema.ts';

type Leaf = { path: JSONPath; value: unknown };

/** Lists join, so they override nothing, except a server's `args`. */
function leavesOf(value: unknown, path: JSONPath): Leaf[] {
  if (Array.isArray(value)) return path.at(-1) === 'args' ? [{ path, value }] : [];
  if (typeof value !== 'object' || value === null) return value === undefined ? [] : [{ path, value }];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

const leavesIn = (settings: Settings) => leavesOf({ ...settings, mcp: Object.fromEntries(mcpEntries(settings)) }, []);

/** The keys of `script` that undo one of `written`. A value of `undefined` stands for a removal. */
const clashes = (script: Settings, written: Leaf[]) =>
  leavesIn(script)
    .filter((own) =>
      written.some(
        ({ path, value }) => path.every((key, at) => own.path[at] === key) && !isDeepStrictEqual(own.value, value),
      ),
    )
    .map(({ path }) => visible(path.join('.')));

/** For each crush.json that comes before the script, the keys that it sets in vain. */
export function overriddenBy(script: ConfigFile, files: ConfigFile[]): { origin: FileOrigin; keys: string[] }[] {
  return files
    .slice(0, files.indexOf(script))
    .filter(({ origin }) => formatOf(origin.file) === 'crush.json')
    .map(({ origin, settings }) => ({ origin, keys: clashes(script.settings, leavesIn(settings)) }))
    .filter(({ keys }) => keys.length > 0);
}

/** Throws if what Settings has just saved in `file` has no effect. */
export function refuseOverridden(files: ConfigFile[], file: string, entry: JSONPath, changes: Change[]): void {
  const written = changes.flatMap(([inner, value]) => {
    const path = [...entry, ...inner];
    return value === undefined ? [{ path, value }] : leavesOf(value, path);
  });
  for (const { origin, settings } of files.slice(files.findIndex((one) => one.origin.file === file) + 1)) {
    const [key] = formatOf(origin.file) === 'crushrc' ? clashes(settings, written) : [];
    if (key) throw new Error(`Saved, but ${origin.file} sets \`${key}\`, which overrides that. Change it there.`);
  }
}
