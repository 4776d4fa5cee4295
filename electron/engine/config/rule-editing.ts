// What Settings does to the rules, bans and tool switches in crush.json.
import { isDeepStrictEqual } from 'node:util';
import type { JSONPath } from 'jsonc-parser';
import type { FileOrigin, RuleDraft, Scope } from '#shared/config.ts';
import { defaultFile } from './lookup.ts';
import type { ProjectConfig } from './project-config.ts';
import { ruleFrom, rulesOf, spell, type WrittenRule } from './rules.ts';
import type { Settings } from './schema.ts';
import { APPEND, setValue } from './splice.ts';
import { toolName } from './tool-names.ts';

export const originFor = (config: ProjectConfig, scope: Scope): FileOrigin => ({
  kind: 'file',
  scope,
  file: defaultFile(config.lookup, scope),
});

/** Last first, so that each removal leaves the places of the others as they are. */
const removeAll = (text: string, places: JSONPath[]) =>
  places.reduceRight((rest, place) => setValue(rest, place, undefined), text);

const placesOf = (config: ProjectConfig, settings: Settings, { rule, origin }: Omit<WrittenRule, 'at'>) =>
  rulesOf(settings, origin, config.lookup).flatMap((other) => (other.rule.id === rule.id ? [other.at] : []));

function findRule(config: ProjectConfig, id: string): WrittenRule {
  config.refresh();
  const part = config.parts.find(({ kind, name }) => kind === 'rule' && name === id);
  if (part?.kind !== 'rule') throw new Error('That rule is no longer in its file.');
  return part.value;
}

export async function removeRule(config: ProjectConfig, id: string): Promise<void> {
  const old = findRule(config, id);
  await config.rewrite(old.origin, (text, settings) => removeAll(text, placesOf(config, settings, old)));
}

/** Returns the rule's id. */
export async function saveRule(
  config: ProjectConfig,
  draft: RuleDraft,
  scope: Scope,
  replaces?: string,
): Promise<string> {
  if (draft.kind !== 'tool' && !draft.text) throw new Error(`The ${draft.kind} is empty.`);
  if ((draft.kind === 'tool' || draft.kind === 'path') && !draft.tool) throw new Error('Choose a tool.');
  const old = replaces === undefined ? undefined : findRule(config, replaces);
  const origin = old?.origin.scope === scope ? old.origin : originFor(config, scope);
  const added = ruleFrom(draft, origin, config.lookup);
  if (added.rule.id === replaces) return replaces;

  const { list, entry } = spell(draft);
  await config.rewrite(origin, (text, settings) => {
    const oldPlaces = old?.origin === origin ? placesOf(config, settings, old) : [];
    if (placesOf(config, settings, added).length > 0) return removeAll(text, oldPlaces);
    const [first, ...others] = oldPlaces;
    if (first && isDeepStrictEqual(first.slice(0, -1), list)) return removeAll(setValue(text, first, entry), others);
    return removeAll(setValue(text, [...list, APPEND], entry), oldPlaces);
  });
  if (old && old.origin !== origin) await removeRule(config, old.rule.id);
  return added.rule.id;
}

export const filesDisabling = (config: ProjectConfig, tool: string): FileOrigin[] => [
  ...new Set(
    config.parts
      .filter((part) => part.kind === 'disabledTool' && part.value === toolName(tool))
      .map((part) => part.origin),
  ),
];

export async function disableTool(config: ProjectConfig, tool: string, scope: Scope): Promise<void> {
  if (filesDisabling(config, tool).some((origin) => origin.scope === scope)) return;
  await config.rewrite(scope, (text, { options }) => {
    const list = options?.disabled_tools ? ['options', 'disabled_tools'] : ['disabled_tools'];
    return setValue(text, [...list, APPEND], tool);
  });
}

/** Turning a tool on takes it out of every file. The team's must not change for someone who meant only themselves. */
export function refuseIfTeamDisables(config: ProjectConfig, tool: string): void {
  if (!filesDisabling(config, tool).some(({ scope }) => scope === 'project')) return;
  throw new Error(
    `The project's settings, which your team shares, switch off \`${tool}\`. To change them, choose “Save in This project” under Tools, and switch it on there.`,
  );
}

export async function enableTool(config: ProjectConfig, tool: string): Promise<void> {
  const placesIn = (list: JSONPath, names: string[] = []) =>
    names.flatMap((name, index) => (toolName(name) === toolName(tool) ? [[...list, index]] : []));
  for (const origin of filesDisabling(config, tool)) {
    await config.rewrite(origin, (text, { disabled_tools, options }) =>
      removeAll(text, [
        ...placesIn(['disabled_tools'], disabled_tools),
        ...placesIn(['options', 'disabled_tools'], options?.disabled_tools),
      ]),
    );
  }
}

/** `list` is the key under `lathe.bans`. */
export async function addBan(config: ProjectConfig, list: 'add' | 'lift', pattern: string): Promise<void> {
  config.refresh();
  if (!config.current.bans[list].includes(pattern)) await config.edit('user', ['lathe', 'bans', list, APPEND], pattern);
}

export async function removeBan(config: ProjectConfig, list: 'add' | 'lift', pattern: string): Promise<void> {
  config.refresh();
  const parts = config.parts.filter(
    ({ kind, name }) => kind === (list === 'add' ? 'ban' : 'liftedBan') && name === pattern,
  );
  for (const { origin } of parts) {
    await config.rewrite(origin, (text, { lathe }) =>
      setValue(
        text,
        ['lathe', 'bans', list],
        lathe?.bans?.[list]?.filter((other) => other !== pattern),
      ),
    );
  }
}
