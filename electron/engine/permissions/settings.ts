// What Settings shows of the gate, and changes in it.
import type { BanList, Trial, TrialResult } from '#shared/api/permissions.ts';
import { parsePattern, patternFault } from '#shared/command-pattern.ts';
import { briefVerdict, type Mode, type RuleSubject } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import { resolvePath } from '../../base/paths.ts';
import { plainArgs } from '../bash-analysis/command-match.ts';
import type { Config } from '../config/config.ts';
import { BAN_GROUPS, banOn, isLifted } from './bans.ts';
import type { Effect } from './effects.ts';
import type { Gate } from './gate.ts';
import type { Grants } from './grants.ts';
import { subjectFault } from './rule-faults.ts';

function effectOf({ tool, text, folder = '.' }: Trial, root: string): Effect {
  if (tool === 'bash') return { kind: 'command', command: text, description: '', cwd: resolvePath(root, folder) };
  const target = text.trim();
  if (tool === 'fetch') return { kind: 'fetch', url: target.includes('://') ? target : `https://${target}` };
  const path = resolvePath(root, target);
  return tool === 'view'
    ? { kind: 'read', path, named: target, reveals: 'content' }
    : { kind: 'write', path, named: target, after: new Uint8Array() };
}

/** The verdict that a call would get in a new chat. */
export async function tryCall(gate: Gate, root: string, trial: Trial, defaultMode: Mode): Promise<TrialResult> {
  const action = { tool: trial.tool, effects: [effectOf(trial, root)] };
  const verdict = await gate.judge(action, { chatId: 'trial', mode: trial.mode ?? defaultMode });
  const { marks = [], offers, execution } = verdict;
  return {
    ...briefVerdict(verdict),
    marks,
    sandboxed: execution.wrapper.length > 0 || execution.confine !== undefined,
    offer: offers?.[0]?.label,
  };
}

function reworded(subject: RuleSubject, text: string, root: string): RuleSubject {
  switch (subject.kind) {
    case 'tool':
      return { ...subject, tool: text };
    case 'path':
    case 'writable':
      return { ...subject, path: resolvePath(root, text) };
    case 'command':
      return { ...subject, pattern: text };
    case 'group':
      throw new Error('This grant cannot be reworded. Revoke it instead.');
    case 'host':
    case 'connect':
      return { ...subject, host: text.toLowerCase() };
  }
}

export function rewordGrant(grants: Grants, root: string, id: string, text: string): void {
  const grant = grants.list().find((rule) => rule.id === id);
  if (!grant) throw new Error('That grant was revoked.');
  if (!text.trim()) throw new Error('A grant cannot be empty. Revoke it instead.');
  const subject = reworded(grant.subject, text.trim(), root);
  const fault = subjectFault(subject);
  if (fault) throw new Error(fault);
  grants.change(id, subject);
}

/** One of the user's two lists, with or without a pattern. */
/** Throws unless the pattern can be added to that list of `lathe.bans`. */
export function checkBan(list: 'add' | 'lift', pattern: string): void {
  const fault = patternFault(pattern);
  if (fault) throw new Error(fault);
  const args = plainArgs(parsePattern(pattern).words);
  if (list === 'lift' && !banOn({ args }, { add: [], lift: [] }))
    throw new Error(`${code(pattern)} is not one of the built-in bans.`);
}

export const listBans = ({ add, lift }: Config['bans']): BanList => ({
  groups: BAN_GROUPS.map(({ title, instead, bans }) => ({
    title,
    instead,
    bans: bans.map(([name = '']) => ({ name, lifted: isLifted(name, lift) })),
  })),
  added: add,
  lifted: lift,
});
