// Why each part of a command needs consent, and how much of that a sandbox takes care of.
import type { Span } from '#shared/permissions.ts';
import { isInside } from '../../base/paths.ts';
import type { Access, Step } from '../bash-analysis/steps.ts';
import type { GitConcern } from '../git/concern.ts';
import { readingConcern, shown } from './decide-files.ts';
import { holdsSecrets, type Policy } from './policy.ts';

/**
 * From light to heavy. The sandbox answers for what is `contained`, and for `edits` where edits need no review. What
 * `asks` runs in the sandbox once it is allowed. What needs the `outside` cannot work there.
 */
const WEIGHTS = ['contained', 'edits', 'asks', 'outside'] as const;
type Weight = (typeof WEIGHTS)[number];

export interface Doubt {
  step: Step;
  span: Span;
  reason: string;
  weight: Weight;
  /** `program`: it is not proved harmless. `folder`: where it runs. `loss`: no rewind could bring the file back. */
  about: 'program' | 'path' | 'folder' | 'loss';
  access?: Access;
  /** The commands that its step starts, as `xargs` or `sh -c` does. */
  started?: Step[];
  /** It is about a secret, or a path outside the project. */
  isGrave?: boolean;
  /** No grant answers it. */
  asksEachTime?: boolean;
}

/** A command's steps, and what the disk and the repository say of them. */
export interface CommandFacts {
  steps: Step[];
  /** The model asks to run it outside the sandbox. */
  outside?: boolean;
  losses: { step: Step; access: Access; reason: string }[];
  /** The git steps that ask even in the sandbox, each with what it does. */
  gitConcerns: Map<Step, GitConcern>;
}

const heaviest = (weights: Weight[]): Weight => WEIGHTS.findLast((weight) => weights.includes(weight)) ?? 'contained';

export const isReadOnly = (steps: Step[]): boolean =>
  steps.every((step) => step.implied || (!step.concern && step.accesses.every(({ use }) => use !== 'write')));

/** A place outside the project that the sandbox lets commands write to. */
export const isScratch = (path: string, { root, scratch }: Policy): boolean =>
  !isInside(root, path) && scratch.some((folder) => isInside(folder, path));

function weightOfWrite({ path, isGuess }: Access, policy: Policy): Weight {
  if (isInside(policy.root, path)) return 'edits';
  // `"$OUT/a"` is guessed to be `/a`.
  return isGuess || path.startsWith('/dev/') || isScratch(path, policy) ? 'contained' : 'outside';
}

function weightOfAccess(access: Access, step: Step, policy: Policy): Weight {
  const { path, use, span } = access;
  if (use === 'write') return weightOfWrite(access, policy);
  if (use === 'mention' || isScratch(path, policy)) return 'contained';
  const isNamed = span.start !== step.args[0]?.span.start;
  const isInProject = isInside(policy.root, path);
  // The sandbox hides the home folder's secrets.
  if (use === 'content' && isNamed && holdsSecrets(path, policy)) return isInProject ? 'asks' : 'outside';
  return policy.mode === 'plan' && !isInProject ? 'asks' : 'contained';
}

function weightOfProgram(step: Step, { gitConcerns }: CommandFacts, policy: Policy): Weight {
  const { needs, git, editsFiles } = step.nature ?? {};
  const concern = gitConcerns.get(step);
  if (concern) return concern.needsOutside ? 'outside' : 'asks';
  if (needs && !git) return 'outside';
  if (!policy.hidesProcesses && /^(p?kill|killall)$/.test(step.args[0]?.text ?? '')) return 'asks';
  const folder = git?.folder ?? step.cwd;
  const writes = step.accesses.filter(({ use }) => use === 'write');
  const isInProject = !folder || isInside(policy.root, folder);
  const edits = isInProject && (editsFiles || step.writesBlindly);
  return heaviest([edits ? 'edits' : 'contained', ...writes.map((access) => weightOfWrite(access, policy))]);
}

function accessConcern({ path, use, byShell }: Access, policy: Policy): string | undefined {
  if (use !== 'write') return readingConcern(path, use, policy);
  if (byShell) return `It writes to ${shown(path, policy)}.`;
  return readingConcern(path, use, { ...policy, readable: [policy.root] });
}

function doubtsAbout(step: Step, started: Step[], facts: CommandFacts, policy: Policy): Doubt[] {
  const { span, cwd, concern } = step;
  const doubts: Doubt[] = [];
  if (concern) {
    const weight = heaviest([step, ...started].map((one) => weightOfProgram(one, facts, policy)));
    const asksEachTime = [step, ...started].some((one) => facts.gitConcerns.get(one)?.asksEachTime);
    doubts.push({ step, span, reason: concern, weight, about: 'program', started, asksEachTime });
  }
  for (const access of step.accesses) {
    const reason = accessConcern(access, policy);
    if (!reason) continue;
    // Where it runs is a doubt of its own, which covers the names of ordinary files there.
    if (
      access.use === 'mention' &&
      cwd &&
      isInside(cwd, access.path) &&
      !isInside(cwd, policy.root) &&
      !holdsSecrets(access.path, policy)
    )
      continue;
    const isGrave = readingConcern(access.path, access.use, policy) !== undefined;
    const weight = weightOfAccess(access, step, policy);
    doubts.push({ step, span: access.span, reason, weight, about: 'path', access, isGrave });
  }
  const folder = { step, span, weight: 'contained', about: 'folder' } as const;
  if (cwd === undefined) doubts.push({ ...folder, reason: 'It runs in a folder that cannot be told in advance.' });
  else if (!(concern ? [policy.root] : policy.readable).some((one) => isInside(one, cwd))) {
    const weight = policy.mode === 'plan' && !isScratch(cwd, policy) ? 'asks' : 'contained';
    doubts.push({ ...folder, weight, reason: `It runs in ${shown(cwd, policy)}, outside the project.` });
  }
  return doubts;
}

export function doubtsOf(facts: CommandFacts, policy: Policy): Doubt[] {
  // The steps that another one starts follow it.
  const groups: { step: Step; started: Step[] }[] = [];
  for (const step of facts.steps) {
    if (!step.implied) groups.push({ step, started: [] });
    else groups.findLast((group) => group.step.concern)?.started.push(step);
  }
  return [
    ...facts.losses.map((loss): Doubt => ({ ...loss, span: loss.access.span, weight: 'asks', about: 'loss' })),
    ...groups.flatMap(({ step, started }) => doubtsAbout(step, started, facts, policy)),
  ];
}
