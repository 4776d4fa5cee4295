import { statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Emit, Events } from '#shared/api/map.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import type { TurnOutcome } from '#shared/run-events.ts';
import { countOf, messageOf } from '#shared/text.ts';
import type { ProjectContext } from '../../base/context.ts';
import { inheritedEnvironment } from '../../base/environment.ts';
import { dataDirectory } from '../../base/locations.ts';
import { resolvePath } from '../../base/paths.ts';
import { decodeText } from '../../base/text.ts';
import { type Engine, openEngine } from '../../engine/api/engine.ts';
import { openDatabase } from '../../engine/api/storage.ts';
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

function createContext(folder: string, print: Printer): ProjectContext {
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
    projectRoot: root,
    capabilities: {},
    dataDir,
    database: openDatabase(dataDir, warn),
    environment: inheritedEnvironment,
    emit,
    warn,
  };
}

/** A broken file ends the run before any of its servers has started. */
async function checkSettings({ request }: Engine, context: ProjectContext): Promise<void> {
  const { problems, notes, trust } = await request('config.status');
  if (problems.length > 0) throw new UsageError(problems.map(({ message }) => message).join('\n'));
  for (const { message } of notes) context.warn(message);
  for (const { message, trusted } of trust)
    if (!trusted) context.warn(`Left out until you trust the project (--trust): ${message}`);
  for (const message of await request('config.idleRestrictions')) context.warn(message);
}

/** Checks the model first, so that a run that cannot start leaves no empty chat behind. */
async function chooseChat({ request }: Engine, { continues, model, ...options }: RunOptions): Promise<string> {
  const chatId = continues ? (await request('chats.list')).find(({ branchOf }) => !branchOf)?.id : options.chatId;
  if (continues && !chatId) throw new Error('This project has no chat to continue.');
  await request('chats.checkModel', { chatId, model });
  return chatId ?? (await request('chats.create', { mode: 'ask' })).id;
}

/** Runs one turn with nobody to ask. */
export async function run(options: RunOptions): Promise<TurnOutcome> {
  const { mode, model, yolo, trust } = options;
  const print = options.json ? printJson : createTextPrinter();
  const text = await readPrompt(options);
  const context = createContext(options.cwd, print);
  const engine = await openEngine(context, { yolo, trust });

  const interrupted = Promise.withResolvers<'stopped'>();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupted.resolve('stopped'));
  const takeTurn = async () => {
    await checkSettings(engine, context);
    const chatId = await chooseChat(engine, options).catch((error: unknown) => {
      throw new UsageError(messageOf(error));
    });
    await engine.request('chat.send', { chatId, prompt: { text, images: [], attachments: [] }, mode, model });
    print({ type: 'start', chat_id: chatId });
    return engine.request('chat.outcome', { chatId });
  };
  const outcome = await Promise.race([takeTurn(), interrupted.promise]).finally(() => engine.close());
  print({ type: 'end', outcome });
  context.database.close();
  return outcome;
}
