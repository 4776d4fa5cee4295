import { join } from 'node:path';
import type { ChosenFile } from '#shared/api/git.ts';
import { ellipsize } from '#shared/text.ts';
import INSTRUCTIONS from '../../../resources/prompts/commit-message.md?raw';
import { withTimeout } from '../../base/timeout.ts';
import { stageOnly } from '../git/commit.ts';
import type { WorkTree } from '../git/work-tree.ts';
import type { Project } from './project.ts';

const MAX_FILES = 100;
const PATCH_LENGTH = 24_000;
const EXAMPLES = 12;
const EXAMPLE_LENGTH = 500;
const TIME_LIMIT_MS = 120_000;

async function patchOf(tree: WorkTree, files: ChosenFile[]): Promise<string> {
  if (files.length === 0) return '';
  const head = await tree.head();
  const patch = await tree.rehearse(async (git) => {
    await stageOnly(tree, git, head, files);
    return git(['diff', '--cached', '--no-color', '--find-renames', head, '--']);
  });
  return patch.toString();
}

/** Asks the chat's model, which sees no more of the files than its own tools would show it. */
export async function draftMessage(
  project: Project,
  tree: WorkTree,
  files: ChosenFile[],
  chatId = '',
): Promise<string> {
  const { root, gate, services } = project.workspace(tree.host.root);
  const title = chatId && project.chats.summary(chatId).title;
  const choice = chatId ? project.chats.get(chatId).model : undefined;
  await Promise.all([gate.findSecrets(), services.masks.startTurn()]);
  const paths = [root, ...files.map(({ path }) => join(root, path))];
  await services.masks.prepareFor(paths.map((path) => ({ kind: 'read', path, reveals: 'content' })));
  const reveals = (use: 'names' | 'content') => (file: ChosenFile) =>
    [file.path, file.from ?? file.path].every((path) =>
      gate.mayReveal('view', join(root, path), use, { chatId, mode: 'ask' }),
    );
  const named = files.filter(reveals('names')).slice(0, MAX_FILES);
  const [patch, log] = await Promise.all([
    patchOf(tree, named.filter(reveals('content'))),
    tree.trees.attempt(['log', `-${EXAMPLES}`, '--no-merges', '-z', '--format=%B']),
  ]);
  // Masked before it is cut, or half of a secret would pass. Each file gets a share, so a lock file crowds out no other.
  const parts = services.masks.mask(chatId, patch).split(/^(?=diff --git )/m);
  const examples = log.stdout.toString().split('\0').filter(Boolean);
  const sections = {
    recent_messages: examples.map((each) => ellipsize(each.trim(), EXAMPLE_LENGTH)).join('\n---\n'),
    task: title,
    files: named.map(({ path }) => path).join('\n'),
    diff: parts.map((part) => ellipsize(part, Math.floor(PATCH_LENGTH / parts.length))).join('\n'),
  };
  const text = Object.entries(sections)
    .map(([name, body]) => `<${name}>\n${body}\n</${name}>`)
    .join('\n');
  const messages = [{ role: 'user' as const, text: services.masks.mask(chatId, text).toWellFormed(), images: [] }];
  const model = await project.models.resolve(choice && { ...choice, effort: undefined });
  const reply = await withTimeout(
    ({ signal }) => model.stream({ system: INSTRUCTIONS, tools: [], messages }, () => {}, signal),
    { ms: TIME_LIMIT_MS },
  );
  const message = reply.text.trim().replace(/^```\w*\n(.*)\n```$/s, '$1');
  if (!message || reply.finish === 'refusal') throw new Error('The model wrote no message.');
  return message;
}
