import { existsSync, lstatSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { UnappliedWork, WorktreeSummary } from '#shared/api/worktrees.ts';
import type { ProjectContext } from '../../../base/context.ts';
import { mapInGroups } from '../../checkpoints/in-groups.ts';
import { statIfExists } from '../../files/read.ts';
import { removeLock, tryLock } from '../../store/locks.ts';
import { RestoreStore } from '../../store/restore-store.ts';
import type { Bases, WorktreeRecord, WorktreeStore } from '../../store/worktree-store.ts';
import { Checkout } from './checkout.ts';
import { copyDependencies } from './dependencies.ts';
import { ignoredWork } from './ignored-files.ts';
import { gitHostOf } from './new-worktree.ts';

const LOCK_RETRY_MS = 50;

/** What an apply or an update notes in the history. */
export type BaseMove = { worktree: string; from: Bases; to: Bases };

async function moveAll(paths: string[], from: string, to: string): Promise<void> {
  for (const path of paths.filter((each) => statIfExists(join(from, each), lstatSync))) {
    await mkdir(dirname(join(to, path)), { recursive: true });
    await rename(join(from, path), join(to, path));
  }
}

async function sizeOf(path: string): Promise<number> {
  const stats = statIfExists(path, lstatSync);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const sizes = await mapInGroups(await readdir(path), (name) => sizeOf(join(path, name)));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** One worktree, from its making to its removal and back. Each step can be taken again after a crash. */
export class Worktree {
  readonly root: string;
  isPreparing = false;
  job: WorktreeSummary['job'];
  readonly onChange: () => void;
  readonly #context: ProjectContext;
  readonly #store: WorktreeStore;

  constructor(context: ProjectContext, store: WorktreeStore, root: string, onChange: () => void) {
    this.root = root;
    this.onChange = onChange;
    this.#context = context;
    this.#store = store;
  }

  /** Read afresh, since another process may have changed it. */
  get record(): WorktreeRecord {
    const record = this.#store.find(this.root);
    if (!record) throw new Error("This chat's worktree has been deleted for good. Start a new chat.");
    return record;
  }

  get state(): WorktreeSummary['state'] {
    const { state } = this.record;
    if (state === 'removed') return state;
    return state !== 'making' && this.top.chats.exists ? state : 'missing';
  }

  get top(): Checkout {
    return new Checkout(gitHostOf(this.#context), this.record, '');
  }

  /** A repository comes before its submodules. */
  get checkouts(): Checkout[] {
    const { record } = this;
    return Object.keys(record.bases)
      .sort()
      .map((path) => new Checkout(gitHostOf(this.#context), record, path));
  }

  /** Follows from the history, so that undoing an apply makes its work unapplied again. An older base loses nothing. */
  get bases(): Bases {
    const { id, bases } = this.record;
    const restores = new RestoreStore(this.#context.database);
    return [this.#context.projectRoot, this.root]
      .flatMap((root) => restores.inStates(root, ['done']))
      .sort((one, other) => one.id - other.id)
      .map(({ details }) => details as BaseMove | undefined)
      .reduce((now, move) => (move?.worktree === id && move.from[''] === now[''] ? move.to : now), bases);
  }

  /** Where its branch leaves the user's. That is its start, until it takes in later commits of theirs. */
  async forkPoint(): Promise<string> {
    const { start, startBranch } = this.record;
    const { users, chats } = this.top;
    const theirs = (await users.find(startBranch ? `refs/heads/${startBranch}` : 'HEAD')) ?? start;
    const shared = (await chats.attempt(['merge-base', 'HEAD', theirs])).stdout.toString().trim();
    return shared && (await chats.attempt(['merge-base', '--is-ancestor', start, shared])).status === 0
      ? shared
      : start;
  }

  change(change: Partial<WorktreeRecord>): void {
    this.#store.change(this.root, change);
    this.onChange();
  }

  /** Makes its files be there, less the dependencies. Says so if they had been removed or deleted. */
  async open(signal?: AbortSignal): Promise<'removed' | 'deleted' | undefined> {
    if (this.state === 'ready') return undefined;
    return this.#alone(async () => {
      const { state, record } = this;
      if (state === 'ready' || state === 'copying') {
        await this.#bringKeptBack();
        return undefined;
      }
      if (state === 'removed') await this.#finishRemoval();
      else if (record.state !== 'making' && existsSync(record.folder)) await this.#setBrokenAside();
      const isNew = Object.keys(record.bases).length === 0;
      this.change({ state: 'making', isRemade: !isNew });
      await (isNew ? this.#make() : this.#remake());
      await this.#bringKeptBack();
      return isNew ? undefined : state === 'removed' ? state : 'deleted';
    }, signal);
  }

  /** Returns what could not be copied. */
  copyDependencies(signal: AbortSignal): Promise<{ path: string; error: unknown }[]> {
    const { usersFolder: from, folder: to } = this.record;
    const options = { from, to, signal, project: this.#context.projectRoot, staging: this.#beside('copying') };
    return this.#alone(async () => {
      const failures = [];
      for (const { users } of this.checkouts)
        if (users.exists) failures.push(...(await copyDependencies(users, options)));
      return failures;
    }, signal);
  }

  /** Keeps its files in git, from where they come back if the folder is deleted. */
  async save(): Promise<void> {
    const { bases } = this;
    for (const checkout of this.checkouts) if (checkout.chats.exists) await checkout.save(bases[checkout.path]!);
  }

  /** `written` are the files that its chats are known to have written, which may lie among the dependencies. */
  async unapplied(written: string[]): Promise<UnappliedWork & { kept: string[] }> {
    const { bases, record, state } = this;
    const isThere = state === 'ready' || state === 'copying';
    const files: string[] = [];
    const loose: string[] = [];
    for (const checkout of this.checkouts) {
      const base = bases[checkout.path]!;
      const inside = (path: string) => join(checkout.chats.folder, path);
      if (!checkout.users.exists) {
        // The user has removed this submodule, and with it the place where its files were saved.
        if (isThere) loose.push(checkout.chats.folder);
        continue;
      }
      const work = await checkout.work(base, isThere);
      files.push(...(await checkout.users.changes(base, work.tree)).map(({ path }) => inside(path)));
      if (!isThere || !checkout.chats.exists) continue;
      const ownSubmodules = work.submodules.filter((path) => !(relative(record.folder, inside(path)) in bases));
      const repositories = [...work.otherRepositories, ...ownSubmodules].map(inside);
      loose.push(...repositories.filter((path) => existsSync(join(path, '.git'))));
      loose.push(...(await ignoredWork(checkout, written)));
    }
    const kept = isThere ? loose.map((path) => relative(record.folder, path)) : record.kept;
    const name = (path: string) => relative(this.root, path);
    return { files: files.map(name), ignored: kept.map((path) => name(join(record.folder, path))), kept };
  }

  /** Saves its files in git, sets aside those that git does not hold, and deletes the rest. */
  remove(written: string[]): Promise<void> {
    return this.#alone(async () => {
      const { state, record } = this;
      if (state === 'copying') await this.#bringKeptBack();
      if (state === 'missing' && record.state !== 'making' && existsSync(record.folder)) await this.#setBrokenAside();
      this.change({ state: 'removed', kept: (await this.unapplied(written)).kept });
      await this.#finishRemoval();
    });
  }

  /** Deletes all that is left of a removed one. Its branch stays if it has commits of its own. */
  async forget(): Promise<void> {
    const { id, branch, start, folder } = this.record;
    await this.#alone(async () => {
      if (this.state !== 'removed') throw new Error('Remove the worktree first.');
      await this.#finishRemoval();
      const { top, checkouts } = this;
      const own = await top.users.attempt(['rev-list', '-1', `refs/heads/${branch}`, '--not', start, 'HEAD', '--']);
      if (own.status === 0 && own.stdout.length === 0) await top.users.attempt(['branch', '-D', branch]);
      for (const checkout of [top, ...checkouts.slice(1)]) await checkout.forget();
      await rm(dirname(folder), { recursive: true, force: true });
      this.#store.delete(this.root);
    });
    removeLock(this.#context.dataDir, `worktree-${id}`);
    this.onChange();
  }

  size(): Promise<number> {
    return sizeOf(dirname(this.record.folder));
  }

  #beside(name: string): string {
    return `${this.record.folder}.${name}`;
  }

  async #alone<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    for (;;) {
      const unlock = tryLock(this.#context.dataDir, `worktree-${this.record.id}`);
      if (unlock) return work().finally(unlock);
      await sleep(LOCK_RETRY_MS, undefined, { signal });
    }
  }

  async #make(): Promise<void> {
    const { top, record } = this;
    await rm(record.folder, { recursive: true, force: true });
    const bases = await top.make(record.start, record.branch, record.startBranch === undefined);
    await mkdir(this.root, { recursive: true });
    this.change({ bases, state: 'copying' });
  }

  async #remake(): Promise<void> {
    const { top, checkouts, record } = this;
    await top.delete();
    const branch = await top.remake(record.branch);
    for (const checkout of checkouts.slice(1)) if (checkout.users.exists) await checkout.remake();
    await mkdir(this.root, { recursive: true });
    this.change({ branch, state: 'copying' });
  }

  async #bringKeptBack(): Promise<void> {
    const { kept, folder } = this.record;
    if (kept.length === 0) return;
    await moveAll(kept, this.#beside('kept'), folder);
    this.change({ kept: [] });
    await rm(this.#beside('kept'), { recursive: true, force: true });
  }

  async #finishRemoval(): Promise<void> {
    const { kept, folder } = this.record;
    await moveAll(kept, folder, this.#beside('kept'));
    for (const checkout of [...this.checkouts.slice(1).toReversed(), this.top]) await checkout.delete();
    await rm(this.#beside('copying'), { recursive: true, force: true });
  }

  /** Git no longer knows the folder, so what is newer in it than the last save cannot be told. */
  async #setBrokenAside(): Promise<void> {
    const aside = this.#beside(`broken-${Date.now()}`);
    await rename(this.record.folder, aside);
    this.change({ hasDropped: true });
    this.#context.warn(`A worktree had lost its .git file. What was left of it is now in ${aside}.`);
  }
}
