import { buffer } from 'node:stream/consumers';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import type { TurnOutcome } from '#shared/run-events.ts';
import { countOf, messageOf } from '#shared/text.ts';
import { decodeText } from '../../base/text.ts';
import { type Engine, openEngine } from '../../engine/api/engine.ts';
import { checkSettings, createContext } from './open-project.ts';
import { type RunOptions, UsageError } from './options.ts';
import { createTextPrinter, printJson } from './printer.ts';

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

/** Checks the model first, so that a run that cannot start leaves no empty chat behind. */
async function chooseChat({ request }: Engine, { continues, model, ...options }: RunOptions): Promise<string> {
  const chatId = continues ? (await request('chats.list')).find(({ branchOf }) => !branchOf)?.id : options.chatId;
  if (continues && !chatId) throw new Error('This project has no chat to continue.');
  await request('chats.checkModel', { chatId, model });
  return chatId ?? (await request('chats.create', {})).id;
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
