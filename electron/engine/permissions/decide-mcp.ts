import { fileURLToPath } from 'node:url';
import type { Json } from '#shared/json.ts';
import type { Verdict } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import type { Effect } from './effects.ts';
import { toolOffer } from './offers.ts';
import { ask, type Policy, refuse } from './policy.ts';
import { denyRuleOn, findRule, onTool, verdictBy } from './rules.ts';

/** `paths` are what its arguments lead to, if they are taken for paths. */
export type KnownMcpEffect = Extract<Effect, { kind: 'mcp' }> & { paths: string[] };

/** No schema says which texts are paths, so each one that could be is taken for one. */
export function pathsAmong(value: Json | undefined, root: string): string[] {
  if (typeof value === 'object' && value) return Object.values(value).flatMap((each) => pathsAmong(each, root));
  if (typeof value !== 'string' || !value || value.includes('\n')) return [];
  const url = URL.parse(value);
  const isFileUrl = url?.protocol === 'file:' && !url.host && !/%2f|%(?![\da-f]{2})/i.test(url.pathname);
  return [probe(() => resolvePath(root, isFileUrl ? fileURLToPath(url) : value)) ?? []].flat();
}

export function decideMcp(tool: string, effect: KnownMcpEffect, policy: Policy): Verdict {
  for (const path of effect.paths) {
    const denied =
      denyRuleOn(policy, tool, path, 'mention') ??
      (effect.onlyReads ? undefined : denyRuleOn(policy, tool, path, 'write'));
    if (denied) return verdictBy(denied, policy);
  }
  const name = `${code(effect.tool)} of the MCP server ${code(effect.server)}`;
  if (policy.mode === 'plan' && !effect.onlyReads) {
    // Neither a rule nor `--yolo` answers for the user here.
    return (policy.yolo ? refuse : ask)('mode', `Plan mode is read-only, and ${name} may change something.`);
  }
  const rule = findRule(policy.rules, 'allow', onTool(tool, policy.root));
  if (rule) return verdictBy(rule, policy);
  return { ...ask('default', `Lathe cannot tell what ${name} does.`), offers: [toolOffer(tool)] };
}
