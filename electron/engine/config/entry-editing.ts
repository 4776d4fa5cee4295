// Changes single keys of an entry, such as a provider or an MCP server, and leaves the rest of it as it is written.
import type { JSONPath } from 'jsonc-parser';
import type { Json } from '#shared/json.ts';
import { hasValue, removeIfEmpty, setValue, typeAt } from './splice.ts';

/** The path starts inside the entry. `undefined` removes the key or, with an empty path, the entry. */
export type Change = [path: JSONPath, value: Json | undefined];

/** `mcp.<name>` is found under `mcp.servers` too, and a new server joins the spelling that the file uses. */
export function spelledIn(text: string, entry: JSONPath): JSONPath {
  const [section, name] = entry;
  if (section !== 'mcp' || name === undefined || name === 'servers') return entry;
  return hasValue(text, ['mcp', 'servers']) && !hasValue(text, entry) ? ['mcp', 'servers', name] : entry;
}

/** A list or an object that is left empty goes too, unless a comment stands in it. */
function removeKey(text: string, entry: JSONPath, path: JSONPath): string {
  const full = [...entry, ...path];
  const type = typeAt(text, full);
  if (!type || path.length === 0) return setValue(text, full, undefined);
  const rest = type === 'array' ? removeIfEmpty(setValue(text, full, []), full) : setValue(text, full, undefined);
  return removeIfEmpty(rest, full.slice(0, -1));
}

export function applyChanges(text: string, entry: JSONPath, changes: Change[]): string {
  const spelled = spelledIn(text, entry);
  // Removals come last, so that an object is not dropped as empty just before it gains a key.
  return changes
    .toSorted(([, a], [, b]) => Number(a === undefined) - Number(b === undefined))
    .reduce(
      (changed, [path, value]) =>
        value === undefined ? removeKey(changed, spelled, path) : setValue(changed, [...spelled, ...path], value),
      text,
    );
}
