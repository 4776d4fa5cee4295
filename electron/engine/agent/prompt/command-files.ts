// Commands of the user's own: the Markdown files in Crush's and Claude Code's folders, and the skills.
import { dirname, join } from 'node:path';
import type { OwnCommand } from '#shared/own-commands.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import { userFolders } from '../../../base/locations.ts';
import { displayPath, isFolder, isInside, resolvePath } from '../../../base/paths.ts';
import { isOutside } from '../../../base/untrusted-launch.ts';
import { settingsFolders } from '../../config/lookup.ts';
import type { AgentServices } from '../services.ts';
import { crushParameters, fillClaude, fillCrush, usageOf } from './command-arguments.ts';
import { namesIn } from './context-files.ts';
import { readFrontMatter } from './front-matter.ts';
import { isGarbled, readInstructions } from './instruction-file.ts';

const MAX_DEPTH = 4;
/** Of files and folders under one folder of commands. */
const MAX_ENTRIES = 1000;
const MARKDOWN = /\.md$/i;
/** Claude Code runs these by itself. Here they are the model's calls, and so go through the gate. */
const INLINE_COMMAND = /(^|\s)!`[^`]+`|^```!/m;
const RUN_FIRST = 'First run each command above that is marked with "!", and take its output to stand in its place.';

export interface RunnableCommand extends OwnCommand {
  /** The message to send. */
  expand(typed: string): Promise<string> | string;
}

interface Source {
  name: string;
  file: string;
  form: 'crush' | 'claude' | 'skill';
}

function filesUnder(top: string, prefix: string, form: Source['form']): Source[] {
  const found: Source[] = [];
  let room = MAX_ENTRIES;
  const search = (folder: string, parents: string[]) => {
    for (const name of namesIn(folder)) {
      if (name.startsWith('.') || room-- <= 0) continue;
      const file = join(folder, name);
      const words = [...parents, name.replace(MARKDOWN, '')];
      if (MARKDOWN.test(name)) found.push({ name: prefix + words.join(':'), file, form });
      else if (parents.length < MAX_DEPTH && isFolder(file)) search(file, words);
    }
  };
  search(top, []);
  return found;
}

function readTemplate({ root, gate }: AgentServices, { file }: Source): string {
  const real = resolvePath(root, file);
  const isProjects = isInside(root, file) && !isOutside(root, root);
  if (isProjects && !(isInside(root, real) && MARKDOWN.test(real)))
    throw new Error('it is a link to something other than a Markdown file of the project');
  if (isProjects && !gate.mayReveal('view', real, 'content', { chatId: '', mode: 'ask' }))
    throw new Error('a rule keeps it from the model, or it holds secrets');
  const text = readInstructions(real);
  if (!text) throw new Error('it is empty');
  if (isGarbled(text)) throw new Error('it is not valid UTF-8. Save it as UTF-8');
  return text;
}

async function readCommand(
  services: AgentServices,
  source: Source,
): Promise<Omit<RunnableCommand, 'name'> | undefined> {
  const { file, form } = source;
  const { fields, body } = await readFrontMatter(readTemplate(services, source));
  if (fields.get('user-invocable') === 'false') return undefined;
  const description = ellipsize(fields.get('description') || body.split('\n', 1)[0]!.replace(/^#+\s*/, ''), 200);
  if (form === 'crush')
    return { file, description, hint: usageOf(crushParameters(body)), expand: (typed) => fillCrush(body, typed) };

  const folder = displayPath(services.root, dirname(file));
  const template = form === 'skill' ? body.replaceAll('${CLAUDE_SKILL_DIR}', () => folder) : body;
  const names = fields.get('arguments')?.match(/[A-Za-z_]\w*/g) ?? [];
  const notes = [form === 'skill' && `This skill's files are in ${folder}.`, INLINE_COMMAND.test(body) && RUN_FIRST];
  return {
    file,
    description,
    hint: fields.get('argument-hint') ?? names.join(' '),
    expand: (typed) => [fillClaude(template, typed, names), ...notes].filter(Boolean).join('\n\n'),
  };
}

/** Of two with one name, a skill wins over a command, and the project's over the user's. */
export async function findCommandFiles(services: AgentServices): Promise<RunnableCommand[]> {
  const { root, gate } = services;
  const env = await services.environment();
  const { home } = userFolders(env);
  const [{ skills }] = await Promise.all([services.skills.find(env), gate.findSecrets()]);
  const sources: Source[] = [
    ...skills.map(({ name, folder }) => ({ name, file: join(folder, 'SKILL.md'), form: 'skill' as const })),
    ...filesUnder(join(root, '.claude/commands'), '', 'claude'),
    ...filesUnder(join(root, '.crush/commands'), 'project:', 'crush'),
    ...filesUnder(join(home, '.claude/commands'), '', 'claude'),
    ...filesUnder(join(settingsFolders(env)[0], 'commands'), 'user:', 'crush'),
    ...filesUnder(join(home, '.crush/commands'), 'user:', 'crush'),
  ];
  const commands = new Map<string, RunnableCommand>();
  for (const source of sources) {
    const name = source.name.normalize().replace(/\s+/g, '-');
    if (commands.has(name)) continue;
    const command = await readCommand(services, source).catch((error: unknown) => {
      const problem = `${displayPath(root, source.file)} cannot be used: ${messageOf(error)}.`;
      return { file: source.file, description: problem, hint: '', expand: () => Promise.reject(new Error(problem)) };
    });
    if (command) commands.set(name, { name, ...command });
  }
  return [...commands.values()];
}
