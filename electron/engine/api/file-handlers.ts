import { z } from 'zod';
import { fileEditSchema, type fileRequests } from '#shared/api/files.ts';
import { repositoryOf } from '../../base/git.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { listFolder, locate, pathInside, readContent } from '../files/browse.ts';
import { fileStates } from '../git/file-states.ts';
import { WorkTree } from '../git/work-tree.ts';
import { findDeclarations } from '../lsp/declarations.ts';
import type { Project } from '../project/project.ts';
import { Preference } from '../store/preferences.ts';
import { saveEdit } from '../workspace/save-edit.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ProjectHandlers } from './handler.ts';

/** Only a worktree that Lathe has made can be named, never just any folder. */
function workspaceAt(project: Project, root?: string): Workspace {
  if (root) project.worktrees.get(root);
  return project.workspace(root);
}

/** Outside the project, only the files that go to definition has led to can be read. */
const readablePath = ({ root, lsp }: Workspace, path: string) =>
  lsp.definingFiles.has(path) ? path : pathInside(root, path);

export const fileHandlers: ProjectHandlers<typeof fileRequests> = {
  async 'files.list'({ workspace, folders }, project) {
    const { root } = workspaceAt(project, workspace);
    const listings = await Promise.all(folders.map((folder) => listFolder(root, folder)));
    return listings.flatMap((entries, at) => (entries ? [[folders[at]!, entries]] : []));
  },
  async 'files.gitStates'({ workspace }, project) {
    const { git } = workspaceAt(project, workspace).services;
    const repository = await repositoryOf(git);
    return repository ? fileStates(new WorkTree(git, repository)) : [];
  },
  async 'files.read'({ workspace, path, known }, project) {
    const place = workspaceAt(project, workspace);
    const content = await readContent(place.root, readablePath(place, path));
    return content.version === known ? undefined : content;
  },
  async 'files.save'(edit, project) {
    const outcome = await saveEdit(workspaceAt(project, edit.workspace), edit);
    project.config.refresh();
    return outcome;
  },
  'files.unsaved'({ edits }, { context, root }) {
    const kept = new Preference(context.database, `unsavedFiles:${root}`, z.array(fileEditSchema));
    if (!edits) return kept.get();
    if (edits.length > 0) kept.set(edits);
    else kept.delete();
    return undefined;
  },
  'files.locate': ({ workspace, names }, project) => locate(workspaceAt(project, workspace).root, names),

  'files.diagnostics'({ workspace, path, text }, project) {
    const { root, lsp } = workspaceAt(project, workspace);
    return lsp.checkViewed(pathInside(root, path), text);
  },
  async 'files.definition'({ workspace, path, text, line, column }, project) {
    const place = workspaceAt(project, workspace);
    const found = await place.lsp.definitionAt({ path: readablePath(place, path), line, column }, text);
    return found && { ...found, path: displayPath(place.root, resolvePath(place.root, found.path)) };
  },
  'files.outline'({ workspace, path }, project) {
    const { root, lsp } = workspaceAt(project, workspace);
    return lsp.outline(pathInside(root, path));
  },
  'files.declarations': ({ workspace, start }, project) =>
    findDeclarations(workspaceAt(project, workspace).root, start),
};
