// What a part of a project's settings would do, in words that the user can decide on.
import { createHash } from 'node:crypto';
import type { TrustItem } from '#shared/config.ts';
import { isObject } from '#shared/json.ts';
import type { RuleSubject } from '#shared/permissions.ts';
import { visible } from '#shared/visible.ts';
import type { Part } from './parts.ts';

/** Only these are hidden: a gateway may read the address to forward to from another header. */
const SECRET_KEY = /^(api_key|oauth_client_secret|(extra_)?headers\..*(authorization|key|token|secret|cookie))$/i;

const sortKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The same for as long as the part means the same, however its file is laid out. */
export function trustIdOf(part: Part): string {
  const meaning = part.kind === 'rule' ? part.value.rule.subject : [part.name, part.value];
  return createHash('sha256')
    .update(JSON.stringify([part.kind, meaning], sortKeys))
    .digest('hex');
}

const asWord = (word: string) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));

/** Every setting of an entry, so that nothing is trusted unseen. Only a key that is written out is hidden. */
function settingLines(entry: object, prefix = ''): string[] {
  return (Object.entries(entry) as [string, unknown][]).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (isObject(value)) return settingLines(value, `${prefix}${key}.`);
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return `${prefix}${key}: ${SECRET_KEY.test(prefix + key) && !text.includes('$') ? '(hidden)' : text}`;
  });
}

function serverLines(name: string, { command, args, ...rest }: { command?: string; args?: string[] }): string[] {
  if (command === undefined) return [name, ...settingLines({ args, ...rest })];
  return [`${name}: ${[command, ...(args ?? [])].map(asWord).join(' ')}`, ...settingLines(rest)];
}

function describeRule(subject: RuleSubject): [string, ...string[]] {
  if (subject.kind === 'command') return ['Run this command without asking', subject.pattern];
  if (subject.kind === 'group') return ['Run these commands without asking', subject.group];
  if (subject.kind === 'host') return ['Fetch from this host without asking', subject.host];
  if (subject.kind === 'connect') return ['Let commands in the sandbox connect to this host', subject.host];
  if (subject.kind === 'writable') return ['Let commands in the sandbox write to this folder', subject.path];
  if (subject.kind === 'tool') return ['Use this tool anywhere without asking', subject.tool];
  if (subject.tool === 'bash') return ['Run any command in this folder without asking', subject.path];
  const tool = subject.tool === '*' ? 'every tool' : subject.tool;
  return ['Use a tool in this folder without asking', `${tool} in ${subject.path}`];
}

function describe(part: Part): [string, ...string[]] {
  switch (part.kind) {
    case 'rule':
      return describeRule(part.value.rule.subject);
    case 'provider': {
      const { models, ...rest } = part.value;
      const summary = rest.base_url
        ? 'Send your chats, and your key for this provider, to this address'
        : 'Change the settings of a model provider';
      return [summary, part.name, ...settingLines({ ...rest, models: models?.map(({ id }) => id).join(', ') })];
    }
    case 'model':
      return [
        'Send your chats to a model of its choice',
        `${part.name}: ${[part.value.provider, part.value.model].filter(Boolean).join('/')}`,
      ];
    case 'mcp': {
      const action = part.value.command
        ? 'Start a program as'
        : part.value.url
          ? 'Connect to'
          : 'Change the settings of';
      return [`${action} an MCP server`, ...serverLines(part.name, part.value)];
    }
    case 'lsp': {
      const action = part.value.command ? 'Start a program as' : 'Change the settings of';
      return [`${action} a language server`, ...serverLines(part.name, part.value)];
    }
    case 'hook': {
      const { event, matcher, condition, command } = part.value;
      const power = event === 'PreToolUse' ? ', and let it allow calls' : '';
      const when = [event, matcher, condition].filter(Boolean).join(': ');
      return [`Run this hook outside the sandbox${power}`, command, when];
    }
    case 'variable':
      return ['Set this variable for every program that Lathe starts', ...settingLines({ [part.name]: part.value })];
    case 'script':
      return ['Run this file outside the sandbox, and use all that it sets', ...part.value.trim().split('\n')];
    case 'defaultMode':
      return ['Start new chats in this mode', part.value];
    case 'worktreeSetup':
      return ['Run this command in each new worktree, outside the sandbox', part.value];
    case 'contextPath':
      return ['Send this to the model in every chat', part.value];
    case 'skillsPath':
      return ['Load skills from outside the project', part.value];
    case 'initializeAs':
      return ['Have /init write to this file', part.value];
    default:
      return ['Start language servers, which your own settings switch off'];
  }
}

export function trustItemOf(part: Part, trusted: boolean): TrustItem {
  const [action, ...lines] = describe(part);
  const details = lines.map(visible);
  const expands = ['provider', 'mcp', 'lsp', 'variable'].includes(part.kind) ? JSON.stringify(part.value) : '';
  const summary =
    action +
    (part.origin.scope === 'user' ? ', where a link in the project leads one of your own settings' : '') +
    (expands.includes('$(')
      ? ', and run the commands in $(…)'
      : /\$[{\w]/.test(expands)
        ? ', using your environment variables'
        : '');
  // A script is long, and may hold keys.
  const brief = part.kind === 'script' ? [visible(part.origin.file)] : details;
  const message = brief.length ? `${summary}: ${brief.join('; ')}` : summary;
  return { id: trustIdOf(part), file: part.origin.file, summary, details, message, trusted };
}
