// Which rule or grant answers a doubt about a command.
import { parsePattern } from '#shared/command-pattern.ts';
import type { CommandGroup, Rule, RuleSubject } from '#shared/permissions.ts';
import { isInside } from '../../base/paths.ts';
import { matchesStrictly, plainArgs } from '../bash-analysis/command-match.ts';
import type { Step } from '../bash-analysis/steps.ts';
import { isPythonTask, taskOf } from '../bash-analysis/tasks.ts';
import type { Doubt } from './doubts.ts';
import { holdsSecrets, type Policy } from './policy.ts';
import { findRule, onTool } from './rules.ts';

type CommandSubject = Extract<RuleSubject, { kind: 'command' }>;

/** With these, git's reading from a remote starts a program, overwrites something, or goes to an address that the user never set up. */
const STEERS_REMOTE = /^(--upload-pack|--exec|--config|--template|--force|-[ucf]$)|::|:\/\/|@.*:/;

/** An argument that is not known could be `--amend`, unless it is a message. */
const hidesOption = ({ args }: Step) =>
  args.some(({ known }, at) => !known && !/^(-[a-z]*m|--message)$/.test(args[at - 1]?.text ?? ''));

/** Whether the step is no more than its task's name says. */
function isPlainTask(step: Step): boolean {
  const git = step.nature?.git;
  if (!git) return true;
  return (git.kind === 'everyday' || git.kind === 'reads') && !git.loses && (git.name === 'add' || !hidesOption(step));
}

/** The task that a grant for this step would name. */
export function grantableTask(step: Step): string[] | undefined {
  const task = taskOf(step.args);
  return task?.isPlain && isPlainTask(step) ? task.words : undefined;
}

/** Whoever allows a language's tests means its build and its checks too, since the tests run those. */
const TOOLCHAINS: [CommandGroup, RegExp][] = [
  ['go', /^(go (build|test|vet|list|doc|mod why|tool cover)|gofmt|goimports|staticcheck|golangci-lint run)$/],
  ['cargo', /^cargo (build|check|test|clippy|fmt)$/],
];

export function groupOf(step: Step): CommandGroup | undefined {
  const { needs, git } = step.nature ?? {};
  if (!step.isPlain) return undefined;
  if (
    needs === 'remote-read' &&
    step.args[1]?.text === 'api' &&
    step.args.some(({ text }) => /^(https?:|--hostname)/.test(text))
  )
    return undefined;
  if (needs === 'remote-read')
    return git?.words.some((word) => STEERS_REMOTE.test(word)) || (git && hidesOption(step))
      ? undefined
      : 'remote-reads';
  const task = step.nature?.editsFiles ? undefined : grantableTask(step)?.join(' ');
  if (!git) return TOOLCHAINS.find(([, tasks]) => tasks.test(task ?? ''))?.[0];
  return (/^(add|commit)$/.test(git.name) || git.does === 'makes a branch') && isPlainTask(step)
    ? 'commits'
    : undefined;
}

const PRINTS_PATH = /^(go env [A-Z]+|go list .*|(npm|pnpm) (root|prefix)( -g)?|pip3? show \S+)$/;

/**
 * Whether a command only looks at files, although their names cannot be told in advance. Nothing is proved of it, so
 * the grant for such commands keeps them in the read-only sandbox, which does not see the system's /tmp.
 */
export function isLookup(doubts: Doubt[], policy: Policy): boolean {
  const looks = ({ step, weight, access, started = [] }: Doubt) => {
    const words = step.args.map(({ text }) => text);
    const isReader = step.isPlain && (step.hasUnknownArgument || !step.concern || step.isOutOfBounds);
    const isShells = words.length === 0 && access?.use !== 'write';
    return (
      weight === 'contained' &&
      !(access && holdsSecrets(access.path, policy)) &&
      started.every(({ isUnknown }) => !isUnknown) &&
      ![...words, access?.path ?? '', step.cwd ?? ''].some((text) => text.startsWith('/tmp')) &&
      (isShells || isReader || (step.isPlain && PRINTS_PATH.test(words.join(' '))))
    );
  };
  return policy.hasSandbox && doubts.every(looks) && doubts.some(({ step }) => step.hasUnknownArgument);
}

/** `source .venv/bin/activate`, which only chooses the Python that the rest of the command uses. */
export const activatesPython = ({ args, settings, accesses }: Step, { root }: Policy): boolean =>
  /^(source|\.) (\S+\/)?\.?(venv|env)\/bin\/activate$/.test(args.map(({ text }) => text).join(' ')) &&
  args.every(({ known }) => known) &&
  settings.length === 0 &&
  accesses.every(({ path }) => isInside(root, path));

