import { join } from 'node:path';
import type { ChosenFile } from '#shared/api/git.ts';
import { contentOf, readContent } from '../checkpoints/versions.ts';
import { reviseBytes } from '../files/review-text.ts';
import type { WorkTree } from '../git/work-tree.ts';
import { checkRevisions, committedFile, hasOwnFilter } from '../git/working-changes.ts';
import type { Project } from './project.ts';

/** Takes a file, or a hunk of it, back to a commit. It is an entry of the chat's history, and the index stays as it is. */
export function revertToCommit(
  project: Project,
  tree: WorkTree,
  { chatId, base, ...file }: ChosenFile & { chatId: string; base: string },
): Promise<number> {
  const { root, lock, checkpoints } = project.workspaceOf(chatId);
  const { path: name, from: oldName, text } = file;
  return lock.forRestore(async () => {
    const committed = await committedFile(tree, base, oldName ?? name);
    if (committed && (await hasOwnFilter(tree, oldName ?? name)))
      throw new Error(`Git stores ${name} through a filter, so revert it in the terminal.`);
    const path = join(tree.repository.top, tree.gitPath(name));
    const [before, now] = [
      committed && contentOf(committed.bytes, committed.mode),
      file.status === 'deleted' ? undefined : await readContent(path),
    ];
    await checkRevisions(tree, base, [file]);
    const part = now && text !== undefined && reviseBytes({ before: before?.bytes, after: now.bytes }, text);
    const files = part
      ? [{ path, from: now, to: contentOf(part, now.mode) }]
      : oldName
        ? [
            { path: join(root, oldName), to: before },
            { path, from: now },
          ]
        : [{ path, from: now, to: before }];
    const title = `Revert of ${part ? 'a hunk in ' : ''}${name}`;
    const { restoreId, failed } = await checkpoints.restores.perform({ chatId, kind: 'revert', title, files });
    if (!restoreId) throw new Error(`${name} was not reverted: ${failed[0]?.reason ?? 'it has just changed on disk'}.`);
    project.chats.get(chatId).tell(`The user reverted changes to ${name}. View it before you edit it again.`);
    return restoreId;
  });
}
