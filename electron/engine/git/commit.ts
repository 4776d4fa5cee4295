// Commits chosen files and hunks through an index of its own, so that nothing else which is staged goes with them.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChosenFile } from '#shared/api/git.ts';
import { messageOf } from '#shared/text.ts';
import { reviseBytes } from '../files/review-text.ts';
import { asUser } from './as-user.ts';
import { asFields, fieldsOf, inScratchFolder, type TreeChange, type TreeEntry } from './trees.ts';
import { type Git, lineOf, withEnv, type WorkTree } from './work-tree.ts';
import { checkRevisions, committedFile } from './working-changes.ts';

interface CommitRequest {
  files: ChosenFile[];
  message: string;
  signal: AbortSignal;
  onOutput: (text: string) => void;
}

async function stagedEntry(git: Git, name: string): Promise<TreeEntry | undefined> {
  const [entry] = fieldsOf(await git(['ls-files', '--stage', '-z', '--', `:(literal)${name}`]));
  const [mode, id] = entry?.split(' ') ?? [];
  return mode && id ? { mode, id } : undefined;
}

/** Leaves `git`'s index as `head` with these files. */
export async function stageOnly(tree: WorkTree, git: Git, head: string, files: ChosenFile[]): Promise<void> {
  await git(['read-tree', '--reset', '-i', head]);
  const update = (paths: string[], ...options: string[]) =>
    git(['update-index', ...options, '-z', '--stdin'], { input: asFields(paths.map((path) => tree.gitPath(path))) });
  await update(
    files.flatMap(({ path, from, status }) => (status === 'deleted' ? path : (from ?? []))),
    '--force-remove',
  );
  await update(
    files.flatMap(({ path, status }) => (status === 'deleted' ? [] : path)),
    '--add',
    '--replace',
  );
  for (const { path, from = path, text } of files) {
    if (text === undefined) continue;
    const name = tree.gitPath(path);
    const before = (await committedFile(tree, head, from))?.bytes;
    const input = reviseBytes({ before, after: await readFile(join(tree.host.root, path)) }, text);
    const id = lineOf(await git(['hash-object', '-w', `--path=${name}`, '--stdin'], { input }));
    await git(['update-index', '--cacheinfo', `${(await stagedEntry(git, name))?.mode},${id},${name}`]);
  }
}

/** The committed file, with the other hunks that the user had staged in it. */
async function withStagedHunks(tree: WorkTree, { path, from, to }: TreeChange): Promise<TreeEntry | undefined> {
  const staged = await stagedEntry(tree.git, path);
  if (!staged || !from || !to || staged.id === from.id) return to;
  return inScratchFolder(async (scratch) => {
    const sides = await Promise.all(
      [to, from, staged].map(async ({ id }, at) => {
        const file = join(scratch, String(at));
        await writeFile(file, await tree.git(['cat-file', 'blob', id]));
        return file;
      }),
    );
    const { status, stdout: input } = await tree.trees.attempt(['merge-file', '--stdout', '--ours', ...sides]);
    // It cannot merge what it takes for binary, such as UTF-16.
    if (status !== 0) return staged;
    return { mode: to.mode, id: lineOf(await tree.git(['hash-object', '-w', '--stdin'], { input })) };
  });
}

/** Without this, the user's index would seem to take the commit back. */
async function updateIndex(tree: WorkTree, oldHead: string, files: ChosenFile[]): Promise<void> {
  const whole = new Set(files.filter(({ text }) => text === undefined).map(({ path }) => tree.gitPath(path)));
  const lines = [];
  for (const change of await tree.trees.changes(oldHead, 'HEAD')) {
    const entry = whole.has(change.path) ? change.to : await withStagedHunks(tree, change);
    if (entry) lines.push(`${entry.mode} ${entry.id}\t${change.path}`);
    else lines.unshift(`0 ${'0'.repeat(oldHead.length)}\t${change.path}`);
  }
  await tree.git(['update-index', '-z', '--index-info'], { input: asFields(lines) });
}

/** Gives the commit's short id. If a hook refuses it, the branch and the index stay as they were. */
export async function commit(tree: WorkTree, { files, message, signal, onOutput }: CommitRequest): Promise<string> {
  if (tree.unfinished)
    throw new Error(`A ${tree.unfinished} is under way, and has to be committed whole. Finish it in the terminal.`);
  const head = await tree.head();
  await checkRevisions(tree, head, files);
  await inScratchFolder(async (scratch) => {
    const env = { GIT_INDEX_FILE: await tree.trees.copyIndex(scratch) };
    await stageOnly(tree, withEnv(asUser(tree, signal), env), head, files);
    // The new index would take back a commit that was made meanwhile.
    if ((await tree.head()) !== head) throw new Error('The branch has just moved. Look at the changes again first.');
    try {
      await asUser(tree, signal, onOutput)(['commit', '--file=-', '--cleanup=whitespace'], { env, input: message });
    } catch (cause) {
      // It may have been stopped in a hook that runs after the commit.
      if (signal.aborted && (await tree.head()) !== head) return;
      throw new Error(`${signal.aborted ? 'Stopped' : 'Git or a hook refused'}, so nothing was committed.`, { cause });
    }
  });
  await updateIndex(tree, head, files).catch((cause: unknown) => {
    throw new Error(`The commit was made, but the index still has the files as before it: ${messageOf(cause)}`, {
      cause,
    });
  });
  return lineOf(await tree.git(['rev-parse', '--short', 'HEAD']));
}