export function runsPythonTask({ args }: Step): boolean {
  const task = taskOf(args);
  return task !== undefined && isPythonTask(task);
}

/** A rule in a file means its words. A grant for a task means the task, in any spelling, and nothing graver. */
function matches({ pattern: text }: CommandSubject, isGrant: boolean, step: Step): boolean {
  const pattern = parsePattern(text);
  const start = pattern.words.findIndex((word) => !/^\w+=/.test(word));
  const [settings, words] = [pattern.words.slice(0, start), pattern.words.slice(start)];
  const granted = isGrant && pattern.open ? taskOf(plainArgs(words)) : undefined;
  // A user may have reworded the grant to hold more words than a task has.
  if (!granted || granted.words.at(-1) !== words.at(-1))
    return matchesStrictly(pattern, [...step.settings, ...step.args]);
  const task = grantableTask(step);
  const wanted = { words: [...settings, ...granted.words], open: false };
  return task !== undefined && matchesStrictly(wanted, [...step.settings, ...plainArgs(task)]);
}

function coversStep({ subject, origin }: Rule, { step, about }: Doubt, { root }: Policy): boolean {
  const { cwd, args, writesBlindly } = step;
  if (cwd === undefined || args.length === 0 || writesBlindly) return false;
  if (subject.kind === 'group') return about === 'program' && isInside(root, cwd) && subject.group === groupOf(step);
  if (subject.kind !== 'command') return false;
  const isInPlace = subject.folder === undefined ? isInside(root, cwd) : subject.folder === cwd;
  // A secret or a path outside the project is covered only by the very words.
  if (!isInPlace || (about === 'path' && parsePattern(subject.pattern).open)) return false;
  return matches(subject, origin.kind === 'grant', step);
}

/** A grant for a path covers a command that reads there, or that is redirected there. It leaves out the secrets. */
function coversPath({ subject, origin }: Rule, { access, step, about }: Doubt, policy: Policy): boolean {
  const path = about === 'folder' && !step.concern ? step.cwd : access?.path;
  if (origin.kind !== 'grant' || subject.kind !== 'path' || path === undefined || access?.isGuess) return false;
  if (!isInside(subject.path, path) || (subject.path !== path && holdsSecrets(path, policy))) return false;
  if (subject.tool === 'edit') return access !== undefined && (access.use === 'write' || !holdsSecrets(path, policy));
  // An unknown program may write to what it names.
  return (
    subject.tool === 'view' &&
    access?.use !== 'write' &&
    (access?.use !== 'mention' ||
      step.accesses.some((one) => one.path === path && /^(content|names|tree)$/.test(one.use)))
  );
}

export const grantedForReading = ({ rules }: Policy): string[] =>
  rules.flatMap(({ origin, subject }) =>
    origin.kind === 'grant' && subject.kind === 'path' && subject.tool === 'view' ? subject.path : [],
  );

/** Only a rule that was written with the very command or the very place in mind. */
function coversLoss(rule: Rule, doubt: Doubt, policy: Policy): boolean {
  const { subject, origin } = rule;
  const { path = '', change } = doubt.access ?? {};
  if (subject.kind === 'command')
    return origin.kind === 'file' && !parsePattern(subject.pattern).open && coversStep(rule, doubt, policy);
  if (subject.kind !== 'path' || isInside(subject.path, policy.root) || !isInside(subject.path, path)) return false;
  return origin.kind === 'file'
    ? onTool('bash', path)(subject)
    : subject.tool === 'edit' && subject.path === path && change === 'replaces';
}

export function ruleSettling(tool: string, doubt: Doubt, steps: Step[], policy: Policy): Rule | undefined {
  const allows = policy.rules.filter(
    ({ effect, origin }) => effect === 'allow' && !(doubt.asksEachTime && origin.kind === 'grant'),
  );
  if (doubt.about === 'loss') return allows.find((rule) => coversLoss(rule, doubt, policy));
  const { step, access } = doubt;
  const python = activatesPython(step, policy) ? steps.find(runsPythonTask) : undefined;
  return (
    // `cd "$dir" && make` can do no more than `make -C "$dir"`, so the folder that it started in covers it.
    findRule(allows, 'allow', onTool(tool, step.cwd ?? steps[0]?.cwd)) ??
    allows.find((rule) => coversPath(rule, doubt, policy) || (!access?.byShell && coversStep(rule, doubt, policy))) ??
    (python &&
      allows.find((rule) => rule.origin.kind === 'grant' && coversStep(rule, { ...doubt, step: python }, policy)))
  );
}
