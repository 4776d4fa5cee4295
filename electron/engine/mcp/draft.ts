// Between the form in Settings and an entry of crush.json.
import type { McpDraft } from '#shared/api/mcp.ts';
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

const filledRows = (rows: McpDraft['env']) =>
  rows.filter(({ name, value }) => name.trim() || value).map(({ name, value }) => [name.trim(), value] as const);

const valuesOf = (rows: McpDraft['env']) =>
  filledRows(rows).length > 0 ? Object.fromEntries(filledRows(rows)) : undefined;

const amountOf = (text: string) => (text.trim() ? Number(text) : undefined);

/** Only what belongs to the chosen transport. What crush.json holds today need not pass the form's checks. */
export function uncheckedEntryOf(draft: McpDraft) {
  const { type } = draft;
  const timeout = amountOf(draft.timeout);
  if (type === 'stdio') {
    const [command, ...args] = splitCommandLine(draft.commandLine);
    const env = valuesOf(draft.env);
    return { type, command, args: args.length > 0 ? args : undefined, env, timeout } satisfies McpSettings;
  }
  return {
    type,
    url: draft.url.trim(),
    headers: valuesOf(draft.headers),
    oauth_client_id: draft.clientId.trim() || undefined,
    oauth_client_secret: draft.clientSecret.trim() || undefined,
    oauth_callback_port: amountOf(draft.callbackPort),
    timeout,
  } satisfies McpSettings;
}

function checkNames(rows: McpDraft['env'], noun: string): void {
  const names = filledRows(rows).map(([name]) => name);
  for (const [index, name] of names.entries()) {
    if (!/^[\w.-]+$/.test(name))
      throw new Error(name ? `"${name}" cannot be the name of a ${noun}.` : `A ${noun} has no name.`);
    if (names.indexOf(name) < index) throw new Error(`The ${noun} ${name} is given twice.`);
  }
}

function checkAmount(amount: number | undefined, subject: string, most: number): void {
  if (amount === undefined || (amount >= 0 && amount <= most)) return;
  throw new Error(`${subject} must be a number from 0 to ${most}.`);
}

/** Throws a message for the form. */
export function entryOf(draft: McpDraft) {
  const entry = uncheckedEntryOf(draft);
  checkAmount(entry.timeout, 'The timeout', 86_400);
  if (entry.type === 'stdio') {
    const { command } = entry;
    if (!command) throw new Error('Enter the command that starts the server.');
    if (/^\w+=/.test(command))
      throw new Error(`Add ${command.split('=')[0]} as a variable: no shell runs the command.`);
    checkNames(draft.env, 'variable');
  } else {
    if (!/^(https?:\/\/.|\$\{)/i.test(entry.url)) throw new Error('Enter a URL that starts with https:// or http://.');
    checkNames(draft.headers, 'header');
    checkAmount(entry.oauth_callback_port, 'The callback port', 65_535);
  }
  return entry;
}

/** The settings to test a server with, before it is saved. */
export function settingsOf(draft: McpDraft, scope: Scope): McpServerConfig {
  const { type, command, args = [], env = {}, url, headers = {}, timeout: timeoutSeconds } = entryOf(draft);
  const origin = { kind: 'file', scope, file: '' } as const;
  return { type, command, args, env, url, headers, timeoutSeconds, disabled: false, disabledTools: [], origin };
}
