import { buffer } from 'node:stream/consumers';
import type { ChatSummary } from '#shared/chat.ts';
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
async function chooseChat(
  { request }: Engine,
  { continues, model, worktree, ...options }: RunOptions,
  about: string,
): Promise<ChatSummary> {
  const chats = continues || options.chatId !== undefined ? await request('chats.list') : [];
  const chatId = continues ? chats.find(({ branchOf }) => !branchOf)?.id : options.chatId;
  if (continues && !chatId) throw new Error('This project has no chat to continue.');
  await request('chats.checkModel', { chatId, model });
  const chat = chats.find(({ id }) => id === chatId);
  if (chat && worktree && !chat.workspace)
    throw new Error('That chat works in your folder. --worktree is for a new chat.');
  return chat ?? request('chats.create', { worktree: worktree ? { about } : undefined });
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
    await checkSettings(engine, context, mode);
    const { id: chatId, workspace } = await chooseChat(engine, options, text).catch((error: unknown) => {
      throw new UsageError(messageOf(error));
    });
    const worktree = workspace
      ? (await engine.request('worktrees.list')).find(({ root }) => root === workspace)
      : undefined;
    await engine.request('chat.send', { chatId, prompt: { text, images: [], attachments: [] }, mode, model });
    print({ type: 'start', chat_id: chatId, worktree: worktree && { path: worktree.root, branch: worktree.branch } });
    return engine.request('chat.outcome', { chatId });
  };
  const outcome = await Promise.race([takeTurn(), interrupted.promise]).finally(() => engine.close());
  print({ type: 'end', outcome });
  context.database.close();
  return outcome;
}
