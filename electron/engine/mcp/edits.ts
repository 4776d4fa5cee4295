// What Settings changes in crush.json. Each change is one write, so no server starts from half an entry.
import { isDeepStrictEqual } from 'node:util';
import type { McpDraft } from '#shared/api/mcp.ts';
import type { FileOrigin, Scope } from '#shared/config.ts';
import { isObject, type JsonObject } from '#shared/json.ts';
import { applyChanges, type Change } from '../config/entry-editing.ts';
import { formatOf } from '../config/lookup.ts';
import type { ProjectConfig } from '../config/project-config.ts';
import { enableTool } from '../config/rule-editing.ts';
import { APPEND } from '../config/splice.ts';
import { draftOf, entryOf, uncheckedEntryOf } from './draft.ts';
import type { McpServer } from './server.ts';
import { type CatalogEntry, isLeftOn } from './tool-list.ts';

const change = (config: ProjectConfig, file: FileOrigin | Scope, name: string, changes: Change[]) =>
  config.editEntry(file, ['mcp', name], changes);

/** A server from .mcp.json or a crushrc is switched off in crush.json. */
const placeForLimits = (origin: FileOrigin) => (formatOf(origin.file) === 'crush.json' ? origin : origin.scope);

const partsOf = (config: ProjectConfig) => config.parts.filter((part) => part.kind === 'mcp');

export const untrustedNames = (config: ProjectConfig): string[] => [
  ...new Set(partsOf(config).flatMap((part) => (config.isTrusted(part) ? [] : part.name))),
];

export async function addServers(config: ProjectConfig, scope: Scope, entries: [string, JsonObject][]): Promise<void> {
  config.refresh();
  for (const [name] of entries) {
    if (!name) throw new Error('Give the server a name.');
    if (name.length > 100) throw new Error('A name can have 100 characters at most.');
    if (name === 'servers' || name === '__proto__') throw new Error(`A server cannot be called "${name}".`);
    if (Object.hasOwn(config.current.mcp, name) || untrustedNames(config).includes(name)) {
      throw new Error(`There is already a server called "${name}".`);
    }
  }
  await config.rewrite(scope, (text) =>
    entries.reduce((changed, [name, entry]) => applyChanges(changed, ['mcp', name], [[[], entry]]), text),
  );
}

/** The keys in which two entries differ, with the values of `after`. Each variable and header is a key of its own. */
function differences(before: JsonObject, after: JsonObject, path: string[] = []): Change[] {
  return Object.keys({ ...before, ...after }).flatMap((key): Change[] => {
    const [old, wanted] = [before[key], after[key]];
    if (isObject(old) || isObject(wanted)) {
      return differences(isObject(old) ? old : {}, isObject(wanted) ? wanted : {}, [...path, key]);
    }
    return isDeepStrictEqual(old, wanted) ? [] : [[[...path, key], wanted]];
  });
}

/**
 * Writes only what the user changed since the form showed `shown`. The rest may have been edited elsewhere meanwhile,
 * or come from another file, from which a key must not be copied.
 */
export async function updateServer(config: ProjectConfig, shown: McpDraft, draft: McpDraft): Promise<void> {
  const { name } = shown;
  const [before, wanted] = [uncheckedEntryOf(shown), entryOf(draft)];
  const changes = differences(before, wanted);
  const present = () => {
    const settings = config.current.mcp[name];
    if (!settings) throw new Error(`"${name}" has been removed from crush.json meanwhile.`);
    return { origin: settings.origin, entry: uncheckedEntryOf(draftOf(name, settings)) };
  };
  const changedKeys = (a: JsonObject, b: JsonObject) => differences(a, b).map(([path]) => path.join('.'));

  config.refresh();
  const { origin, entry } = present();
  const [theirs, unmet] = [changedKeys(before, entry), changedKeys(entry, wanted)];
  const conflict = changedKeys(before, wanted).find((key) => theirs.includes(key) && unmet.includes(key));
  if (conflict) {
    throw new Error(
      `\`${conflict}\` has also been changed in crush.json meanwhile, so nothing was saved. Open the server again to see it.`,
    );
  }
  await change(config, origin, name, changes);
  const removed = changes.flatMap(([path, value]) => (value === undefined ? path.join('.') : []));
  const inherited = changedKeys({}, present().entry).find((key) => removed.includes(key));
  if (inherited) throw new Error(`Saved, but \`${inherited}\` is set in another crush.json, and still applies.`);
}

export async function removeServer(config: ProjectConfig, { name, settings }: McpServer): Promise<void> {
  await change(config, settings.origin, name, [[[], undefined]]);
}

const ownPartsOf = (config: ProjectConfig, name: string) =>
  partsOf(config).filter((part) => part.name === name && part.origin.scope === 'user');

/** A switch changes only the user's own files. What that does not achieve is their setting for this project. */
export async function setEnabled(
  config: ProjectConfig,
  { name, settings }: McpServer,
  enabled: boolean,
): Promise<void> {
  config.refresh();
  config.mcpSwitches.set({ server: name }, undefined);
  if (enabled) {
    for (const { origin } of ownPartsOf(config, name).filter(({ value }) => value.disabled))
      await change(config, origin, name, [[['disabled'], undefined]]);
  } else if (settings.origin.scope === 'user') {
    await change(config, placeForLimits(settings.origin), name, [[['disabled'], true]]);
  }
  if (config.current.mcp[name]?.disabled === enabled) config.mcpSwitches.set({ server: name }, enabled);
}

/** As `setEnabled`. Turning a tool on also takes it out of the top-level `disabled_tools`. */
export async function setToolEnabled(config: ProjectConfig, tool: CatalogEntry, enabled: boolean): Promise<void> {
  const { name, settings } = tool.server;
  const target = { server: name, tool: { name: tool.name, fullName: tool.fullName } };
  const isOther = (listed: string) => listed !== tool.name && listed !== tool.fullName;
  const isOn = () => isLeftOn(config.current.mcp[name] ?? settings, tool);
  const append = (key: string, origin: FileOrigin) =>
    change(config, placeForLimits(origin), name, [[[key, APPEND], tool.name]]);
  config.refresh();
  config.mcpSwitches.set(target, undefined);
  if (enabled) {
    await enableTool(config, tool.fullName);
    for (const { origin } of ownPartsOf(config, name).filter(({ value }) =>
      value.disabled_tools?.some((listed) => !isOther(listed)),
    )) {
      await config.rewrite(origin, (text, { mcp }) => {
        const rest = ((mcp?.[name] ?? mcp?.servers?.[name])?.disabled_tools ?? []).filter(isOther);
        return applyChanges(text, ['mcp', name], [[['disabled_tools'], rest.length > 0 ? rest : undefined]]);
      });
    }
    const limiting = ownPartsOf(config, name).find(({ value }) => value.enabled_tools?.length);
    if (limiting && config.current.mcp[name]?.enabledTools?.every(isOther))
      await append('enabled_tools', limiting.origin);
  } else if (isOn() && settings.origin.scope === 'user') {
    await append('disabled_tools', settings.origin);
  }
  if (isOn() !== enabled) config.mcpSwitches.set(target, enabled);
}
