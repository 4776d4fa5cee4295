// What edit, multiedit and write share.
import { z } from 'zod';
import { countOf, messageOf } from '#shared/text.ts';
import { displayPath, isInside, resolvePath } from '../../base/paths.ts';
import { contentHash, isBinary } from '../../base/text.ts';
import type { CallContext, PreparedCall } from '../agent/tool.ts';
import { readIfExists, statIfExists } from '../files/read.ts';
import { type Edit, splice } from '../files/splice.ts';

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
 * A file that the model has not viewed is not read, since the gate has yet to judge the call.
 */
export function prepareWrite(
  filePath: string,
  { root, seen, drafts }: CallContext,
  creates: boolean,
  propose: (current: Uint8Array | undefined, name: string) => Proposal,
): PreparedCall {
  if (filePath.endsWith('/')) throw new Error(`${filePath} names a folder. Writing a file makes its folders.`);
  const path = resolvePath(root, filePath);
  const title = displayPath(root, path);
  let before = drafts.get(path)?.after;

  if (!before && seen.has(path)) {
    before = readIfExists(path);
    if (!before && !creates) throw new Error(`${title} no longer exists.`);
    if (before && contentHash(before) !== seen.get(path)) {
      throw new Error(`${title} has changed since you last saw it. View it again, then redo the change.`);
    }
  } else if (!before && !creates) {
    throw new Error(`View ${title} before editing it. To create a file, use write.`);
  }
  // Outside the project, where even a file's name is the gate's to reveal, the write itself finds this out.
  const isUnviewed = !before && isInside(root, path) && statIfExists(path);

  const { after, content } = propose(before, title);
  if (before && Buffer.compare(before, after) === 0) throw new Error(`${title} holds exactly that already.`);
  return {
    title,
    effects: [{ kind: 'write', path, named: filePath, before, after }],
    obstacle: isUnviewed ? `${title} exists already. View it before changing it.` : undefined,
    run: () => Promise.resolve({ content, metadata: {} }),
  };
}

function applyEdit(bytes: Uint8Array | undefined, edit: Edit) {
  if (bytes && edit.old_string !== '') return splice(bytes, edit);
  if (bytes?.length) throw new Error('old_string is empty, but the file is not. Use write to replace all of it.');
  return { bytes: Buffer.from(edit.new_string), replacements: 1, loose: false };
}

/** All of the edits, in order, or none. An empty `old_string` in the first creates the file. */
export const prepareEdits = (filePath: string, edits: Edit[], context: CallContext): PreparedCall =>
  prepareWrite(filePath, context, edits[0]?.old_string === '', (current, name) => {
    if (current && isBinary(current)) throw new Error(`${name} is a binary file, and cannot be edited as text.`);
    let after = current;
    let replacements = 0;
    let loose = false;
    for (const [at, edit] of edits.entries()) {
      try {
        const spliced = applyEdit(after, edit);
        after = spliced.bytes;
        replacements += spliced.replacements;
        loose ||= spliced.loose;
      } catch (error) {
        const which = edits.length > 1 ? `Edit ${at + 1} of ${edits.length} failed, so none was applied. ` : '';
        throw new Error(`${name} is unchanged. ${which}${messageOf(error)}`, { cause: error });
      }
    }
    const done = current ? `Edited ${name}: ${countOf(replacements, 'replacement')}.` : `Created ${name}.`;
    const note = loose ? " old_string differed in indentation or trailing space; the file's own was kept." : '';
    return { after: after!, content: done + note };
  });
