// One repository of a worktree, the project's own or a submodule, beside the user's checkout of it.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitHost } from '../../../base/git.ts';
import { removeContent } from '../../checkpoints/versions.ts';
import { isAbsent } from '../../files/read.ts';
import { type Snapshot, Trees } from '../../git/trees.ts';
import type { Bases, WorktreeRecord } from '../../store/worktree-store.ts';

type WorktreeFolders = Pick<WorktreeRecord, 'id' | 'folder' | 'usersFolder'>;

export class Checkout {
  /** From the top: empty for the project's own repository. */
  readonly path: string;
  readonly users: Trees;
  readonly chats: Trees;
  readonly #host: GitHost;
  readonly #place: WorktreeFolders;
  /** The refs under it keep git from collecting what the worktree is remade from. */
  readonly #refs: string;

  constructor(host: GitHost, place: WorktreeFolders, path: string) {
    this.path = path;
    this.users = new Trees(host, join(place.usersFolder, path));
    this.chats = new Trees(host, join(place.folder, path));
    this.#host = host;
    this.#place = place;
    this.#refs = `refs/lathe/${place.id}`;
  }

  /** The chat's files as they were last saved. Its parent is the commit that the chat was on. */
  get saved(): string {
    return `${this.#refs}/saved`;
  }

  /** Makes it, and the submodules that the user has, from the user's files or else from the commit alone. */
  async make(commit: string, branch: string | undefined, takesUsersFiles: boolean): Promise<Bases> {
    // The branch is there already after a crash.
    const hasBranch = branch && (await this.users.find(`refs/heads/${branch}`)) === commit;
    const added = hasBranch ? this.#add([], branch) : this.#add(branch ? ['-b', branch] : ['--detach'], commit);
    const read = takesUsersFiles ? this.users.snapshot() : undefined;
    // Neither may still be writing when a failure is cleaned up.
    await Promise.allSettled([added, read]);
    const [snapshot] = await Promise.all([read, added]);
    const base = await this.users.commit(snapshot?.tree ?? `${commit}^{tree}`, commit);
    const refs = `update ${this.saved} ${base}\nupdate ${this.#refs}/${base} ${base}\n`;
    await Promise.all([this.users.text(['update-ref', '--stdin'], refs), this.#layOver(commit, base)]);

    const bases = { [this.path]: base };
    for (const name of (snapshot ?? (await this.chats.snapshot())).submodules) {
      const inner = new Checkout(this.#host, this.#place, this.path ? `${this.path}/${name}` : name);
      const wanted = takesUsersFiles ? 'HEAD' : await this.users.text(['rev-parse', `${commit}:${name}`]);
      const start = inner.users.exists && (await inner.users.find(wanted));
      if (start) Object.assign(bases, await inner.make(start, undefined, takesUsersFiles));
    }
    return bases;
  }

  /** Makes it again as it was last saved. Returns its branch: a new one, if the old has moved on or is in use. */
  async remake(branch?: string): Promise<string | undefined> {
    const commit = await this.users.text(['rev-parse', `${this.saved}^`]);
    let name = branch;
    if (!branch) await this.#add(['--detach'], commit);
    else {
      const isAsLeft = (await this.users.find(`refs/heads/${branch}`)) === commit;
      const inUse = await this.users.text(['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`]);
      if (isAsLeft && !inUse) await this.#add([], branch);
      else await this.#add(['-b', (name = await freeBranchName(this.users, branch))], commit);
    }
    await this.#layOver(commit, this.saved);
    return name;
  }

  async save(base: string): Promise<Snapshot> {
    const [snapshot, head] = await Promise.all([this.chats.snapshot(base), this.chats.find('HEAD')]);
    await this.users.text(['update-ref', this.saved, await this.users.commit(snapshot.tree, head ?? base)]);
    return snapshot;
  }

  /** The chat's files: from the disk or, while the worktree is gone, as last saved. */
  async work(base: string, isThere = true): Promise<Snapshot> {
    if (isThere && this.chats.exists) return this.save(base);
    return {
      tree: await this.users.text(['rev-parse', `${this.saved}^{tree}`]),
      submodules: [],
      otherRepositories: [],
    };
  }

  /** Makes a tree fit to be the base of later merges. */
  async keepAsBase(tree: string): Promise<string> {
    const base = await this.users.commit(tree);
    await this.users.text(['update-ref', `${this.#refs}/${base}`, base]);
    return base;
  }

  /** Deletes the folder, and has git forget it. `git worktree prune` would forget the user's own missing ones too. */
  async delete(): Promise<void> {
    await rm(this.chats.folder, { recursive: true, force: true, maxRetries: 3 });
    if (this.users.exists) await this.users.attempt(['worktree', 'remove', '--force', '--force', this.chats.folder]);
  }

  async forget(): Promise<void> {
    if (!this.users.exists) return;
    const deletions = await this.users.bytes(['for-each-ref', '--format=delete %(refname)', this.#refs]);
    await this.users.text(['update-ref', '--stdin'], deletions);
  }

  async #add(options: string[], start: string): Promise<void> {
    // `--force` takes over the entry of a folder that a crash left half made.
    await this.users.text(['worktree', 'add', '--quiet', '--force', '--force', ...options, this.chats.folder, start]);
  }

  /** Turns the files of one commit into those of another, as uncommitted changes. */
  async #layOver(commit: string, wanted: string): Promise<void> {
    const { folder } = this.chats;
    const changes = await this.users.changes(commit, wanted);
    for (const { path, to } of changes) {
      // A sparse checkout lacks some files.
      if (!to)
        await removeContent(folder, join(folder, path)).catch(
          (error: unknown) => isAbsent(error) || Promise.reject(error),
        );
    }
    await this.chats.checkOut(
      wanted,
      changes.flatMap(({ path, to }) => (to ? path : [])),
      folder,
    );
  }
}

export async function freeBranchName(git: Trees, wanted: string, promised: string[] = []): Promise<string> {
  const existing = await git.text(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']);
  const taken = [...existing.toLowerCase().split('\n'), ...promised];
  // A branch cannot be named like the folder of another.
  const stem = taken.includes(wanted.split('/')[0]!) ? wanted.replaceAll('/', '-') : wanted;
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!taken.some((other) => `${other}/`.startsWith(`${name.toLowerCase()}/`))) return name;
  }
}
