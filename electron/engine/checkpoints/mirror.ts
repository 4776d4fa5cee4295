import { accessSync, constants, type Stats } from 'node:fs';
import { join } from 'node:path';
import { formatBytes } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { logFailure } from '../../base/log.ts';
import { forEachPaced } from '../../base/pace.ts';
import { displayPath, entryAt, resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import { addFolders, MAX_SNAPSHOT_FILE_BYTES, NewFiles, sizeLimit, UNREADABLE } from './coverage.ts';
import { type Blob, FileIndex, signatureOf } from './file-index.ts';
import { mapInGroups } from './in-groups.ts';
import { OverBudget, type PrivateGit } from './private-git.ts';
import { isSpelledSo } from './spelling.ts';
import { UserRepository } from './user-repository.ts';
import { type Content, isDiverted, readContent } from './versions.ts';

/** Git rewrites its whole index for any change, so a few changed files are held in memory instead. */
const MAX_HELD_FILES = 16;
const MAX_HELD_BYTES = 2 ** 19;
/** A file that was written just now may be a watcher's bundle, which is not worth storing until it has settled. */
const SETTLING_MS = 10_000;
const MAX_SETTLING_BYTES = 16 * 2 ** 20;
const MAX_ATTEMPTS = 4;

/** A path that may have changed since the last look. */
export interface Difference {
  name: string;
  /** What the index holds, if anything. */
  old?: Blob;
  /** What the last look found, where that is newer than the index. */
  held?: { content?: Content };
  /** What the disk holds, if that is a file or a link. */
  stats?: Stats;
  /** Why the last look did not save it. */
  wasLeftOut?: string;
  /** Why this look does not. */
  isLeftOut?: string;
}

/** By its signature, a change to a file can at least be named. That of a folder says nothing of what lies deeper. */
type LeftOut = Map<string, { reason: string; signature: string; isFolder?: boolean }>;

export interface Scan {
  differences: Difference[];
  leftOut: LeftOut;
  maxBytes: number;
  startedAt: number;
}

type Present = Difference & { stats: Stats };

const isKept = (difference: Difference): difference is Present => Boolean(difference.stats && !difference.isLeftOut);

const bytesOf = (files: Present[]) => files.reduce((sum, { stats }) => sum + stats.size, 0);

/** The project's files as they were at the last look: a git index, and a few files that are newer than it. */
export class Mirror {
  /** Roughly what has been stored since this was last set to 0. */
  addedBytes = 0;
  readonly #git: PrivateGit;
  readonly #root: string;
  readonly #ownFolder: string;
  readonly #user: UserRepository;
  readonly #index: FileIndex;
  #last?: Pick<Scan, 'leftOut' | 'maxBytes'>;
  #held = new Map<string, { content?: Content }>();

  constructor(git: PrivateGit, context: WorkspaceContext) {
    const { root, dataDir } = context;
    this.#git = git;
    this.#root = root;
    this.#ownFolder = displayPath(root, resolvePath(root, dataDir));
    this.#user = new UserRepository(context);
    this.#index = new FileIndex(git, root);
  }

  has(name: string): boolean {
    return this.#index.has(name) || this.#held.has(name);
  }

  /** The folders that hold or held the files of the snapshot and of `scan`. */
  folders({ differences }: Scan): Set<string> {
    const folders = new Set(this.#index.folders);
    for (const { name } of differences) addFolders(folders, name);
    return folders;
  }

  /** The files of `scan` and of the snapshot that have such a mode. */
  filesWith(isWanted: (mode: number) => boolean, { differences }: Scan): string[] {
    const changed = differences.flatMap(({ name, stats }) => (stats && isWanted(stats.mode) ? name : []));
    return [...new Set([...changed, ...this.#index.namesWith(isWanted)])].map((name) => join(this.#root, name));
  }

  /**
   * What has changed since `absorb`. With `continues`, there must be an earlier state to compare with.
   * Files are left out until the rest take no more than `maxBytes`.
   */
  async scan(continues: boolean, maxBytes: number): Promise<Scan> {
    if (!this.#git.hasIndex) {
      this.#last = undefined;
      this.#held.clear();
      await this.#index.open(this.#user);
    }
    if (continues && !this.#last) throw new Error('the snapshots were cleared meanwhile');
    const startedAt = Date.now();
    const earlier = this.#last?.leftOut ?? (new Map() as LeftOut);
    const leftOut: LeftOut = new Map();
    const listed = await this.#list(earlier, leftOut);

    const differences: Difference[] = [];
    for (const difference of listed.values()) {
      const { name, stats } = difference;
      const before = earlier.get(name);
      const isSame = stats && before?.signature === signatureOf(stats) && maxBytes === this.#last?.maxBytes;
      if (isSame) leftOut.set(name, before);
      else differences.push({ ...difference, held: this.#held.get(name), wasLeftOut: before?.reason });
    }
    const limit = sizeLimit(
      differences.map(({ stats }) => stats?.size ?? 0),
      maxBytes,
    );
    await forEachPaced(differences, (difference) => {
      const { name, stats } = difference;
      const reason = (difference.isLeftOut = stats && this.#whyLeftOut(name, stats, limit));
      if (reason) leftOut.set(name, { reason, signature: signatureOf(stats) });
    });
    for (const [name, { reason, isFolder }] of new Map([...earlier, ...leftOut])) {
      if (!listed.has(name) && (isFolder || !this.#stat(name))) differences.push({ name, wasLeftOut: reason });
    }
    return { differences, leftOut, maxBytes, startedAt };
  }

  async absorb({ differences, leftOut, maxBytes, startedAt }: Scan): Promise<void> {
    const known = differences.filter((one) => one.old || one.held || isKept(one));
    let files = differences.filter(isKept);
    const bytes = bytesOf(files);
    const settled = files.filter(({ stats }) => stats.ctimeMs < startedAt - SETTLING_MS);
    const isFew = known.length <= MAX_HELD_FILES && bytes <= MAX_SETTLING_BYTES && bytesOf(settled) <= MAX_HELD_BYTES;
    this.#held = new Map();
    this.#last = { leftOut, maxBytes };
    if (isFew && !known.some(({ isLeftOut }) => isLeftOut)) return this.#hold(known, leftOut);

    await this.#index.remove(known.flatMap(({ name, old }) => (old ? name : [])));
    this.addedBytes += bytes;
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#index.add(files, startedAt);
      } catch (error) {
        // Git dies if a file shrinks while it reads it, as when a watcher writes a bundle. Such files are read here.
        const moving = new Set(files.filter(({ name, stats }) => signatureOf(this.#stat(name)) !== signatureOf(stats)));
        if (moving.size === 0 || attempt === MAX_ATTEMPTS || error instanceof OverBudget) throw error;
        await this.#hold([...moving], leftOut);
        files = files.filter((file) => !moving.has(file));
      }
    }
  }

  /** Every file that may differ from the last look, or that it left out. Folders that are too large go to `leftOut`. */
  async #list(earlier: LeftOut, leftOut: LeftOut): Promise<Map<string, Difference>> {
    const index = this.#index;
    const [changed, others, rules] = await Promise.all([index.changed(), index.others(), this.#user.ignoreRules()]);
    const listed = new Map<string, Difference>();
    const fileIn = (stats?: Stats) => (stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined);
    await forEachPaced(changed, ([name, { isGone, ...old }]) => {
      const stats = this.#stat(name);
      listed.set(name, { name, old, stats: isGone ? undefined : fileIn(stats) });
      // Git does not list a folder that has taken the place of a file.
      if (stats?.isDirectory() && !isDiverted(join(this.#root, name))) others.push(name);
    });

    const known = (name: string) => {
      const before = earlier.get(name);
      return before && before.signature === signatureOf(this.#stat(name)) ? before.reason : undefined;
    };
    const added = new Set<string>();
    for (const found of await new NewFiles(this.#root, this.#ownFolder, rules, known).find([...new Set(others)])) {
      if (!found.stats) {
        leftOut.set(found.name, {
          reason: found.reason,
          signature: signatureOf(this.#stat(found.name)),
          isFolder: true,
        });
      } else if (!listed.has(found.name)) {
        listed.set(found.name, found);
        added.add(found.name.toLowerCase());
      }
    }

    // Git does not list a held file that is again as the index has it, or is gone again. On a disk that ignores case,
    // it also takes a file for present after only the case of its name has changed.
    const isRenamed = (name: string) => added.has(name.toLowerCase()) && !isSpelledSo(join(this.#root, name));
    const renamed = new Set(added.size > 0 ? [...index.names(), ...this.#held.keys()].filter(isRenamed) : []);
    const unlisted = [...renamed, ...this.#held.keys()].filter((name) => !listed.has(name));
    const blobs = await index.blobsOf(new Set(unlisted.filter((name) => index.has(name))));
    for (const name of unlisted) {
      const path = join(this.#root, name);
      const stats = isDiverted(path) || !isSpelledSo(path) ? undefined : fileIn(this.#stat(name));
      listed.set(name, { name, old: blobs.get(name), stats });
    }
    for (const name of renamed) listed.get(name)!.stats = undefined;
    return listed;
  }

  #whyLeftOut(name: string, stats: Stats, limit: number): string | undefined {
    if (stats.isSymbolicLink()) return undefined;
    if (stats.size > MAX_SNAPSHOT_FILE_BYTES) return `it is larger than ${formatBytes(MAX_SNAPSHOT_FILE_BYTES)}`;
    if (stats.size > limit) return "the project's largest files do not fit under the disk cap in Settings";
    return probe(() => accessSync(join(this.#root, name), constants.R_OK) ?? true) ? undefined : UNREADABLE;
  }

  async #hold(differences: Difference[], leftOut: LeftOut): Promise<void> {
    await mapInGroups(differences, async ({ name, old, stats }) => {
      try {
        const content = stats && (await readContent(join(this.#root, name)));
        if (content || old) this.#held.set(name, { content });
      } catch (error) {
        logFailure('Reading a changed file for a snapshot')(error);
        leftOut.set(name, { reason: UNREADABLE, signature: 'unknown' });
      }
    });
  }

  #stat(name: string): Stats | undefined {
    return entryAt(join(this.#root, name));
  }
}
