import { join } from 'node:path';
import type { FileChangeSummary } from '#shared/changes.ts';
import { formatBytes } from '#shared/text.ts';
import { isAbsent } from '../files/read.ts';
import { countLines, statusOf } from '../files/review-text.ts';
import { causeOf } from '../files/write.ts';
import type { Entry } from '../store/journal.ts';
import type { Images } from './images.ts';
import { mapInGroups } from './in-groups.ts';
import type { Difference } from './mirror.ts';
import type { PrivateGit } from './private-git.ts';
import { type Content, contentOf, readEntry, sameVersion } from './versions.ts';

/** Git hands over this much at a time. */
const BATCH_BYTES = 32 * 2 ** 20;
const BATCH_FILES = 5000;
/** So few files fit in memory whatever their sizes, so git need not be asked for those. */
const FEW_FILES = 4;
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

const blobIds = (differences: Difference[]) => differences.flatMap(({ old, held }) => (old && !held ? old.id : []));

/** A watcher's temporary file can be gone between the scan and the reading. */
function unlessAbsent(error: unknown): undefined {
  if (!isAbsent(error)) throw error;
}

/** Files that existed come first, and then the smallest, so that a limit costs as little as it can. */
async function inBatches(git: PrivateGit, differences: Difference[]): Promise<Difference[][]> {
  const ids = blobIds(differences);
  const sizes = ids.length > FEW_FILES ? await git.sizes(ids) : [];
  const sizeById = new Map(sizes.map((size, at) => [ids[at], size || 0]));
  const sizeOf = ({ old, stats }: Difference) => (sizeById.get(old?.id) ?? 0) + (stats?.size ?? 0);
  const isNew = ({ old, held }: Difference) => Number(!old && !held);
  const batches: Difference[][] = [];
  let bytes = Infinity;
  for (const difference of differences.toSorted((a, b) => isNew(a) - isNew(b) || sizeOf(a) - sizeOf(b))) {
    if (bytes > BATCH_BYTES || batches.at(-1)!.length === BATCH_FILES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)!.push(difference);
    bytes += sizeOf(difference);
  }
  return batches;
}

/** Saves both sides of what has changed since `startedAt`, up to `maxBytes`. A file that it cannot save is a gap. */
export async function capture(
  { root, git, images, maxBytes }: { root: string; git: PrivateGit; images: Images; maxBytes: number },
  differences: Difference[],
  startedAt: number,
): Promise<Captured> {
  const { changes, gaps }: Captured = { changes: [], gaps: [] };
  const savable = differences.filter(({ name, old, held, wasLeftOut, isLeftOut }) => {
    // A file that has outgrown the snapshot can still be taken back this once.
    const reason = wasLeftOut ?? (old || held ? undefined : isLeftOut);
    if (reason) gaps.push({ path: join(root, name), reason });
    return !reason;
  });
  let bytes = 0;
  /** Many files can be alike, and each content is saved once. */
  const saving = new Map<string, Promise<void>>();
  const save = (content?: Content) => {
    if (content && !saving.has(content.hash)) {
      if (bytes + content.bytes.length > maxBytes) {
        throw new Error(`the command changed more than ${formatBytes(maxBytes)} of files`);
      }
      bytes += content.bytes.length;
      saving.set(content.hash, images.save(content));
    }
    return content && saving.get(content.hash);
  };

  const compare = async ({ name, old, held, stats }: Difference, blobs: Map<string, Buffer>) => {
    const path = join(root, name);
    const blob = old && blobs.get(old.id);
    if (old && !held && !blob) throw new Error('the snapshot has lost it');
    const before = held ? held.content : old && contentOf(blob!, old.mode);
    const after = stats && (await readEntry(path, stats).catch(unlessAbsent));
    if (sameVersion(before, after)) return;
    await save(before);
    await save(after);
    const counted = changes.length < MAX_COUNTED_FILES ? { before: before?.bytes, after: after?.bytes } : {};
    changes.push({
      path,
      before: withoutBytes(before),
      after: withoutBytes(after),
      summary: { path: name, status: statusOf(before, after), ...countLines(counted) },
      isOlder: !before && stats !== undefined && stats.birthtimeMs > 0 && stats.birthtimeMs < startedAt,
    });
  };
  for (const batch of await inBatches(git, savable)) {
    const blobs = await git.blobs(blobIds(batch));
    await mapInGroups(batch, (difference) =>
      compare(difference, blobs).catch((error: unknown) => {
        gaps.push({ path: join(root, difference.name), reason: causeOf(error) });
      }),
    );
  }
  const byPath = (a: { path: string }, b: { path: string }) => (a.path < b.path ? -1 : 1);
  return { changes: changes.sort(byPath), gaps: gaps.sort(byPath) };
}
