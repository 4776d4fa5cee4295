// What Settings changes in crush.json. Each change is one write, so no server starts from half an entry.
import { isDeepStrictEqual } from 'node:util';
import type { McpDraft } from '#shared/api/mcp.ts';
import type { Scope } from '#shared/config.ts';
import type { Json, JsonObject } from '#shared/json.ts';
import type { FileOrigin } from '../config/config.ts';
import type { ProjectConfig } from '../config/project-config.ts';
import { hasValue, setValue } from '../config/splice.ts';
import { draftOf, entryOf } from './draft.ts';
import type { McpServer } from './server.ts';
import type { CatalogEntry } from './tool-list.ts';

type Change = [path: string[], value: Json | undefined];

/** A new server joins the spelling that the file already uses. */
const pathOf = (text: string, name: string) =>
  hasValue(text, ['mcp', 'servers']) && !hasValue(text, ['mcp', name]) ? ['mcp', 'servers', name] : ['mcp', name];

const change = (config: ProjectConfig, file: FileOrigin, name: string, changes: Change[]) =>
  config.rewrite(file, (text) =>
    changes.reduce((changed, [path, value]) => setValue(changed, [...pathOf(text, name), ...path], value), text),
  );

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
    entries.reduce((changed, [name, entry]) => setValue(changed, pathOf(text, name), entry), text),
  );
}

/** Writes only what the user changed. The rest may come from another file, and a key of theirs must not be copied. */
export async function updateServer(
  config: ProjectConfig,
  { name, settings }: McpServer,
  draft: McpDraft,
): Promise<void> {
  const { type, command, args, env, url, headers, timeoutSeconds, oauth } = settings;
  const before: JsonObject = {
    type: type ?? draftOf(name, settings).type,
    command,
    args: args.length > 0 ? args : undefined,
    env,
    url,
    headers,
    timeout: timeoutSeconds,
    oauth_client_id: oauth?.clientId,
    oauth_client_secret: oauth?.clientSecret,
    oauth_callback_port: oauth?.callbackPort,
  };
  await change(config, settings.origin, name, differences(before, entryOf(draft)));
}

function differences(before: JsonObject, after: JsonObject, path: string[] = []): Change[] {
  const isTable = (value: Json | undefined): value is JsonObject => typeof value === 'object' && !Array.isArray(value);
  return Object.keys({ ...before, ...after }).flatMap((key): Change[] => {
    const [old, wanted] = [before[key], after[key]];
    if (isTable(old) && isTable(wanted)) return differences(old, wanted, [...path, key]);
    return isDeepStrictEqual(old, wanted) ? [] : [[[...path, key], wanted]];
  });
}

export async function removeServer(config: ProjectConfig, { name, settings }: McpServer): Promise<void> {
  await change(config, settings.origin, name, [[[], undefined]]);
}

export async function setEnabled(
  config: ProjectConfig,
  { name, settings }: McpServer,
  enabled: boolean,
): Promise<void> {
  if (!enabled) return change(config, settings.origin, name, [[['disabled'], true]]);
  for (const part of partsOf(config)) {
    if (part.name === name && part.value.disabled) await change(config, part.origin, name, [[['disabled'], undefined]]);
  }
}

export async function setToolEnabled(config: ProjectConfig, tool: CatalogEntry, enabled: boolean): Promise<void> {
  const { name, settings } = tool.server;
  const parts = partsOf(config).filter((part) => part.name === name);
  const isOther = (listed: string) => listed !== tool.name && listed !== tool.fullName;
  const append = (key: 'enabled_tools' | 'disabled_tools') => {
    const own = parts.flatMap(({ origin, value }) => (origin.file === settings.origin.file && value[key]) || []);
    return change(config, settings.origin, name, [[[key], [...own.filter(isOther), tool.name]]]);
  };
  if (!enabled) return append('disabled_tools');
  for (const { origin, value } of parts) {
    const rest = value.disabled_tools?.filter(isOther);
    if (rest?.length === value.disabled_tools?.length) continue;
    await change(config, origin, name, [[['disabled_tools'], rest?.length ? rest : undefined]]);
  }
  if (settings.enabledTools?.every(isOther)) await append('enabled_tools');
}
