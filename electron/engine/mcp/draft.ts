import type { McpDraft } from '#shared/api/mcp.ts';
// Between the form in Settings and an entry of crush.json.
import type { Scope } from '#shared/config.ts';
import type { McpServerConfig } from '../config/config.ts';
import type { McpSettings } from '../config/schema.ts';
import { isLocal } from './dialer.ts';

/** Quotes group words and `~/` is home, as in a shell. A backslash is plain, for Windows paths, except where it continues a line. */
export function splitCommandLine(line: string): string[] {
  const words = line.matchAll(/\\\r?\n|((?:"[^"]*"|'[^']*'|(?!\\\r?\n)[^\s"'])+)|(["'])/g);
  return [...words].flatMap(([, word, stray]) => {
    if (stray) throw new Error(`The command has a ${stray} that is never closed.`);
    return word?.replace(/^~\//, '$${HOME}/').replace(/"([^"]*)"|'([^']*)'/g, '$1$2') ?? [];
  });
}

export const joinCommandLine = (words: string[]): string =>
  words.map((word) => (/^(?!~\/)[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`)).join(' ');

const rowsOf = (values: Record<string, string>) => Object.entries(values).map(([name, value]) => ({ name, value }));

export const draftOf = (name: string, settings: McpServerConfig): McpDraft => ({
  name,
  type: settings.type ?? (isLocal(settings) ? 'stdio' : 'http'),
  commandLine: joinCommandLine(settings.command ? [settings.command, ...settings.args] : []),
  url: settings.url ?? '',
  env: rowsOf(settings.env),
  headers: rowsOf(settings.headers),
  timeout: String(settings.timeoutSeconds ?? ''),
  clientId: settings.oauth?.clientId ?? '',
  clientSecret: settings.oauth?.clientSecret ?? '',
  callbackPort: String(settings.oauth?.callbackPort ?? ''),
});

function valuesOf(rows: McpDraft['env'], noun: string): Record<string, string> | undefined {
  const filled = rows
    .filter(({ name, value }) => name.trim() || value)
    .map(({ name, value }) => [name.trim(), value] as const);
  for (const [index, [name]] of filled.entries()) {
    if (!/^[\w.-]+$/.test(name))
      throw new Error(name ? `"${name}" cannot be the name of a ${noun}.` : `A ${noun} has no name.`);
    if (filled.findIndex(([other]) => other === name) < index) throw new Error(`The ${noun} ${name} is given twice.`);
  }
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}

function amountOf(text: string, subject: string, most: number): number | undefined {
  if (!text.trim()) return undefined;
  if (Number(text) >= 0 && Number(text) <= most) return Number(text);
  throw new Error(`${subject} must be a number from 0 to ${most}.`);
}

/** Only what belongs to the chosen transport. Throws a message for the form. */
export function entryOf(draft: McpDraft) {
  const { type } = draft;
  const timeout = amountOf(draft.timeout, 'The timeout', 86_400);
  if (type === 'stdio') {
    const [command, ...args] = splitCommandLine(draft.commandLine);
    if (!command) throw new Error('Enter the command that starts the server.');
    if (/^\w+=/.test(command))
      throw new Error(`Add ${command.split('=')[0]} as a variable: no shell runs the command.`);
    const env = valuesOf(draft.env, 'variable');
    return { type, command, args: args.length > 0 ? args : undefined, env, timeout } satisfies McpSettings;
  }
  const url = draft.url.trim();
  if (!/^(https?:\/\/.|\$\{)/i.test(url)) throw new Error('Enter a URL that starts with https:// or http://.');
  return {
    type,
    url,
    headers: valuesOf(draft.headers, 'header'),
    oauth_client_id: draft.clientId.trim() || undefined,
    oauth_client_secret: draft.clientSecret.trim() || undefined,
    oauth_callback_port: amountOf(draft.callbackPort, 'The callback port', 65_535),
    timeout,
  } satisfies McpSettings;
}

/** The settings to test a server with, before it is saved. */
export function settingsOf(draft: McpDraft, scope: Scope): McpServerConfig {
  const { type, command, args = [], env = {}, url, headers = {}, timeout: timeoutSeconds } = entryOf(draft);
  const origin = { kind: 'file', scope, file: '' } as const;
  return { type, command, args, env, url, headers, timeoutSeconds, disabled: false, disabledTools: [], origin };
}
