import { chmodSync, existsSync, mkdirSync, utimesSync } from 'node:fs';
import { lstat, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { contentHash } from '../../base/text.ts';
import { replaceFile } from '../files/write.ts';
import type { Version } from '../store/journal.ts';
import type { Content } from './versions.ts';

/** A file this new may be waiting for its row in the journal, in another process. */
const GRACE_MS = 60_000;
const BLOCK_BYTES = 4096;

async function filesUnder(folder: string): Promise<{ path: string; bytes: number; usedAt: number }[]> {
  const files = [];
  for (const entry of (await readdir(folder, { recursive: true, withFileTypes: true }).catch(ignoreSystemError)) ??
    []) {
    const path = join(entry.parentPath, entry.name);
    const stats = entry.isFile() ? await lstat(path).catch(ignoreSystemError) : undefined;
    if (!stats) continue;
    // An object that the user's repository still has takes no space of its own.
    const isShared = stats.nlink > 1 && basename(dirname(entry.parentPath)) === 'objects';
    files.push({
      path,
      bytes: isShared ? 0 : Math.ceil(stats.size / BLOCK_BYTES) * BLOCK_BYTES,
      usedAt: stats.mtimeMs,
    });
  }
  return files;
}

export const sizeOf = async (folder: string): Promise<number> =>
  (await filesUnder(folder)).reduce((sum, file) => sum + file.bytes, 0);

/** The contents of files before and after each change, named by their hashes. Only the user can read them. */
export class Images {
  /** Since the last `trim`. */
  addedBytes = 0;
  readonly #folder: string;
  #isPrivate = false;

  constructor(folder: string) {
    this.#folder = folder;
  }

  has({ hash }: Version): boolean {
    return existsSync(join(this.#folder, hash));
  }

  /** `flush` is for the only copy of something that is about to be overwritten in place. */
  async save(content: Content | undefined, flush = false): Promise<void> {
    if (!content) return;
    const path = join(this.#folder, content.hash);
    if (!flush && this.has(content)) return utimesSync(path, new Date(), new Date());
    if (!this.#isPrivate) {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      // It may have been made open to others.
      chmodSync(this.#folder, 0o700);
      this.#isPrivate = true;
    }
    await replaceFile(path, content.bytes, { flush, mode: 0o600 });
    this.addedBytes += Math.max(content.bytes.length, BLOCK_BYTES);
  }

  async load(version: Version | undefined): Promise<Content | undefined> {
    if (!version) return undefined;
    const bytes = await readFile(join(this.#folder, version.hash)).catch(ignoreSystemError);
    if (!bytes || contentHash(bytes) !== version.hash) throw new Error('its saved copy is no longer kept');
    return { ...version, bytes };
  }

  /** Removes the least recently used until the rest fit. Those that are `precious` go last. */
  async trim(maxBytes: number, precious: Set<string>): Promise<void> {
    this.addedBytes = 0;
    let total = 0;
    const worth = ({ path }: { path: string }) => Number(precious.has(basename(path)));
    for (const file of (await filesUnder(this.#folder)).sort((a, b) => worth(b) - worth(a) || b.usedAt - a.usedAt)) {
      if ((total += file.bytes) > maxBytes) await rm(file.path, { force: true });
    }
  }

  async keepOnly(hashes: Set<string>): Promise<void> {
    for (const { path, usedAt } of await filesUnder(this.#folder)) {
      if (!hashes.has(basename(path)) && usedAt < Date.now() - GRACE_MS) await rm(path, { force: true });
    }
  }

  clear(): Promise<void> {
    this.#isPrivate = false;
    return rm(this.#folder, { recursive: true, force: true });
  }
}
