import { join } from 'node:path';
import type { FileChangeSummary } from '#shared/changes.ts';
import { formatBytes } from '#shared/text.ts';
import { isAbsent } from '../files/read.ts';
import { countLines, statusOf } from '../files/review-text.ts';
import type { Entry } from '../store/journal.ts';
import type { Images } from './images.ts';
import { mapInGroups } from './in-groups.ts';
import type { Difference } from './mirror.ts';
import type { PrivateGit } from './private-git.ts';
import { type Content, contentOf, readEntry, sameVersion } from './versions.ts';

const MAX_COMMAND_BYTES = 512 * 2 ** 20;
const BATCH_FILES = 50;
/** Lines are counted for this many files of one change. */
export const MAX_COUNTED_FILES = 500;

export interface Captured {
  changes: (Pick<Entry, 'path' | 'before' | 'after'> & {
    summary: FileChangeSummary;
    /** A new name for a file that is older than the command: it was moved, or was left out until now. */
    isOlder: boolean;
  })[];
  gaps: { path: string; reason: string }[];
}

const withoutBytes = (content?: Content) => content && { hash: content.hash, mode: content.mode };

/** A watcher's temporary file can be gone between the scan and the reading. */
function unlessAbsent(error: unknown): undefined {
  if (!isAbsent(error)) throw error;
}

/** Saves both sides of what a command that started at `startedAt` has changed. */
export async function capture(
  { root, git, images }: { root: string; git: PrivateGit; images: Images },
  differences: Difference[],
  startedAt: number,
): Promise<Captured> {
  const gaps = differences.flatMap(({ name, skipped }) => (skipped ? { path: join(root, name), reason: skipped } : []));
  const saved = differences.filter(({ skipped }) => !skipped);
  const changes: Captured['changes'] = [];
  let bytes = 0;

  for (let start = 0; start < saved.length; start += BATCH_FILES) {
    const batch = saved.slice(start, start + BATCH_FILES);
    const blobs = await git.blobs(batch.flatMap(({ old, held }) => (old && !held ? old.id : [])));
    const befores = batch.map(({ old, held }) => (held ? held.content : old && contentOf(blobs.shift()!, old.mode)));
    const found = await mapInGroups([...batch.entries()], async ([at, { name, stats }]) => {
      const path = join(root, name);
      const before = befores[at];
      const after = stats && (await readEntry(path, stats).catch(unlessAbsent));
      if (sameVersion(before, after)) return [];
      bytes += (before?.bytes.length ?? 0) + (after?.bytes.length ?? 0);
      if (bytes > MAX_COMMAND_BYTES) throw new Error(`it changed more than ${formatBytes(MAX_COMMAND_BYTES)} of files`);
      await Promise.all([images.save(before), images.save(after)]);
      const counted = changes.length < MAX_COUNTED_FILES ? { before: before?.bytes, after: after?.bytes } : {};
      return {
        path,
        before: withoutBytes(before),
        after: withoutBytes(after),
        summary: { path: name, status: statusOf(before, after), ...countLines(counted) },
        isOlder: !before && stats !== undefined && stats.birthtimeMs > 0 && stats.birthtimeMs < startedAt,
      };
    });
    changes.push(...found.flat());
  }

  return { changes, gaps };
}
