import { basename } from 'node:path';
// Which rule covers what.
import type { Rule, RuleSubject, Verdict } from '#shared/permissions.ts';
import { code, describeSubject } from '#shared/rule-words.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import type { Use } from '../bash-analysis/steps.ts';
import { toolsDerivedFrom } from '../config/tool-names.ts';
import { allow, type Policy, refuse } from './policy.ts';

export function namesTool(named: string, tool: string): boolean {
  const [rule, called] = [named.toLowerCase(), tool.toLowerCase()];
  const isCovered = (rule === 'edit' && called === 'multiedit') || toolsDerivedFrom(rule).includes(called);
  return rule === '*' || rule === called || isCovered;
}

export const findRule = (rules: Rule[], effect: Rule['effect'], covers: (subject: RuleSubject) => boolean) =>
  rules.find((rule) => rule.effect === effect && covers(rule.subject));

/** Covers a call of `tool` that acts on, or in, `path`. */
export const onTool = (tool: string, path: string | undefined) => (subject: RuleSubject) =>
  (subject.kind === 'tool' || (subject.kind === 'path' && path !== undefined && isInside(subject.path, path))) &&
  namesTool(subject.tool, tool);

/** `*.example.com` covers the domain's subdomains, and a host without a port covers every port. */
export const onHost = (url: URL) => (subject: RuleSubject) => {
  if (subject.kind !== 'host') return false;
  const wanted = subject.host.toLowerCase();
  const name = url.hostname.replace(/\.$/, '');
  const host = /:\d+$/.test(wanted) ? `${name}:${url.port || (url.protocol === 'https:' ? 443 : 80)}` : name;
  return wanted.startsWith('*.') ? host.endsWith(wanted.slice(1)) : host === wanted;
};

/** A path that is denied to one tool is denied to every other way of doing the same. */
export const denyRuleOn = ({ rules, usesOf }: Pick<Policy, 'rules' | 'usesOf'>, tool: string, path: string, use: Use) =>
  findRule(
    rules,
    'deny',
    (subject) =>
      subject.kind === 'path' &&
      (isInside(subject.path, path) || (use === 'tree' && isInside(path, subject.path))) &&
      (namesTool(subject.tool, tool) || usesOf(subject.tool).includes(use)),
  );

export function scopeOf({ subject, origin }: Rule, root: string): string {
  const showPath = (path: string) => (path === root ? path : displayPath(root, path));
  if (origin.kind === 'file' || subject.kind !== 'path') return describeSubject(subject, showPath);
  return `${subject.tool === 'view' ? 'reading' : 'edits to'} ${code(showPath(subject.path), 300)}`;
}

export function verdictBy(rule: Rule, { root }: Pick<Policy, 'root'>): Verdict {
  const { id, effect, origin } = rule;
  const scope = scopeOf(rule, root);
  const source =
    origin.kind === 'file'
      ? `A rule in ${origin.scope === 'user' ? `the user's ${basename(origin.file)}` : displayPath(root, origin.file)}`
      : `A grant for this ${origin.chatId ? 'chat' : 'project'}`;
  const verdict =
    effect === 'allow'
      ? allow('allow-rule', `${source} allows ${scope}.`)
      : refuse('deny-rule', `${source} denies ${scope}.`);
  return { ...verdict, ruleId: id };
}
