import { parsePattern, patternFault } from '#shared/command-pattern.ts';
import { REGISTRIES, type Rule, type RuleSubject } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { isInside } from '../../base/paths.ts';
import { matchesLoosely, plainArgs } from '../bash-analysis/command-match.ts';
import type { Config } from '../config/config.ts';
import { banOn } from './bans.ts';
import type { Policy } from './policy.ts';
import { isProtected } from './protected-paths.ts';
import { findRule, namesTool, onTool } from './rules.ts';

export interface RuleSetting {
  root: string;
  config: Pick<Config, 'rules' | 'disabledTools' | 'bans'>;
  /** The names of the tools that there are. Without it, a name is not checked. */
  tools?: string[];
  usesOf: Policy['usesOf'];
}

const HOST = /^(\*\.)?([\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])(:\d+)?$/i;

/** Why nothing could match a subject as it is written. */
export function subjectFault(subject: RuleSubject, tools?: string[]): string | undefined {
  if (subject.kind === 'command') return patternFault(subject.pattern);
  if (subject.kind === 'group') return undefined;
  if (subject.kind === 'connect' && subject.host === REGISTRIES) return undefined;
  if ('host' in subject) {
    return HOST.test(subject.host) ? undefined : 'Give only a host, such as `example.com` or `*.example.com`.';
  }
  // An MCP server's tools are not known while it is down.
  if (
    tools &&
    'tool' in subject &&
    !subject.tool.startsWith('mcp_') &&
    !tools.some((tool) => namesTool(subject.tool, tool))
  ) {
    return `There is no tool named ${code(subject.tool)}.`;
  }
  if ('path' in subject && /[*?]/.test(subject.path)) {
    return 'A path takes no wildcards. Name a folder to cover everything in it.';
  }
  return undefined;
}

function overruled(subject: RuleSubject, { root, config, usesOf }: RuleSetting): string | undefined {
  const tool = 'tool' in subject ? subject.tool : subject.kind === 'host' ? 'fetch' : 'bash';
  if (config.disabledTools.includes(tool.toLowerCase())) return `The tool ${code(tool)} is disabled.`;
  const path = subject.kind === 'path' ? subject.path : undefined;
  if (path && usesOf(tool).includes('write') && isInside(root, path) && isProtected(path, root, [])) {
    return 'Writing to a protected path always asks.';
  }
  const words = subject.kind === 'command' ? parsePattern(subject.pattern).words : [];
  const args = plainArgs(words);
  if (banOn({ args }, config.bans)) return 'This command is banned, and no allow rule lifts a ban.';
  const denies = (other: RuleSubject) =>
    onTool(tool, path)(other) ||
    (other.kind === 'command' && matchesLoosely(parsePattern(other.pattern), args)) ||
    (other.kind === 'host' && 'host' in subject && other.host === subject.host);
  return findRule(config.rules, 'deny', denies) && 'A deny rule covers all of it, and deny rules come first.';
}

/** Why a rule can never decide a call. Backticks mark code. */
export function whyNeverMatches(
  { effect, subject }: Pick<Rule, 'effect' | 'subject'>,
  setting: RuleSetting,
): string | undefined {
  return subjectFault(subject, setting.tools) ?? (effect === 'allow' ? overruled(subject, setting) : undefined);
}
