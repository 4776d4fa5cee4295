// A folder's files as git trees, and back. All of it goes through indexes of its own, so the user's is never touched.
import { existsSync, lstatSync } from 'node:fs';
import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type GitHost, type GitOptions, type GitResult, runGit } from '../../base/git.ts';
import { resolvePath } from '../../base/paths.ts';
import { statIfExists } from '../files/read.ts';
import { installedFolders, isUnder } from './installed-folders.ts';

const SUBMODULE_MODE = '160000';
const NO_FILE_MODE = '000000';
/** A checkout or a first reading of a large repository can take this long. */
const TIMEOUT_MS = 30 * 60_000;
const AUTHOR = {
  GIT_AUTHOR_NAME: 'Lathe',
  GIT_AUTHOR_EMAIL: 'lathe@localhost',
  GIT_COMMITTER_NAME: 'Lathe',
  GIT_COMMITTER_EMAIL: 'lathe@localhost',
};
const SETTINGS = {
  'core.safecrlf': 'false',
  'core.splitIndex': 'false',
  // One for each core.
  'checkout.workers': '0',
  // Git LFS downloads nothing: a file that the user has not fetched stays a pointer, as it is in their folder.
  'lfs.url': 'file:///nonexistent',
  'lfs.skipdownloaderrors': 'true',
};

export interface TreeEntry {
  mode: string;
  id: string;
}

/** A side is absent where the file does not exist. */
export interface TreeChange {
  path: string;
  from?: TreeEntry;
  to?: TreeEntry;
}

export interface Snapshot {
  tree: string;
  /** The submodules and other repositories inside the folder. The tree holds nothing of them. */
  submodules: string[];
  otherRepositories: string[];
}

export const fieldsOf = (output: Buffer, encoding: BufferEncoding = 'utf8'): string[] =>
  output.toString(encoding).split('\0').slice(0, -1);

export const asFields = (fields: string[], encoding: BufferEncoding = 'utf8'): Buffer =>
  Buffer.from(fields.map((field) => `${field}\0`).join(''), encoding);

export const entryOf = (mode = '', id = ''): TreeEntry | undefined =>
  mode === NO_FILE_MODE || mode === SUBMODULE_MODE ? undefined : { mode, id };

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = resolvePath('/', await mkdtemp(join(tmpdir(), 'lathe-git-')));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Git in the top folder of one work tree. */
export class Trees {
  readonly folder: string;
  readonly #host: GitHost;
  readonly #index?: string;

  constructor(host: GitHost, folder: string, index?: string) {
    this.#host = host;
    this.folder = folder;
    this.#index = index;
  }

  /** Without its `.git`, git would take some repository further up for the folder's. */
  get exists(): boolean {
    return existsSync(join(this.folder, '.git'));
  }

