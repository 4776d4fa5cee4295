// Whose change is it? A command's, if its text accounts for it.
import { dirname } from 'node:path';
import { entryAt, rebasePath } from '../../base/paths.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { contentHash } from '../../base/text.ts';
import type { AuthorDoubt, Entry } from '../store/journal.ts';
import type { Captured } from './capture.ts';
import type { Claims, Transfer } from './claims.ts';
import { readContent, sameVersion } from './versions.ts';

/** A file is followed back through at most this many copies and moves. */
const MAX_TRANSFERS = 3;
const EMPTY = contentHash(new Uint8Array());

export type Change = Captured['changes'][number];

/** Whether a copied or moved file is as its source was, has been edited since, or had a source that no snapshot holds. */
type Arrival = 'as-it-was' | 'edited' | 'from-outside';

/** A path and each folder above it. */
export function withFolders(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [path] : [path, ...withFolders(folder)];
}

/** Leaves out what the journal knows to be somebody's work: another chat's edit, or a command in another process. */
export function withoutKnown(changes: Change[], known: Entry[]): Change[] {
  const latest = new Map(known.map((entry) => [entry.path, entry]));
  return changes.flatMap((change) => {
    const entry = latest.get(change.path);
    if (!entry) return change;
    return sameVersion(entry.after, change.after) ? [] : { ...change, before: entry.after, isOlder: false };
  });
}

/** Judges the changes that one look has found against one command's text. */
class Attribution {
  readonly #claims: Claims;
  readonly #startedAt: number;
  readonly #changes: Map<string, Change>;
  readonly #replaced: Set<string>;
  readonly #transfers: Map<string, Transfer[]>;
  readonly #checkedOut: Set<string>;

  /** `checkedOut` holds the changed files that are now as git has them. */
  constructor(claims: Claims, startedAt: number, changes: Change[], checkedOut: Set<string>) {
    this.#claims = claims;
    this.#startedAt = startedAt;
    this.#changes = new Map(changes.map((change) => [change.path, change]));
    this.#replaced = new Set(changes.flatMap(({ before }) => before?.hash ?? []));
    this.#transfers = Map.groupBy(claims.transfers, ({ to }) => to);
    this.#checkedOut = checkedOut;
  }

  /** Nothing when the change is the command's, and taking it back destroys no only copy. */
  async doubtOf(change: Change): Promise<AuthorDoubt | undefined> {
    const { path, before, after, isOlder } = change;
    const { writes, removes, touches, checksOut } = this.#claims;
    const isUnder = (paths: Set<string>) => withFolders(path).some((each) => paths.has(each));
    if (!after) return isUnder(removes) || writes.has(path) || checksOut ? undefined : 'uncertain';

    const arrival = await this.#arrivalOf(change);
    if (arrival === 'as-it-was') return undefined;
    if (arrival === 'from-outside' || (isOlder && !arrival && !this.#replaced.has(after.hash))) return 'only-copy';
    if (this.#checkedOut.has(path) || this.#isWritten(path)) return undefined;
    return isUnder(touches) && after.hash === (before?.hash ?? EMPTY) ? undefined : 'uncertain';
  }

  #isWritten(path: string): boolean {
    const limit = this.#claims.writes.get(path);
    return limit !== undefined && (entryAt(path)?.ctimeMs ?? 0) < this.#startedAt + limit;
  }

  /** How a copy or a move in the text explains the file. */
  async #arrivalOf(change: Change, path = change.path, depth = 1): Promise<Arrival | undefined> {
    const { after, isOlder } = change;
    let arrival: Arrival | undefined;
    for (const { from, to, inode } of withFolders(path).flatMap((each) => this.#transfers.get(each) ?? [])) {
      const source = rebasePath(path, to, from);
      const saved = this.#changes.get(source)?.before;
      if (saved?.hash === after?.hash) return 'as-it-was';
      const earlier = depth < MAX_TRANSFERS && !saved && (await this.#arrivalOf(change, source, depth + 1));
      if (earlier === 'as-it-was') return earlier;
      if (saved) arrival = 'edited';
      else if (inode === undefined) {
        // The command made the source itself, as in `sort a > tmp && mv tmp a`.
        if (path === to && !isOlder && this.#claims.writes.has(from)) return 'as-it-was';
      } else if (entryAt(from)) {
        if ((await readContent(source).catch(ignoreSystemError))?.hash === after?.hash) return 'as-it-was';
      } else if (path === to || entryAt(to)?.ino === inode) arrival ??= 'from-outside';
    }
    return arrival;
  }
}

/** The moves in the text that have happened. */
export const movesMade = ({ transfers }: Claims) =>
  transfers.flatMap(({ from, to, inode }) =>
    inode !== undefined && from !== to && entryAt(to)?.ino === inode ? { from, to, inode } : [],
  );

/** A command that ran while the changes were made. */
export interface Suspect {
  turnId: string;
  startedAt: number;
  isInBackground: boolean;
  request: { claims: Claims; awaitsJob?: boolean };
}

/**
 * Puts each change down to the command whose text accounts for it. One that none accounts for is listed, with its
 * doubt, under each turn that was running something. `asInGit` holds the files that are now as git has them.
 */
export async function attribute<Command extends Suspect>(
  changes: Change[],
  commands: Command[],
  asInGit: Set<string>,
): Promise<{ change: Change; command: Command; doubt?: AuthorDoubt }[]> {
  const judges = commands.map(
    ({ request: { claims }, startedAt }) =>
      new Attribution(claims, startedAt, changes, claims.checksOut ? asInGit : new Set()),
  );
  // One command stands for each turn: the one that the model is waiting for, if there is one.
  const foremost = [...Map.groupBy(commands, ({ turnId }) => turnId).values()].map(
    (ofTurn) => ofTurn.findLast(({ isInBackground }) => !isInBackground) ?? ofTurn.at(-1)!,
  );
  const results = [];
  for (const change of changes) {
    const doubts = await Promise.all(judges.map((judge) => judge.doubtOf(change)));
    const author = commands[doubts.lastIndexOf(undefined)];
    if (author) {
      const waiting = foremost.find(({ request, turnId }) => request.awaitsJob && turnId === author.turnId);
      results.push({ change, command: waiting ?? author });
    } else {
      const doubt: AuthorDoubt = doubts.includes('only-copy') ? 'only-copy' : 'uncertain';
      results.push(...foremost.map((command) => ({ change, command, doubt })));
    }
  }
  return results;
}
