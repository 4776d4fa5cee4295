import { z } from 'zod';
import { answerSchema } from '../approval.ts';
import type { ChatEvent, ChatSummary } from '../chat.ts';
import { formReplySchema } from '../form.ts';
import { MODES } from '../permissions.ts';
import { PROMPT_LIMITS } from '../prompt-limits.ts';
import type { TurnOutcome } from '../run-events.ts';
import { type Draft, unsentSchema } from '../unsent.ts';
import { request } from './define.ts';
import { newWorktreeSchema } from './worktrees.ts';

const chat = z.object({ chatId: z.string() });
const mode = z.enum(MODES);
const model = z.object({ provider: z.string(), model: z.string(), effort: z.string().optional() });
const choices = chat.extend({ mode: mode.optional(), model: model.optional() });
const text = z.string().max(PROMPT_LIMITS.characters, 'The text is longer than a message can be.');
const image = z.object({
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  base64: z.string().max(Math.ceil(PROMPT_LIMITS.imageBytes / 3) * 4, 'An image is too large.'),
});
const promptSchema = z.object({
  text,
  images: z.array(image).max(PROMPT_LIMITS.attachments),
  attachments: z.array(z.object({ name: z.string(), text })).max(PROMPT_LIMITS.attachments),
});

export interface ChatMatch {
  chat: ChatSummary;
  /** The text around the match. */
  excerpt: string;
  /** The latest item that matches. Absent when only the title does. */
  itemId?: string;
}

export interface ItemMatch {
  itemId: string;
  /** How often the phrase occurs in it. */
  count: number;
}

export const chatRequests = {
  'chats.list': request(z.void()).returns<ChatSummary[]>(),
  'chats.search': request(z.object({ query: z.string().max(1000) })).returns<ChatMatch[]>(),
  /** The project's latest prompts, newest first. */
  'chats.prompts': request(z.void()).returns<string[]>(),
  /** Throws with the cause unless a turn could start: with this model, else the chat's, else the default. */
  'chats.checkModel': request(choices.omit({ mode: true }).partial()).returns<void>(),
  /** Without a mode, it starts in that of `lathe.default_mode`. */
  'chats.create': request(
    z.object({ mode: mode.optional(), model: model.optional(), worktree: newWorktreeSchema.optional() }),
  ).returns<ChatSummary>(),
  /** The snapshot arrives as a chat event, in order with those that follow it. */
  'chat.open': request(chat).returns<void>(),
  /** Sends a page as a chat event. With `untilItemId`, the page reaches back past that item, however far that is. */
  'chat.loadEarlier': request(
    chat.extend({ beforeItemId: z.string(), untilItemId: z.string().optional() }),
  ).returns<void>(),
  /** The items that hold a phrase, in their order. */
  'chat.find': request(chat.extend({ query: z.string().max(1000) })).returns<ItemMatch[]>(),
  /** Queued while a turn runs. `@path` mentions in the text are attached. A mode or a model is set along with it. */
  'chat.send': request(choices.extend({ prompt: promptSchema })).returns<void>(),
  /** Answers when the running turn has ended or, with none, at once. */
  'chat.outcome': request(chat).returns<TurnOutcome>(),
  /** Without `text`, removes the message from the queue. */
  'chat.editQueued': request(chat.extend({ id: z.string(), text: text.optional() })).returns<void>(),
  /** Sends the queue at once, cutting short the step that runs. */
  'chat.sendQueued': request(chat).returns<void>(),
  'chat.stop': request(chat).returns<void>(),
  'chat.retry': request(chat).returns<void>(),
  'chat.compact': request(chat).returns<void>(),
  /** Asks the model to draft an AGENTS.md. */
  'chat.init': request(chat).returns<void>(),
  'chat.configure': request(choices).returns<void>(),
  /** False if the question had ended, so that the answer and its note went nowhere. */
  'chat.answer': request(chat.extend({ approvalId: z.string(), answer: answerSchema })).returns<boolean>(),
  /** False if the form had ended. */
  'chat.reply': request(chat.extend({ formId: z.string(), reply: formReplySchema })).returns<boolean>(),
  /** Starts the work on the chat's open plan. `feedback` holds the user's edits and comments. */
  'chat.approvePlan': request(
    chat.extend({
      planId: z.string(),
      mode: mode.exclude(['plan']),
      inWorktree: z.boolean().optional(),
      feedback: text.optional(),
    }),
  ).returns<void>(),
  'chat.rename': request(chat.extend({ title: z.string().trim().min(1).max(200) })).returns<void>(),
  /** Changes the marks that are given. */
  'chat.mark': request(
    chat.extend({ pinned: z.boolean().optional(), archived: z.boolean().optional(), unread: z.boolean().optional() }),
  ).returns<void>(),
  'chat.delete': request(chat).returns<void>(),
  /** Asks where to save the Markdown, and returns the path unless the user cancels. */
  'chat.export': request(chat).returns<string | undefined>(),
  /** What the user has typed and not yet sent, by key: a chat's id, or `new`. */
  'drafts.list': request(z.void()).returns<Record<string, Draft>>(),
  /** Saves the parts that are given. */
  'drafts.save': request(
    promptSchema
      .extend(unsentSchema.shape)
      .partial()
      .extend({ key: z.string().max(100) }),
  ).returns<void>(),
};

export interface ChatEvents {
  'chats.changed': ChatSummary[];
  'chat.events': { chatId: string; events: ChatEvent[] };
}
