// What edit, multiedit and write share.
import { z } from 'zod';
import { type LineRange, toLf } from '#shared/line-diff.ts';
import { countOf, messageOf } from '#shared/text.ts';
import { pacer } from '../../base/pace.ts';
import { displayPath, isInside } from '../../base/paths.ts';
import { contentHash, decodeText, isBinary } from '../../base/text.ts';
import { UNKNOWN_END } from '../agent/known-files.ts';
import type { CallContext, PreparedCall } from '../agent/tool.ts';
import { resolveLookAlike } from '../files/look-alikes.ts';
import { cellsOf, inNotebookForm, isNotebook } from '../files/notebook.ts';
import { readIfExists, statIfExists } from '../files/read.ts';
import { type Edit, EditedText } from '../files/splice.ts';
import { checkForSlips } from './slips.ts';
import { unviewedError } from './unviewed.ts';

export const editSchema = z.object({
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

interface Proposal {
  after: Uint8Array;
  /** For the model, once it is written. */
  content: string;
}

/**
 * Prepares the write of what `propose` makes of a file as the model knows it: nothing, if it is new.
 * `oldTexts` are what edits look for. With none, all of the file is replaced, or it is created.
 */
export async function prepareWrite(
  filePath: string,
  context: CallContext,
  oldTexts: string[],
  propose: (current: Uint8Array | undefined, name: string) => Proposal | Promise<Proposal>,
): Promise<PreparedCall> {
  if (filePath.endsWith('/')) throw new Error(`${filePath} names a folder. Writing a file makes its folders.`);
  const { root, seen, unseen, drafts } = context;
  const path = resolveLookAlike(root, filePath);
  const title = displayPath(root, path);
  const isEdit = oldTexts.length > 0;
  let before = drafts.get(path)?.after;

  if (!before && seen.has(path)) {
    before = readIfExists(path);
    if (!before && isEdit) throw new Error(`${title} no longer exists.`);
    if (before && contentHash(before) !== seen.get(path)) {
      throw unviewedError(
        path,
        context,
        `${title} has changed since you last saw it.`,
        'View it again, then redo the change.',
        oldTexts,
      );
    }
  } else if (!before && isEdit) {
    if (context.mayQuote(path) && !statIfExists(path))
      throw new Error(`${title} does not exist. Find the file with glob, or create it with write.`);
    throw unviewedError(
      path,
      context,
      `You have not viewed ${title}.`,
      'View it before editing it. To create a file, use write.',
      oldTexts,
    );
  }

  const { after, content } = await propose(before, title);
  if (before && Buffer.compare(before, after) === 0) throw new Error(`${title} holds exactly that already.`);
  let obstacle: Error | undefined;
  // Outside the project, where even a file's name is the gate's to reveal, the write itself finds this out.
  if (!before && isInside(root, path) && statIfExists(path)) {
    obstacle = unviewedError(path, context, `${title} exists already.`, 'View it before changing it.');
  } else if (before && !isEdit) obstacle = unseenLinesError(title, unseen.get(path));
  return {
    title,
    effects: [{ kind: 'write', path, named: filePath, before, after }],
    obstacle,
    run: () => Promise.resolve({ content, metadata: {} }),
  };
}

function unseenLinesError(name: string, [first]: LineRange[] = []): Error | undefined {
  if (!first) return undefined;
  if (isNotebook(name))
    return new Error(`${name} is unchanged: view shows only a part of a notebook. Use edit, or delete it first.`);
  const which =
    first.end === UNKNOWN_END ? '' : `, such as lines ${Math.floor(first.start) + 1} to ${Math.ceil(first.end)}`;
  return new Error(
    `${name} is unchanged: the write would replace text that you have not been shown${which}. Use edit, or view all of it first.`,
  );
}

function applyEdit(name: string, text: EditedText, edit: Edit) {
  if (edit.old_string === '')
    throw new Error('old_string is empty, but the file is not. Use write to replace all of it.');
  if (!isNotebook(name)) return text.apply(edit);
  // The model may quote a cell as it was shown, or the file's own JSON.
  const json = toLf(decodeText(text.bytes));
  const ofCell = inNotebookForm(json, edit);
  const spliced = text.apply(json.includes(ofCell.old_string) ? ofCell : edit);
  if (cellsOf(json) && !cellsOf(decodeText(text.bytes))) throw new Error('The edit would leave no valid notebook.');
  return spliced;
}

/** All of the edits, in order, or none. An empty `old_string` in the first creates the file. */
export const prepareEdits = (filePath: string, edits: Edit[], context: CallContext): Promise<PreparedCall> =>
  prepareWrite(
    filePath,
    context,
    edits[0]?.old_string ? edits.map((edit) => edit.old_string) : [],
    async (current, name) => {
      if (current && isBinary(current)) throw new Error(`${name} is a binary file, and cannot be edited as text.`);
      let text = new EditedText(current ?? Buffer.of());
      let replacements = 0;
      let loose = false;
      const pace = pacer();
      for (const [at, edit] of edits.entries()) {
        await pace();
        context.signal.throwIfAborted();
        try {
          checkForSlips(name, edit.old_string, edit.new_string);
          const fills = edit.old_string === '' && text.isEmpty;
          if (fills) text = new EditedText(Buffer.from(edit.new_string));
          const spliced = fills ? { replacements: 1, loose: false } : applyEdit(name, text, edit);
          replacements += spliced.replacements;
          loose ||= spliced.loose;
        } catch (error) {
          const which = edits.length > 1 ? `Edit ${at + 1} of ${edits.length} failed, so none was applied. ` : '';
          throw new Error(`${name} is unchanged. ${which}${messageOf(error)}`, { cause: error });
        }
      }
      const done = current ? `Edited ${name}: ${countOf(replacements, 'replacement')}.` : `Created ${name}.`;
      const note = loose ? " old_string differed in indentation or trailing space; the file's own was kept." : '';
      return { after: text.bytes, content: done + note };
    },
  );
