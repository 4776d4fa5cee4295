// What "Allow all" may cover of a command.
import { dirname } from 'node:path';
import { formatPattern } from '#shared/command-pattern.ts';
import type { GrantOffer, RuleSubject } from '#shared/permissions.ts';
import { code, GROUP_WORDS } from '#shared/rule-words.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import type { Access, Step } from '../bash-analysis/steps.ts';
import { activatesPython, grantableTask, groupOf, isLookup, runsPythonTask } from './command-rules.ts';
import type { Doubt } from './doubts.ts';
import { distinct, isModest, list } from './offers.ts';
import { holdsSecrets, type Policy } from './policy.ts';

/** More could not be read at a glance under the button. */
const MAX_PATTERN_LENGTH = 300;
const MAX_SUBJECTS = 6;

function patternOf(step: Step, task: string[] | undefined): string | undefined {
  if (![...step.settings, ...(task ? [] : step.args)].every((arg) => arg.known && !arg.loose)) return undefined;
  const words = [...step.settings.map(({ text }) => text), ...(task ?? step.args.map(({ text }) => text))];
  const pattern = formatPattern({ words, open: task !== undefined });
  return pattern.length > MAX_PATTERN_LENGTH || /[\n`]/.test(pattern) ? undefined : pattern;
}

/** Exact words mean something else in another folder, and a task holds throughout the project. */
function commandSubject(step: Step, isBroad: boolean, { root }: Policy): RuleSubject | undefined {
  const { cwd, grantable, writesBlindly } = step;
  if (cwd === undefined || !grantable || writesBlindly) return undefined;
  const group = isBroad && isInside(root, cwd) ? groupOf(step) : undefined;
  if (group) return { kind: 'group', group };
  const task = isBroad && (grantable === 'kind' || step.nature?.git) ? grantableTask(step) : undefined;
  const pattern = patternOf(step, task);
  if (!pattern) return undefined;
  return task && isInside(root, cwd) ? { kind: 'command', pattern } : { kind: 'command', pattern, folder: cwd };
}

function pathSubject(
  access: Pick<Access, 'path' | 'use' | 'isGuess'>,
  isBroad: boolean,
  policy: Policy,
): RuleSubject | undefined {
  const { path, use, isGuess } = access;
  if (isGuess) return undefined;
  const tool = use === 'write' ? 'edit' : 'view';
  const isAlone = !isBroad || holdsSecrets(path, policy) || isInside(policy.root, path);
  const place = isAlone ? path : policy.placeOf(path);
  return holdsSecrets(path, policy) || isModest(place, policy) || dirname(place) === '/tmp'
    ? { kind: 'path', tool, path: place }
    : undefined;
}

/** Those that would together answer all the doubts about one step. Undefined where no grant could. */
function subjectsFor(step: Step, doubts: Doubt[], isBroad: boolean, policy: Policy): (RuleSubject | undefined)[] {
  const paths = doubts.flatMap(({ access }) => access ?? []);
  // Such a reader is harmless once it may read there.
  if (!step.concern || (step.isOutOfBounds && step.cwd)) {
    const folder =
      step.cwd && doubts.some(({ about }) => about === 'folder') ? [{ path: step.cwd, use: 'names' } as const] : [];
    const read = [...paths.filter(({ use }) => use !== 'mention'), ...folder];
    return read.length > 0 ? read.map((access) => pathSubject(access, isBroad, policy)) : [undefined];
  }
  if (paths.some(({ byShell }) => byShell)) return [undefined];
  // A folder in /tmp is a place to work in, so it is offered beside the task.
  const isTemporary = ({ path }: Access) =>
    path.startsWith('/tmp/') && !isInside(policy.root, path) && !holdsSecrets(path, policy);
  if (isBroad && paths.every(isTemporary))
    return [
      commandSubject(step, true, policy),
      ...paths.map((access) => pathSubject({ ...access, use: 'write' }, true, policy)),
    ];
  return [commandSubject(step, false, policy)];
}

function labelOf(subjects: RuleSubject[], { root }: Policy): string {
  const place = (path: string, suffix = '') => code(displayPath(root, path) + suffix, Infinity);
  const commands = Map.groupBy(
    subjects.filter((subject) => subject.kind === 'command'),
    ({ folder }) =>
      !folder ? 'in this project' : folder === root ? "at this project's top" : `in ${place(folder, '/')}`,
  );
  const parts = [
    ...subjects.flatMap((subject) => (subject.kind === 'group' ? GROUP_WORDS[subject.group] : [])),
    ...Array.from(commands, ([where, some]) => {
      const names = some.map(({ pattern }) => code(pattern.replace(/ \*$/, ' …'), Infinity));
      return `${list(names)} ${where}`;
    }),
    ...subjects.flatMap((subject) =>
      subject.kind === 'path' ? `${subject.tool === 'view' ? 'reading' : 'edits to'} ${place(subject.path)}` : [],
    ),
  ];
  return parts.length > 2 || commands.size > 0 ? parts.join(', and ') : list(parts);
}

/** Offers that cover all the doubts: by task and folder where that is safe, then these very commands and files. */
export function commandOffers(doubts: Doubt[], steps: Step[], policy: Policy): GrantOffer[] {
  const writesRemote = ({ step, started = [] }: Doubt) =>
    [step, ...started].some(({ nature }) => nature?.needs === 'remote-write');
  // What cannot be taken back is asked about each time.
  if (doubts.some((doubt) => doubt.about === 'loss' || doubt.asksEachTime || writesRemote(doubt))) return [];
  if (isLookup(doubts, policy))
    return [{ label: GROUP_WORDS.lookups, subjects: [{ kind: 'group', group: 'lookups' }] }];
  const followsTask = (step: Step) => activatesPython(step, policy) && steps.some(runsPythonTask);
  const byStep = [...Map.groupBy(doubts, ({ step }) => step)].filter(([step]) => !followsTask(step));
  const offers = [true, false].flatMap((isBroad) => {
    const found = byStep.flatMap(([step, own]) => subjectsFor(step, own, isBroad, policy));
    if (found.length === 0 || !found.every((subject) => subject !== undefined)) return [];
    // Sorted, so that the same scope has the same words.
    const keys = [...new Set(found.map((subject) => JSON.stringify(subject)))].sort();
    const subjects = keys.map((key) => JSON.parse(key) as RuleSubject);
    return subjects.length > MAX_SUBJECTS ? [] : [{ label: labelOf(subjects, policy), subjects }];
  });
  return distinct(offers);
}
