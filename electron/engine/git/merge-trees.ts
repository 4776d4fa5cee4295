// Git's own three-way merge, which touches no file and no index.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isBinary } from '../../base/text.ts';
import { entryOf, fieldsOf, inScratchFolder, type TreeEntry, type Trees } from './trees.ts';

export type MergeSide = 'ours' | 'theirs';

/** What each side has at a path that git could not merge. A side is absent where it has no file. */
export interface MergeConflict extends Partial<Record<MergeSide | 'base', TreeEntry>> {
  path: string;
  /** Where the merged tree has it: a file whose name a folder has taken gets another. */
  mergedPath: string;
}

const STAGES = { 1: 'base', 2: 'ours', 3: 'theirs' } as const;

/** `base` is a commit, and the sides are trees. */
export async function mergeTrees(
  git: Trees,
  base: string,
  sides: Record<MergeSide, string>,
): Promise<{ tree: string; conflicts: MergeConflict[] }> {
  const commits = await Promise.all([git.commit(sides.ours, base), git.commit(sides.theirs, base)]);
  const { stdout, stderr } = await git.attempt(['merge-tree', '--write-tree', '--no-messages', '-z', ...commits]);
  // A conflict and a failure have the same exit status.
  const [tree, ...entries] = fieldsOf(stdout);
  if (!tree) throw new Error(`git could not merge: ${stderr.trim()}`);
  const conflicts = new Map<string, MergeConflict>();
  for (const entry of entries) {
    const [, mode, id, stage, mergedPath] = /^(\d+) (\w+) ([123])\t(.+)$/s.exec(entry) ?? [];
    if (!mergedPath) continue;
    const path = mergedPath.replace(new RegExp(`~(${commits.join('|')})$`), '');
    const known = conflicts.get(path) ?? { path, mergedPath };
    conflicts.set(path, {
      ...known,
      ...(mergedPath !== path && { mergedPath }),
      [STAGES[Number(stage) as keyof typeof STAGES]]: entryOf(mode, id),
    });
  }
  return { tree, conflicts: [...conflicts.values()] };
}

const isPlainFile = (entry?: TreeEntry): entry is TreeEntry => entry?.mode.startsWith('100') ?? false;

export const blobOf = async (git: Trees, entry?: TreeEntry): Promise<Buffer | undefined> =>
  entry && git.bytes(['cat-file', 'blob', entry.id]);

/** Nothing unless both sides are text. `options` are those of `git merge-file`. */
async function mergeLines(git: Trees, conflict: MergeConflict, options: string[]): Promise<TreeEntry | undefined> {
  const { ours, base, theirs } = conflict;
  if (!isPlainFile(ours) || !isPlainFile(theirs)) return undefined;
  const blobs = await Promise.all([ours, base, theirs].map(async (entry) => (await blobOf(git, entry)) ?? Buffer.of()));
  // Git takes UTF-16 for binary, and the lines of two Git LFS pointers make no third.
  const isWhole = (bytes: Buffer) => isBinary(bytes) || bytes.includes(0) || bytes.includes('git-lfs.github.com/spec/');
  if (blobs.some(isWhole)) return undefined;
  return inScratchFolder(async (scratch) => {
    const files = blobs.map((_, at) => join(scratch, String(at)));
    await Promise.all(files.map((file, at) => writeFile(file, blobs[at]!)));
    const { status, stdout, stderr } = await git.attempt(['merge-file', '--stdout', ...options, ...files]);
    if (status > 127) throw new Error(`git could not merge ${conflict.path}: ${stderr.trim()}`);
    const mode = ours.mode === base?.mode ? theirs.mode : ours.mode;
    return { mode, id: await git.text(['hash-object', '-w', '--stdin'], stdout) };
  });
}

/** One side wins the lines that both changed. What the other did elsewhere in the file stays. */
export const resolveFor = async (
  git: Trees,
  conflict: MergeConflict,
  side: MergeSide,
): Promise<TreeEntry | undefined> => (await mergeLines(git, conflict, [`--${side}`])) ?? conflict[side];

/** Both sides between conflict markers. Nothing where the conflict is not one of lines. */
export const withMarkers = (
  git: Trees,
  conflict: MergeConflict,
  labels: Record<MergeSide, string>,
): Promise<TreeEntry | undefined> =>
  mergeLines(git, conflict, ['-L', labels.ours, '-L', 'before', '-L', labels.theirs]);
