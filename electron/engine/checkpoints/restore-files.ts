// Puts saved versions on disk. A file that is not as expected is kept, and whatever is replaced is saved first.
import { lstatSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { statIfExists } from '../files/read.ts';
import { causeOf } from '../files/write.ts';
import type { Move } from '../store/journal.ts';
import type { FileStep } from '../store/restore-store.ts';
import { carryOver } from './carry-over.ts';
import { mapInGroups } from './in-groups.ts';
import type { SnapshotStore } from './snapshot-store.ts';
import { type Content, isDiverted, readContent, removeContent, sameVersion, writeContent } from './versions.ts';

/** `needless`: it was so already. */
export type StepResult = 'restored' | 'needless' | 'kept' | { failure: string };

export const exists = (path: string): boolean => !isDiverted(path) && statIfExists(path, lstatSync) !== undefined;

const failure = (error: unknown): StepResult => ({ failure: causeOf(error) });

async function move({ from, to }: Move): Promise<StepResult> {
  if (!exists(from)) return exists(to) ? 'needless' : 'kept';
  if (isDiverted(to) || exists(to)) throw new Error('something else has taken its place');
  await mkdir(dirname(to), { recursive: true });
  await rename(from, to);
  return 'restored';
}

async function replace(store: SnapshotStore, path: string, current?: Content, wanted?: Content) {
  const { images, folderModes, access, root } = store;
  // The disk ignores case, and holds another file under this name in other letters.
  if (!current && exists(path) && !lstatSync(path).isDirectory())
    throw new Error('a file whose name differs only in case has taken its place');
  await images.save(current);
  if (!wanted) await access.note([path]);
  if (!sameVersion(current, await readContent(path))) throw new Error('it has just changed on disk');
  if (wanted) folderModes.makeFoldersFor(path);
  await (wanted ? writeContent(path, wanted, access.copyOf(path, wanted.mode)) : removeContent(root, path));
}

async function restore(store: SnapshotStore, { path, from, to }: FileStep, merges: boolean): Promise<StepResult> {
  const current = await readContent(path);
  if (sameVersion(current, to)) return 'needless';
  let wanted: Content | undefined | false = await store.images.load(to);
  if (!sameVersion(current, from)) wanted = merges && carryOver(await store.images.load(from), wanted, current);
  if (wanted === false) return 'kept';
  await replace(store, path, current, wanted);
  return 'restored';
}

/** With `merges`, a file that has changed in other lines gets the step's change all the same. `spared` files are kept. */
export async function restoreFiles(
  store: SnapshotStore,
  { files, moves }: { files: FileStep[]; moves: Move[] },
  { merges = false, spared = new Set<string>() } = {},
): Promise<Map<FileStep | Move, StepResult>> {
  const results = new Map<FileStep | Move, StepResult>();
  const run = async (step: FileStep) =>
    results.set(
      step,
      spared.has(step.path) && exists(step.path) ? 'kept' : await restore(store, step, merges).catch(failure),
    );
  for (const each of moves) results.set(each, await move(each).catch(failure));
  // Deletions go first, since a file may need the place of a folder, or of its own name in other letters.
  const { deletions = [], writes = [] } = Object.groupBy(files, ({ to }) => (to ? 'writes' : 'deletions'));
  await mapInGroups(deletions, run);
  await mapInGroups(writes, run);

  // A moved file that could not get its old name back stays under its new one.
  const isMissed = (step: FileStep) => results.get(step) === 'kept' || typeof results.get(step) === 'object';
  const homeless = new Set(writes.filter(isMissed).map(({ to }) => to?.hash));
  for (const step of deletions.filter((each) => results.get(each) === 'restored' && homeless.has(each.from?.hash))) {
    const putBack = await restore(store, { path: step.path, to: step.from }, false).catch(failure);
    if (putBack === 'restored') results.set(step, 'kept');
  }
  return results;
}