  attempt(args: string[], input?: GitOptions['input']): Promise<GitResult> {
    const env = { ...AUTHOR, ...(this.#index && { GIT_INDEX_FILE: this.#index }) };
    return runGit(this.#host, args, { cwd: this.folder, env, input, settings: SETTINGS, ms: TIMEOUT_MS });
  }

  async bytes(args: string[], input?: GitOptions['input']): Promise<Buffer> {
    const { status, stdout, stderr } = await this.attempt(args, input);
    if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr.trim()}`);
    return stdout;
  }

  async text(args: string[], input?: GitOptions['input']): Promise<string> {
    return (await this.bytes(args, input)).toString().trim();
  }

  /** The commit that a name stands for, if any. */
  async find(name: string): Promise<string | undefined> {
    const { status, stdout } = await this.attempt([
      'rev-parse',
      '-q',
      '--verify',
      '--end-of-options',
      `${name}^{commit}`,
    ]);
    return status === 0 ? stdout.toString().trim() : undefined;
  }

  commit(tree: string, parent?: string): Promise<string> {
    return this.text(['commit-tree', tree, ...(parent ? ['-p', parent] : []), '-m', "Files of a chat's worktree"]);
  }

  /**
   * The files as they are on disk, less the ignored and the installed ones. A file of the commit `base` counts even if it is ignored
   * now: otherwise a new line in .gitignore would pass for its deletion.
   */
  snapshot(base?: string): Promise<Snapshot> {
    return inScratchFolder(async (scratch) => {
      const copy = new Trees(this.#host, this.folder, await this.copyIndex(scratch));
      const repositories = await copy.#addEverything();
      const tree = await copy.text(['write-tree']);
      const missing = base ? (await this.changes(base, tree)).filter(({ to }) => !to).map(({ path }) => path) : [];
      const ignored = missing.filter((path) => this.#holdsFile(path));
      if (ignored.length === 0) return { tree, ...repositories };
      await copy.bytes(['update-index', '--add', '-z', '--stdin'], asFields(ignored));
      return { tree: await copy.text(['write-tree']), ...repositories };
    });
  }

  async changes(from: string, to: string): Promise<TreeChange[]> {
    const listing = await this.bytes(['diff-tree', '-r', '-z', '--no-renames', from, to]);
    return Array.from(listing.toString().matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g), (match) => ({
      path: match[5]!,
      from: entryOf(match[1], match[3]),
      to: entryOf(match[2], match[4]),
    })).filter((change) => change.from ?? change.to);
  }

  /** The tree with these files set to their `to`. */
  async patch(tree: string, changes: TreeChange[]): Promise<string> {
    if (changes.length === 0) return tree;
    const lines = changes
      .toSorted((one, other) => Number(Boolean(one.to)) - Number(Boolean(other.to)))
      .map(({ path, to }) => `${to ? `${to.mode} ${to.id}` : `0 ${'0'.repeat(tree.length)}`}\t${path}`);
    return this.#withTree(tree, async (index) => {
      await index.bytes(['update-index', '-z', '--index-info'], asFields(lines));
      return index.text(['write-tree']);
    });
  }

  /** Writes files of a tree into a folder as a checkout would, with their line ends and their Git LFS content. */
  async checkOut(tree: string, paths: string[], into: string): Promise<void> {
    if (paths.length === 0) return;
    const args = ['checkout-index', '--force', `--prefix=${into}/`, '-z', '--stdin'];
    await this.#withTree(tree, (index) => index.bytes(args, asFields(paths)));
  }

  #withTree<Result>(tree: string, work: (index: Trees) => Promise<Result>): Promise<Result> {
    return inScratchFolder(async (scratch) => {
      const index = new Trees(this.#host, this.folder, join(scratch, 'index'));
      await index.bytes(['read-tree', tree]);
      return work(index);
    });
  }

  #holdsFile(path: string): boolean {
    const file = join(this.folder, path);
    return statIfExists(file, lstatSync)?.isDirectory() === false && resolvePath('/', dirname(file)) === dirname(file);
  }

  /** Git rereads the files that are no older than the index, so the copy must not look newer. */
  async copyIndex(scratch: string): Promise<string> {
    const index = resolve(this.folder, await this.text(['rev-parse', '--git-path', 'index']));
    const copy = join(scratch, 'index');
    if (!existsSync(index)) return copy;
    const seconds = Math.floor((await stat(index)).mtimeMs / 1000);
    await copyFile(index, copy);
    await utimes(copy, seconds, seconds);
    return copy;
  }

  /** Not `git add`, which would start git in each submodule, under settings that a command may have written. */
  async #addEverything(): Promise<Omit<Snapshot, 'tree'>> {
    // As Latin-1, any bytes in a name go back to git unchanged.
    const list = async (...args: string[]) => fieldsOf(await this.bytes([...args, '-z']), 'latin1');
    const readable = (path: string) => Buffer.from(path, 'latin1').toString();
    const update = async (paths: string[], ...options: string[]) =>
      paths.length > 0 && this.bytes(['update-index', ...options, '-z', '--stdin'], asFields(paths, 'latin1'));

    const [entries, others] = await Promise.all([
      list('ls-files', '-sv'),
      list('ls-files', '-o', '--exclude-standard'),
    ]);
    const where = (pattern: RegExp) =>
      entries.filter((line) => pattern.test(line)).map((line) => line.replace(/^.*?\t/, ''));
    const installed = installedFolders(others, where(/^/));
    const untracked = others.filter((path) => !isUnder(installed, path));
    const submodules = [...new Set(where(new RegExp(`^. ${SUBMODULE_MODE}`)))];
    await update(submodules, '--force-remove');
    // The user may have told git to overlook their changes to a file.
    await update(where(/^[a-z] 1[02]/), '--no-assume-unchanged');
    await update(
      where(/^[sS] 1[02]/).filter((path) => this.#holdsFile(readable(path))),
      '--no-skip-worktree',
    );

    const changed = await list('diff-files', '--name-only');
    const deleted = new Set(changed.length > 0 ? await list('diff-files', '--name-only', '--diff-filter=D') : []);
    await update([...deleted], '--force-remove');
    const files = [...changed.filter((path) => !deleted.has(path)), ...untracked.filter((path) => !path.endsWith('/'))];
    await update(files, '--add', '--remove', '--replace');
    const otherRepositories = untracked.filter((path) => path.endsWith('/')).map((path) => readable(path.slice(0, -1)));
    return { submodules: submodules.map(readable), otherRepositories };
  }
}
