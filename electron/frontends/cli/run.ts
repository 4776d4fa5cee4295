import { statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Emit, Events } from '#shared/api/map.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import type { TurnOutcome } from '#shared/run-events.ts';
import { countOf, messageOf } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { inheritedEnvironment } from '../../base/environment.ts';
import { dataDirectory } from '../../base/locations.ts';
import { resolvePath } from '../../base/paths.ts';
import { decodeText } from '../../base/text.ts';
import { ProjectConfig } from '../../engine/config/project-config.ts';
import { Project } from '../../engine/project/project.ts';
import { idleRestrictions } from '../../engine/project/rule-warnings.ts';
import { openDatabase } from '../../engine/store/database.ts';
import { type RunOptions, UsageError } from './options.ts';
import { createTextPrinter, type Printer, printJson } from './printer.ts';
import { RunEvents } from './run-events.ts';

async function readPrompt({ prompt: given, readsInput }: RunOptions): Promise<string> {
  const tooLong = new UsageError(`The prompt is longer than ${countOf(PROMPT_LIMITS.characters, 'character')}.`);
  let bytes = 0;
  const bounded = (chunk: Buffer) => {
    if ((bytes += chunk.length) > PROMPT_LIMITS.characters * 3) throw tooLong;
    return chunk;
  };
  const input = readsInput ? decodeText(await buffer(process.stdin.map(bounded))) : '';
  const prompt = [given, input].filter(Boolean).join('\n\n');
  if (prompt.length > PROMPT_LIMITS.characters) throw tooLong;
  if (!prompt.trim()) throw new UsageError('The prompt is empty.');
  return prompt;
}

function createContext(folder: string, print: Printer): WorkspaceContext {
  const root = resolvePath(process.cwd(), folder);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${folder} is not a folder.`);
  const warn = (text: string) => print({ type: 'notice', level: 'warning', text });
  const runEvents = new RunEvents();
  const emit: Emit = (name, payload) => {
    if (name !== 'chat.events') return;
    for (const event of (payload as Events['chat.events']).events.flatMap((each) => runEvents.from(each) ?? []))
      print(event);
  };
  const dataDir = dataDirectory();
  return {
    root,
    projectRoot: root,
    capabilities: {},
    dataDir,
    database: openDatabase(dataDir, warn),
    environment: inheritedEnvironment,
    emit,
    warn,
  };
}

async function openConfig(context: WorkspaceContext, trust: boolean): Promise<ProjectConfig> {
  const config = await ProjectConfig.open(context, { trust });
  if (config.problems.length > 0) throw new UsageError(config.problems.map(({ message }) => message).join('\n'));
  for (const { message } of config.status.notes) context.warn(message);
  for (const { message } of config.untrusted)
    context.warn(`Left out until you trust the project (--trust): ${message}`);
  return config;
}

/** Checks the model first, so that a run that cannot start leaves no empty chat behind. */
async function chooseChat({ chats, models }: Project, { continues, chatId, model }: RunOptions): Promise<string> {
  const id = continues ? chats.list().find(({ branchOf }) => !branchOf)?.id : chatId;
  if (continues && !id) throw new Error('This project has no chat to continue.');
  const stored = id === undefined ? undefined : chats.get(id).state.settings;
  await models.resolve(model ?? stored?.model);
  return id ?? chats.create({ mode: 'ask' }).id;
}

/** Runs one turn with nobody to ask. */
export async function run(options: RunOptions): Promise<TurnOutcome> {
  const print = options.json ? printJson : createTextPrinter();
  const text = await readPrompt(options);
  const context = createContext(options.cwd, print);
  const project = new Project(context, await openConfig(context, options.trust), { yolo: options.yolo });
  for (const message of idleRestrictions(project)) context.warn(message);

  const interrupted = Promise.withResolvers<'stopped'>();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupted.resolve('stopped'));
  const takeTurn = async () => {
    const chatId = await chooseChat(project, options).catch((error: unknown) => {
      throw new UsageError(messageOf(error));
    });
    project.chats.send(chatId, { text, images: [], attachments: [] });
    const chat = project.chats.get(chatId);
    // Only now is the chat this run's own. The turn has yet to choose its model.
    if (options.model) chat.state.set('model', options.model);
    print({ type: 'start', chat_id: chatId });
    return chat.outcome;
  };
  const outcome = await Promise.race([takeTurn(), interrupted.promise]).finally(() => project.close());
  print({ type: 'end', outcome });
  context.database.close();
  return outcome;
}
