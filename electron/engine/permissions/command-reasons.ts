// Puts the doubts about a command into a few words.
import { code } from '#shared/rule-words.ts';
import { programName } from '../bash-analysis/command-match.ts';
import type { Access, Step } from '../bash-analysis/steps.ts';
import { shown } from './decide-files.ts';
import type { CommandFacts, Doubt } from './doubts.ts';
import { list } from './offers.ts';
import type { Policy } from './policy.ts';

const MAX_SENTENCES = 3;
const MAX_NAMES = 3;

const VERBS = { removes: 'deletes', moves: 'moves', replaces: 'writes to', edits: 'changes' };
const OWN_VERBS: Record<string, string> = { mkdir: 'creates', touch: 'creates', ln: 'creates', rmdir: 'deletes' };

/** A verb, and perhaps one of the things that it is done to. */
type Deed = [does: string, object?: string];

function nameOf({ args }: Step): string {
  const [program = '', ...words] = args.map(({ text }) => text);
  const count = words.findIndex((word) => !/^[a-z][\w:./-]*$/.test(word));
  return code([program, ...words.slice(0, Math.min(2, count < 0 ? words.length : count))].join(' '));
}

function fileDeeds({ args, accesses }: Step, policy: Policy): Deed[] {
  const changed = accesses.filter(({ change, isGuess }) => change && !isGuess);
  const moved = changed.filter(({ change }) => change === 'moves');
  const verb = ({ change = 'edits' }: Access) => OWN_VERBS[programName(args[0]?.text ?? '')] ?? VERBS[change];
  return (moved.length > 0 ? moved : changed).map((access) => [verb(access), shown(access.path, policy)]);
}

/** None where the analysis has more to say, as of a reader with an option that writes. */
function deedsOf({ step, about, access, started = [] }: Doubt, facts: CommandFacts, policy: Policy): Deed[] {
  if (about === 'path' && access?.byShell && access.use === 'write') return [['writes to', shown(access.path, policy)]];
  if (about !== 'program') return [];
  const known = [step, ...started].flatMap((one): Deed[] => {
    const does = facts.gitConcerns.get(one)?.reason ?? one.nature?.does;
    const [, verb, object] = /^(runs the \w+) (`.*`)$/.exec(does ?? '') ?? [];
    return does ? [[verb ?? does, object]] : fileDeeds(one, policy);
  });
  // What a wrapper is seen to start may not be all that it does.
  const isUnknown = step.isUnknown && !step.nature?.does && fileDeeds(step, policy).length === 0;
  return isUnknown ? [['runs', nameOf(step)], ...known] : known;
}

function sentenceOf(deeds: Deed[]): string {
  const phrases = Array.from(
    Map.groupBy(deeds, ([does]) => does),
    ([does, same]) => {
      const names = [...new Set(same.flatMap(([, object]) => object ?? []))];
      const some =
        names.length > MAX_NAMES + 1 ? [...names.slice(0, MAX_NAMES), `${names.length - MAX_NAMES} more`] : names;
      return `${does} ${list(some)}`.trimEnd();
    },
  );
  const hasInnerList = phrases.length > 1 && phrases.some((phrase) => phrase.includes(' and '));
  return `It ${hasInnerList ? `${phrases.slice(0, -1).join(', ')}, and ${phrases.at(-1)}` : list(phrases)}.`;
}

/** What cannot be taken back comes first, then what the command does, then secrets and paths outside the project. */
export function reasonFor(doubts: Doubt[], facts: CommandFacts, policy: Policy): string {
  const told = doubts.map((doubt) => ({ ...doubt, deeds: deedsOf(doubt, facts, policy) }));
  const deeds = told.flatMap((doubt) => doubt.deeds);
  const others = told.filter((doubt) => doubt.deeds.length === 0 || doubt.isGrave);
  const reasonsOf = (test: (doubt: Doubt) => unknown) => others.filter(test).map(({ reason }) => reason);
  const sentences = [
    ...new Set([
      ...reasonsOf(({ about }) => about === 'loss').slice(0, MAX_SENTENCES - 1),
      ...(deeds.length > 0 ? [sentenceOf(deeds)] : []),
      ...reasonsOf(({ isGrave, access }) => isGrave && !(access?.byShell && access.use === 'write')),
      ...reasonsOf(({ access }) => !(access?.byShell && access.use === 'write')),
    ]),
  ];
  const more = sentences.length > MAX_SENTENCES ? ` And ${sentences.length - MAX_SENTENCES} more.` : '';
  return sentences.slice(0, MAX_SENTENCES).join(' ') + more;
}
