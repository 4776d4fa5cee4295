import type { Entry, Version } from '../store/journal.ts';
import { sameVersion } from './versions.ts';

export interface Span {
  before?: Version;
  after?: Version;
}

/** All that some turns did to one file. */
export interface Chain extends Span {
  path: string;
  /** The last turn that touched it. */
  turnId: string;
  /** Oldest first, without those that have been taken back. */
  steps: Entry[];
}

export function chainsOf(entries: Entry[]): Chain[] {
  const chains = [...Map.groupBy(entries, ({ path }) => path)].map(([path, all]) => {
    let steps: Entry[] = [];
    for (const entry of all) {
      const takesBack = entry.source === 'restore' || entry.source === 'view';
      const returnsTo = takesBack ? steps.findIndex(({ before }) => sameVersion(before, entry.after)) : -1;
      if (returnsTo < 0) steps.push(entry);
      else steps = steps.slice(0, returnsTo);
    }
    const { turnId, after } = all.at(-1)!;
    const [first, last] = [steps[0], steps.at(-1)];
    return { path, turnId, steps, before: first ? first.before : after, after: last ? last.after : after };
  });
  return chains.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** What somebody else did to the file between these steps. */
export function breaksIn(steps: Span[]): Span[] {
  return steps
    .slice(1)
    .map(({ before }, at) => ({ before: steps[at]!.after, after: before }))
    .filter(({ before, after }) => !sameVersion(before, after));
}

/** Joins the steps between which nothing else changed the file. */
export function unbrokenSpans(steps: Span[]): Span[] {
  const spans: Span[] = [];
  for (const { before, after } of steps) {
    const last = spans.at(-1);
    if (last && sameVersion(last.after, before)) last.after = after;
    else spans.push({ before, after });
  }
  return spans;
}
