import { hash } from 'node:crypto';
import { dirname } from 'node:path';
import type { ChangeGap, RestoreOutcome, RestoreSummary } from '#shared/changes.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { displayPath } from '../../base/paths.ts';
import { branchOf } from '../files/git-head.ts';
import { causeOf, removeLeftovers } from '../files/write.ts';
import type { Entry, Move, Version } from '../store/journal.ts';
import { tryLock } from '../store/locks.ts';
import type { FileStep, NewRestore, Restore } from '../store/restore-store.ts';
import type { CommandTracker } from './command-tracker.ts';
import { moveHead } from './commits.ts';
import { mapInGroups } from './in-groups.ts';
import { restoreFiles, type StepResult } from './restore-files.ts';
import type { SnapshotStore } from './snapshot-store.ts';
import { type Content, readContent } from './versions.ts';

/** A side of a file may come with its bytes. One that does not must be among the saved copies. */
export interface RestoreRequest extends Omit<NewRestore, 'files' | 'moves' | 'gitBranch'> {
  files: (Omit<FileStep, 'from' | 'to'> & { from?: Version | Content; to?: Version | Content })[];
  moves?: Move[];
}

const lockOf = (root: string) => `restore-${hash('sha256', root).slice(0, 16)}`;
const isDone = (result?: StepResult) => result === 'restored' || result === 'needless';
const hasBytes = (side?: Version): side is Content => side !== undefined && 'bytes' in side;
const pathOf = (step: FileStep | Move) => ('path' in step ? step.path : step.from);
const versionOf = (version?: Version) => version && { hash: version.hash, mode: version.mode };
const reversed = <Step extends { from?: unknown; to?: unknown }>(step: Step): Step => ({
  ...step,
  from: step.to,
  to: step.from,
});

export const byPath = (a: ChangeGap, b: ChangeGap): number => (a.path! < b.path! ? -1 : 1);

function entriesOf({ path, turnId, from, to, entries }: FileStep): Entry[] {
  return entries ?? (turnId ? [{ turnId, callId: '', source: 'restore', path, before: from, after: to }] : []);
}

/**
 * The one way to replace a workspace's files for the user. Each use saves what it replaces, and is an entry that
 * can be undone later, in any order. The caller holds the workspace's lock.
 */
export class RestoreHistory {
  readonly #context: WorkspaceContext;
  readonly #store: SnapshotStore;
  readonly #commands: CommandTracker;

  constructor(context: WorkspaceContext, store: SnapshotStore, commands: CommandTracker) {
    this.#context = context;
    this.#store = store;
    this.#commands = commands;
  }

