import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import type { FileChangeSummary } from '#shared/changes.ts';
import type { Environment } from '../../base/context.ts';
import { type GitHost, type GitOptions, type Repository, repositoryOf, runGit } from '../../base/git.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import { entryOf, inScratchFolder, type TreeEntry, Trees } from './trees.ts';

const SETTINGS = {
  'core.safecrlf': 'false',
  'core.splitIndex': 'false',
  'core.quotePath': 'false',
  // Git counts no lines in a larger file, and so does not read it.
  'core.bigFileThreshold': '4m',
  'diff.autoRefreshIndex': 'true',
  'diff.relative': 'false',
};

/** Runs git at the top of the work tree, and throws its words if it fails. */
export type Git = (args: string[], options?: Pick<GitOptions, 'input' | 'env' | 'cwd'>) => Promise<Buffer>;

export interface DiffRow extends FileChangeSummary {
  before?: TreeEntry;
  /** Its id is all zeros for a file on disk. */
  after?: TreeEntry;
}

export const lineOf = (output: Buffer): string => output.toString().trim();

export const withEnv =
  (git: Git, env: Environment): Git =>
  (args, options) =>
    git(args, { ...options, env: { ...env, ...options?.env } });

/** The repository that holds a workspace's root, which may be a package below its top. */
export class WorkTree {
  readonly host: GitHost;
  readonly repository: Repository;
  readonly trees: Trees;

  static async open(host: GitHost): Promise<WorkTree> {
    const repository = await repositoryOf(host);
    if (!repository) throw new Error('This folder is not in a git repository.');
    return new WorkTree(host, repository);
  }

  constructor(host: GitHost, repository: Repository) {
    this.host = host;
    this.repository = repository;
    this.trees = new Trees(host, repository.top);
  }

  readonly git: Git = async (args, options) => {
    const all = { cwd: this.repository.top, settings: SETTINGS, ...options };
    const { status, stdout, stderr } = await runGit(this.host, args, all);
    if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr.trim()}`);
    return stdout;
  };

  /** What git calls a path that is given from the root. */
  gitPath(path: string): string {
    const file = join(this.host.root, path);
    if (!isInside(this.host.root, file)) throw new Error(`${path} lies outside the project.`);
    return relative(this.repository.top, file).replaceAll(sep, '/');
  }

  /** Before the first commit, the empty tree. */
  async head(): Promise<string> {
    return (await this.trees.find('HEAD')) ?? lineOf(await this.git(['hash-object', '-t', 'tree', '--stdin']));
  }

  /** Such as `merge`, when that has stopped and waits for a commit. */
  get unfinished(): string | undefined {
    const marks = { merge: 'MERGE_HEAD', 'cherry-pick': 'CHERRY_PICK_HEAD', revert: 'REVERT_HEAD' };
    return Object.entries(marks).find(([, file]) => existsSync(join(this.repository.gitDir, file)))?.[0];
  }

  /** Whatever `work` stages goes to a copy of the index and to objects of its own, so the repository stays as it is. */
  rehearse<Result>(work: (git: Git) => Promise<Result>): Promise<Result> {
    return inScratchFolder(async (scratch) => {
      const env = {
        GIT_INDEX_FILE: await this.trees.copyIndex(scratch),
        GIT_OBJECT_DIRECTORY: join(scratch, 'objects'),
        // Quoted, or a colon in the path would start another.
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(this.repository.commonDir, 'objects')),
      };
      await mkdir(env.GIT_OBJECT_DIRECTORY);
      return work(withEnv(this.git, env));
    });
  }

  /** The files of a `git diff`, with paths from the root. Submodules are left out. */
  async diff(git: Git, args: string[]): Promise<DiffRow[]> {
    const listing = await git(['diff', '--raw', '--numstat', '--no-abbrev', '--find-renames', '-z', ...args]);
    const fields = listing.toString().split('\0').values();
    const next = () => fields.next().value ?? '';
    const shown = (path: string) => displayPath(this.host.root, join(this.repository.top, path));
    const rows = new Map<string, DiffRow>();
    for (const field of fields) {
      if (field.startsWith(':')) {
        const [oldMode, newMode, oldId, newId, letter = ''] = field.slice(1).split(' ');
        const from = letter.startsWith('R') ? shown(next()) : undefined;
        const [path, before, after] = [next(), entryOf(oldMode, oldId), entryOf(newMode, newId)];
        const status = before ? (after ? 'changed' : 'deleted') : 'added';
        if (before ?? after) rows.set(path, { path: shown(path), from, status, added: 0, removed: 0, before, after });
        continue;
      }
      const [, added, removed, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
      // The two names of a move follow as fields of their own.
      const row = rows.get(path || [next(), next()][1]!);
      if (row) Object.assign(row, { added: Number(added) || 0, removed: Number(removed) || 0 });
    }
    return [...rows.values()];
  }
}
