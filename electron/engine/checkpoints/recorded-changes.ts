import type { ChangedFile, ChangeGap, ChangeScope, ChangeSet, FileSides } from '#shared/changes.ts';
import { displayPath } from '../../base/paths.ts';
import { countLines, sidesOf, statusOf } from '../files/review-text.ts';
import type { Entry } from '../store/journal.ts';
import { MAX_COUNTED_FILES } from './capture.ts';
import { breaksIn, type Chain, chainsOf } from './chains.ts';
import { findMoves } from './moves.ts';
import type { SnapshotStore } from './snapshot-store.ts';
import { isLink, isRunnable, sameVersion } from './versions.ts';

const MAX_GAPS = 200;
const MAX_CACHED_COUNTS = 5000;

function isInScope(entry: Entry, { turnId, callId }: ChangeScope): boolean {
  if (!turnId && !callId) return entry.source !== 'view';
  if (entry.source === 'restore') return false;
  if (callId) return entry.callId === callId;
  return entry.turnId === turnId && (entry.source !== 'view' || entry.callId === '');
}

/** What a diff of the text would not show. */
function noteOn({ before, after, steps }: Chain): string | undefined {
  if (steps.some(({ doubt }) => doubt === 'only-copy'))
    return 'It came from outside the snapshots, so this may be the only copy.';
  if (steps.some(({ doubt }) => doubt))
    return 'It changed while a command ran whose text does not name it, so this may be somebody else’s work.';
  if (breaksIn(steps).length > 0) return 'This includes changes made between the steps of the chat.';
  if ([before, after].some((version) => version && isLink(version))) return 'A symbolic link: its target is shown.';
  if (!before || !after || isRunnable(before) === isRunnable(after)) return undefined;
  return isRunnable(after) ? 'It was made executable.' : 'It is no longer executable.';
}

/** Reads the journal. A chat is given as the ids of its turns. */
export class RecordedChanges {
  readonly #store: SnapshotStore;
  readonly #isRunning: (callId: string) => boolean;
  readonly #counts = new Map<string, ReturnType<typeof countLines>>();

  constructor(store: SnapshotStore, isRunning: (callId: string) => boolean) {
    this.#store = store;
    this.#isRunning = isRunning;
  }

  chains(turnIds: string[], scope: ChangeScope = {}): Chain[] {
    return chainsOf(this.#store.journal.entries(turnIds).filter((entry) => isInScope(entry, scope)));
  }

  /** Only a file that the chat has changed can be named. */
  chain(turnIds: string[], scope: ChangeScope, name: string): Chain {
    const chain = this.chains(turnIds, scope).find(({ path }) => displayPath(this.#store.root, path) === name);
    if (!chain) throw new Error(`The chat has not changed ${name}.`);
    return chain;
  }

  gaps(turnIds: string[], { turnId, callId }: ChangeScope = {}): ChangeGap[] {
    const gaps = this.#store.journal
      .gaps(turnId ? turnIds.filter((id) => id === turnId) : turnIds)
      .filter((gap) => (!callId || gap.callId === callId) && !this.#isRunning(gap.callId))
      .map(({ path, reason }) => ({ path: path && displayPath(this.#store.root, path), reason }));
    const distinct = new Map(gaps.map((gap) => [gap.path ?? gap.reason, gap]));
    return [...distinct.values()].sort((a, b) => Number(Boolean(a.path)) - Number(Boolean(b.path))).slice(0, MAX_GAPS);
  }

  /** The turns that changed something, or may have. */
  activeTurns(turnIds: string[]): Set<string> {
    const { journal } = this.#store;
    return new Set([...journal.entries(turnIds), ...journal.gaps(turnIds)].map(({ turnId }) => turnId));
  }

  async list(turnIds: string[], scope: ChangeScope): Promise<Pick<ChangeSet, 'files' | 'gaps'>> {
    const files: ChangedFile[] = [];
    const { root, images } = this.#store;
    const chains = this.chains(turnIds, scope).filter(({ before, after }) => !sameVersion(before, after));
    // A copy that has been removed to make room is like no other file.
    const moves = await findMoves(chains, (version) =>
      images.load(version).then(
        (file) => file?.bytes,
        () => undefined,
      ),
    );
    const movedAway = new Set(moves.values());
    for (const own of chains.filter((chain) => !movedAway.has(chain))) {
      const source = moves.get(own);
      const chain = source ? { ...own, before: source.before, steps: [...source.steps, ...own.steps] } : own;
      const { path, before, after } = chain;
      files.push({
        path: displayPath(root, path),
        ...(source && { from: displayPath(root, source.path) }),
        status: statusOf(before, after),
        ...(files.length < MAX_COUNTED_FILES ? await this.#count(chain) : countLines({})),
        revision: `${before?.hash}:${after?.hash}`,
        isUncertain: chain.steps.some(({ doubt }) => doubt === 'uncertain'),
        note: noteOn(chain),
      });
    }
    return { files, gaps: this.gaps(turnIds, scope) };
  }

  async sides(chain: Chain): Promise<FileSides> {
    return sidesOf(await this.bytes(chain));
  }

  async bytes({ before, after }: Chain) {
    const { images } = this.#store;
    return { before: (await images.load(before))?.bytes, after: (await images.load(after))?.bytes };
  }

  async #count(chain: Chain) {
    const key = `${chain.before?.hash}:${chain.after?.hash}`;
    if (this.#counts.size > MAX_CACHED_COUNTS) this.#counts.clear();
    const counts = this.#counts.get(key) ?? countLines(await this.bytes(chain).catch(() => ({})));
    this.#counts.set(key, counts);
    return counts;
  }
}
