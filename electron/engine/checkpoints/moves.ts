import { linesOf } from '#shared/line-diff.ts';
import { decodeText, isBinary } from '../../base/text.ts';
import { MAX_DIFF_BYTES } from '../files/review-text.ts';
import type { Version } from '../store/journal.ts';

/** As in git: this share of a file has to stay. */
const MIN_SIMILARITY = 0.5;
/** Past this many deleted or new files, only those that were moved unchanged are found. */
const MAX_COMPARED = 200;

type Load<Side> = (version: Side) => Promise<Uint8Array | undefined>;

/** One file's first and last versions, and those in between where they are known. */
interface Sides<Side> {
  before?: Side;
  after?: Side;
  steps?: { after?: Side }[];
}

/** How many characters each distinct line takes up. */
async function weigh<Side>(version: Side, load: Load<Side>) {
  const bytes = await load(version);
  const text = bytes && bytes.length <= MAX_DIFF_BYTES && !isBinary(bytes) ? decodeText(bytes) : '';
  const lines = new Map<string, number>();
  for (const line of linesOf(text)) lines.set(line, (lines.get(line) ?? 0) + line.length);
  return { lines, length: text.length };
}

/** For each new file that is a deleted one under another name, that one. */
export async function findMoves<Side extends Version, Chain extends Sides<Side>>(
  chains: (Chain & Sides<Side>)[],
  load: Load<Side>,
): Promise<Map<Chain, Chain>> {
  const moves = new Map<Chain, Chain>();
  const gone = new Set(chains.filter(({ before, after }) => before && !after));
  const pair = (target: Chain, source?: Chain) =>
    source && !moves.has(target) && gone.delete(source) && moves.set(target, source);

  const byHash = Map.groupBy(gone, ({ before }) => before?.hash);
  const created = chains.filter(({ before, after }) => !before && after);
  // What a file held when it arrived counts too, however much it was edited afterwards.
  for (const chain of created)
    pair(chain, byHash.get(chain.after?.hash)?.shift() ?? byHash.get(chain.steps?.[0]?.after?.hash)?.shift());

  const left = created.filter((chain) => !moves.has(chain));
  if (left.length === 0 || gone.size === 0 || Math.max(left.length, gone.size) > MAX_COMPARED) return moves;
  const sources = [];
  for (const chain of gone) sources.push({ chain, ...(await weigh(chain.before!, load)) });
  const pairs = [];
  for (const target of left) {
    const { lines, length } = await weigh(target.after!, load);
    for (const source of sources) {
      let shared = 0;
      for (const [line, weight] of lines) shared += Math.min(weight, source.lines.get(line) ?? 0);
      const similarity = shared / Math.max(length, source.length);
      if (similarity >= MIN_SIMILARITY) pairs.push({ target, source: source.chain, similarity });
    }
  }
  for (const { target, source } of pairs.sort((one, other) => other.similarity - one.similarity)) pair(target, source);
  return moves;
}
