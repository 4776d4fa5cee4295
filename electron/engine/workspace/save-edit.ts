import { existsSync } from 'node:fs';
import type { FileEdit, SaveOutcome } from '#shared/api/files.ts';
import { isBinary } from '../../base/text.ts';
import { pathInside, readContent, whyReadOnly } from '../files/browse.ts';
import { mergeText } from '../files/merge.ts';
import { readIfExists } from '../files/read.ts';
import { reviewText, reviseBytes } from '../files/review-text.ts';
import { writeChange } from '../files/write.ts';
import type { Workspace } from './workspace.ts';

/** The edit, made in the file as it is now. Nothing when that has changed in the same lines, or has come or gone. */
function textToSave({ base, text }: FileEdit, onDisk?: Buffer): string | undefined {
  if (!onDisk || base === undefined) return !onDisk && base === undefined ? text : undefined;
  if (isBinary(onDisk)) return undefined;
  const present = reviewText(onDisk);
  if (present === base) return text;
  const merged = mergeText(Buffer.from(base), Buffer.from(text), Buffer.from(present));
  return merged && reviewText(merged);
}

/** Saves what the user typed into a file. Like a save in any editor, it is no chat's change, and no rewind takes it back. */
export async function saveEdit({ root, checkpoints }: Workspace, edit: FileEdit): Promise<SaveOutcome> {
  if (!existsSync(root)) throw new Error(`${edit.path} was not saved: the project's folder is gone.`);
  const path = pathInside(root, edit.path);
  const refusal = whyReadOnly(root, path);
  if (refusal) throw new Error(`${edit.path} was not saved. ${refusal}`);
  const state = await checkpoints.asUsers(path, async () => {
    const before = readIfExists(path);
    const text = textToSave(edit, before);
    if (text === undefined) return 'conflict';
    await writeChange({ path, before, after: reviseBytes({ after: before }, text) }, () => Promise.resolve());
    return text === edit.text ? 'saved' : 'merged';
  });
  return { state, content: await readContent(root, path) };
}