  /** A file that no longer holds `from` is kept. If nothing at all changes, it leaves no entry. */
  async perform({ files, moves = [], ...request }: RestoreRequest): Promise<RestoreOutcome> {
    const { images, restores, root } = this.#store;
    for (const side of files.flatMap(({ from, to }) => [from, to])) if (hasBytes(side)) await images.save(side);
    const steps = files.map((step) => ({ ...step, from: versionOf(step.from), to: versionOf(step.to) }));
    // On record first, so that it can be finished or undone after a crash.
    return this.#whileLive({ files: steps, moves }, () =>
      this.#carryOut(restores.start(root, { ...request, files: steps, moves, gitBranch: branchOf(root) })),
    );
  }

  finish(restore: Restore): Promise<RestoreOutcome> {
    if (restore.state !== 'started') throw new Error('That is finished already.');
    this.#checkBranch(restore);
    return this.#whileLive(restore, () => this.#carryOut(restore));
  }

  checkUndo(restore: Restore): void {
    if (restore.state === 'undone') throw new Error('That has been undone already.');
    this.#checkBranch(restore);
  }

  /**
   * Later changes to other lines stay. A file whose same lines have changed is kept, and waits in the entry for
   * another try. `force` overwrites it, which is an entry of its own.
   */
  async undo(restore: Restore, force = false): Promise<RestoreOutcome> {
    this.checkUndo(restore);
    const { journal, restores } = this.#store;
    const { id, head } = restore;
    const overwritten = force ? await this.#overwrite(restore) : undefined;
    const back = { files: restore.files.map(reversed), moves: restore.moves.map(reversed) };
    const outcome = await this.#whileLive(restore, async () => {
      restores.update({ ...restore, branchId: undefined, state: 'undoing' });
      const headFailure = head && (await this.#moveHead(reversed(head)));
      const results = await restoreFiles(this.#store, back, { merges: true, spared: this.#movedBackSince(restore) });
      journal.forgetRestore(id, back.files.filter((step) => isDone(results.get(step))).map(pathOf));

      const files = restore.files.filter((_, at) => !isDone(results.get(back.files[at]!)));
      const moves = restore.moves.filter((_, at) => typeof results.get(back.moves[at]!) === 'object');
      const state = files.length + moves.length > 0 || headFailure ? 'partly-undone' : 'undone';
      restores.update({ ...restore, files, moves, head: headFailure && head, branchId: undefined, state });
      return this.#outcome(id, results, headFailure);
    });
    return overwritten ? { ...outcome, restoreId: overwritten.restoreId, restored: overwritten.restored } : outcome;
  }

  /** A chat's entries, whichever workspace they changed. The latest first. */
  list(chatId: string): RestoreSummary[] {
    return this.#store.restores.headings(chatId).flatMap(({ root, state, ...rest }) => {
      if (state !== 'started' && state !== 'undoing') return { ...rest, state };
      if (this.#isLive(root)) return [];
      return { ...rest, state: state === 'started' ? 'cut-short' : 'undo-cut-short' };
    });
  }

  /** The entries that Lathe was closed in the middle of. */
  cutShort(): Restore[] {
    const { restores, root } = this.#store;
    const unfinished = restores.inStates(root, ['started', 'undoing']);
    return unfinished.length > 0 && this.#isLive(root) ? [] : unfinished;
  }

  warnOfCutShort(): void {
    for (const { title, state } of this.cutShort()) {
      const what = state === 'started' ? title : `Undo of: ${title}`;
      this.#context.warn(
        `Lathe was closed in the middle of this, so only some files are restored: ${what}. Finish or undo it under History, in that chat's Changes tab.`,
      );
    }
  }

  /** The saved copies that an undo may still need. */
  savedHashes(): Set<string> {
    const open = this.#store.restores.inStates(this.#store.root, ['started', 'done', 'undoing', 'partly-undone']);
    return new Set(
      open.flatMap(({ files }) => files.flatMap(({ from, to }) => [from?.hash ?? [], to?.hash ?? []].flat())),
    );
  }

  async #overwrite({ chatId, title, files }: Restore): Promise<RestoreOutcome> {
    const steps = await mapInGroups(files, async ({ path, from }) => ({
      path,
      from: await readContent(path),
      to: from,
    }));
    return this.perform({ chatId, kind: 'undo', title: `Undo of: ${title}`, files: steps });
  }

  /** The files that an entry brought back, and whose other copy a later entry has deleted. */
  #movedBackSince({ id, root, files }: Restore): Set<string> {
    const later = this.#store.restores.inStates(root, ['done']).filter((each) => each.id > id);
    const deleted = new Set(
      later.flatMap((each) => each.files.flatMap(({ from, to }) => (from && !to ? from.hash : []))),
    );
    return new Set(files.filter(({ from, to }) => !from && to && deleted.has(to.hash)).map(pathOf));
  }

  #checkBranch({ gitBranch, files, root }: Restore): void {
    const now = branchOf(root);
    if (files.length > 0 && gitBranch && now && now !== gitBranch)
      throw new Error(`That was on the branch ${gitBranch}, and ${now} is checked out now. Switch back first.`);
  }

  /** The lock tells other processes that an unfinished entry is being worked on. */
  async #whileLive<Result>(
    { files, moves, state }: Pick<Restore, 'files' | 'moves'> & Partial<Pick<Restore, 'state'>>,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const unlock = tryLock(this.#context.dataDir, lockOf(this.#store.root), 'shared');
    try {
      if (state === 'started' || state === 'undoing') {
        // The kill that cut it short has left temporary files.
        await Promise.allSettled([...new Set(files.map(({ path }) => dirname(path)))].map(removeLeftovers));
      }
      return await (files.length + moves.length > 0 ? this.#commands.apart(work) : work());
    } finally {
      unlock?.();
      this.#context.emit('changes.recorded', undefined);
    }
  }

  #isLive(root: string): boolean {
    const unlock = tryLock(this.#context.dataDir, lockOf(root));
    unlock?.();
    return !unlock;
  }

  async #carryOut(restore: Restore): Promise<RestoreOutcome> {
    const { journal, restores } = this.#store;
    const headFailure = restore.head && (await this.#moveHead(restore.head));
    const results = await restoreFiles(this.#store, restore);
    const files = restore.files.filter((step) => isDone(results.get(step)));
    const moves = restore.moves.filter((step) => isDone(results.get(step)));
    const head = headFailure ? undefined : restore.head;
    journal.add(files.flatMap(entriesOf).map((entry) => ({ ...entry, restoreId: restore.id })));
    const isEmpty = files.length + moves.length === 0 && !head && !restore.branchId && !restore.details;
    if (isEmpty) restores.forget(restore.id);
    else restores.update({ ...restore, files, moves, head, state: 'done' });
    return this.#outcome(isEmpty ? undefined : restore.id, results, headFailure);
  }

  #moveHead(head: NonNullable<Restore['head']>): Promise<ChangeGap | undefined> {
    return moveHead(this.#context, head).then(
      () => undefined,
      (error: unknown) => ({ path: head.branch, reason: causeOf(error) }),
    );
  }

  #outcome(
    restoreId: number | undefined,
    results: Map<FileStep | Move, StepResult>,
    headFailure?: ChangeGap,
  ): RestoreOutcome {
    const outcome: RestoreOutcome = { restoreId, restored: [], kept: [], failed: headFailure ? [headFailure] : [] };
    for (const [step, result] of results) {
      const path = displayPath(this.#store.root, pathOf(step));
      if (typeof result === 'object') outcome.failed.push({ path, reason: result.failure });
      else if (result !== 'needless') outcome[result].push(path);
    }
    outcome.restored.sort();
    outcome.kept.sort();
    outcome.failed.sort(byPath);
    return outcome;
  }
}
