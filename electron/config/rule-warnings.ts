import type { Rule, RuleSubject } from '#shared/permissions.ts';
import { isInside } from '../workspace/paths.ts';
import type { WrittenRule } from './rules.ts';

export interface Surroundings {
  /** The names of the tools that exist now, in lower case. */
  tools: string[];
  /** Whose tools are not known while they are down. */
  mcpServers: string[];
  disabledTools: string[];
  rules: Rule[];
}

const HOST = /^(\*|(\*\.)?[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*\.?|\[[\da-f:.]+\])(:\d+)?$/u;

function covers(deny: RuleSubject, allow: RuleSubject): boolean {
  if (deny.kind === 'path' && allow.kind === 'path') {
    return (deny.tool === '*' || deny.tool === allow.tool) && isInside(deny.path, allow.path);
  }
  if (deny.kind === 'command' && allow.kind === 'command') {
    const stem = deny.pattern.replace(/ \*$/, ' ');
    return deny.pattern === allow.pattern || (stem !== deny.pattern && `${allow.pattern} `.startsWith(stem));
  }
  return deny.kind === 'host' && allow.kind === 'host' && deny.host === allow.host;
}

function toolProblem(tool: string, { tools, mcpServers }: Surroundings): string | undefined {
  const mayAppear = (server: string) => {
    const isOwn = (name: string) => name.startsWith(`mcp_${server.toLowerCase()}_`);
    return isOwn(tool) && !tools.some(isOwn) && !tool.includes('*');
  };
  if (tool === '*' || tools.includes(tool) || mcpServers.some(mayAppear)) return undefined;
  return `No tool is called \`${tool}\`.`;
}

/** Why a rule can never match, as far as that shows without parsing shell text. Backticks mark code. */
export function warningFor({ rule, draft }: Omit<WrittenRule, 'at'>, around: Surroundings): string | undefined {
  const { subject, effect } = rule;
  const unknownTool = 'tool' in subject && toolProblem(subject.tool, around);
  if (unknownTool) return unknownTool;
  if (subject.kind === 'path' && /[*?]/.test(subject.path) && /[*?]/.test(draft.text)) {
    return 'Paths take no wildcards. A folder covers everything under it.';
  }
  if (subject.kind === 'path' && /^(\$(?!HOME\b|\{HOME\})|%\w+%|~[^/\\])/.test(draft.text.trim())) {
    return 'Only `~` and `$HOME` expand in a path.';
  }
  if (subject.kind === 'host' && !HOST.test(subject.host)) return 'This is not a host name, such as `docs.rs`.';
  if (effect === 'deny') return undefined;

  const tool = subject.kind === 'command' ? 'bash' : subject.kind === 'host' ? 'fetch' : subject.tool;
  const isOff = (name: string) => around.disabledTools.includes(name);
  if (isOff(tool) && (tool !== 'edit' || isOff('multiedit'))) return `The tool \`${tool}\` is switched off.`;
  const isDenied = around.rules.some((other) => other.effect === 'deny' && covers(other.subject, subject));
  return isDenied ? 'A deny rule covers all of it, and deny rules come first.' : undefined;
}
