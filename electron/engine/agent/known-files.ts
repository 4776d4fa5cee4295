import type { LineRange } from '#shared/line-diff.ts';
import type { FileKnowledge } from '#shared/tool-result.ts';

/** Not Infinity: a move stores these ranges, as JSON. */
export const UNKNOWN_END = Number.MAX_SAFE_INTEGER;
const ANY_LINE = [{ start: 0, end: UNKNOWN_END }];

const overlapOf = (some: LineRange[], others: LineRange[]) =>
  some
    .flatMap((one) =>
      others.map((other) => ({ start: Math.max(one.start, other.start), end: Math.min(one.end, other.end) })),
    )
    .filter(({ start, end }) => start < end);

/** The files as the model last knew them. */
export class KnownFiles {
  /** Content hashes, by real path. */
  readonly seen = new Map<string, string>();
  /** The lines that it has never been shown. */
  readonly unseen = new Map<string, LineRange[]>();

  learn({ seen = {}, unseen = {} }: FileKnowledge): void {
    for (const [path, hash] of Object.entries(seen)) {
      const [earlier, now] = [this.unseen.get(path), unseen[path]];
      if (now) this.unseen.set(path, earlier && this.seen.get(path) === hash ? overlapOf(earlier, now) : now);
      // An edit has shifted the lines, so it is no longer known which ones they are.
      else if (earlier?.length) this.unseen.set(path, ANY_LINE);
      this.seen.set(path, hash);
    }
  }
}
