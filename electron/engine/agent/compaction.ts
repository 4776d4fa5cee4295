import type { ChatItem } from '#shared/chat.ts';
import { cutMiddle } from '#shared/text.ts';
import type { Todo } from '#shared/tool-result.ts';
import { currentEpoch } from './epoch.ts';
import { describeSkill, skillsToKeep } from './kept-skills.ts';
import { latestCompaction } from './model-messages.ts';
import type { Model } from './model.ts';
import { summarize } from './summary.ts';
import { CHARACTERS_PER_TOKEN, contextTokens, instructionTokens, tokensOf, totalTokens } from './tokens.ts';
import { newItem } from './transcript.ts';
import type { Turn } from './turn.ts';

/** Room that stays free for the reply: this share of the window, up to a limit. */
const RESERVE = { share: 0.2, tokens: 40_000 };
/** The latest steps stay word for word, up to this share of the history. */
const KEPT = { share: 0.2, tokens: 20_000 };
/** The user's messages are quoted, and so are the skills in use, each up to this share of the window. */
const QUOTED = { share: 0.1, tokens: 10_000 };
const SHORTEST_QUOTE = 500;
/** What the model has yet to read stays too, up to this share of the room that the instructions leave. */
const UNREAD_SHARE = 0.7;

const TOO_LONG = "Your message does not fit in this model's context window, so the model gets only a summary of it.";

export function isNearlyFull(turn: Turn, { contextWindow }: Model): boolean {
  if (!contextWindow) return false;
  const epoch = currentEpoch(turn);
  const { items } = turn.transcript;
  const reserve = Math.min(contextWindow * RESERVE.share, RESERVE.tokens);
  // In a window that the instructions alone nearly fill, compacting a short history again and again gains nothing.
  return contextTokens(items, epoch) > contextWindow - reserve && totalTokens(items) > reserve;
}

/** Where the kept part starts: at a message, so that no call is parted from its reply or its result. */
function cutPoint(items: readonly ChatItem[], budget: number): number {
  let cut = items.length;
  let tokens = 0;
  for (const [index, item] of [...items.entries()].reverse()) {
    tokens += tokensOf(item);
    if (tokens > budget) break;
    if (item.kind === 'user' || item.kind === 'assistant') cut = index;
  }
  return cut;
}

/** Where the items start that the model has not answered: its last calls' results, or the messages after its last reply. */
function firstUnread(items: readonly ChatItem[]): number {
  const reply = items.findLastIndex((item) => item.kind === 'assistant' && item.state === 'done');
  if (items[reply + 1]?.kind === 'call') return reply;
  const message = items.findIndex((item, index) => index > reply && item.kind === 'user');
  return message < 0 ? items.length : message;
}

/** The first message, which set the task, and as many of the latest as fit. The notes cover the others. */
function quote(texts: string[], characters: number): string {
  const each = Math.max(SHORTEST_QUOTE, Math.floor(characters / 2));
  const [first = '', ...later] = texts.filter(Boolean).map((text) => `<message>\n${cutMiddle(text, each)}\n</message>`);
  let room = characters - first.length;
  const lastLeftOut = later.findLastIndex((text) => (room -= text.length) < 0);
  return [first, ...later.slice(Math.min(lastLeftOut + 1, later.length - 1))].join('\n');
}

function latestTodos(items: readonly ChatItem[]): Todo[] | undefined {
  const lists = items.map((item) => (item.kind === 'call' ? item.result?.metadata.todos : undefined));
  return lists.findLast(Boolean) ?? latestCompaction(items)?.compaction?.todos;
}

/** Replaces the older history, for the model only, with a summary. It keeps less for each overflow that an earlier try did not mend. */
export async function compact(turn: Turn, model: Model, overflows = 0): Promise<void> {
  const { transcript } = turn;
  const before = currentEpoch(turn);
  const { system, tools } = before;
  const items = [...transcript.items];
  const window = model.contextWindow ?? Infinity;
  const kept = Math.min(Math.min(totalTokens(items), window) * KEPT.share, KEPT.tokens);
  const unread = firstUnread(items);
  const keepsUnread =
    totalTokens(items.slice(0, unread)) > 0 &&
    totalTokens(items.slice(unread)) < (window - instructionTokens(before)) * UNREAD_SHARE;
  const cut = overflows > 0 ? items.length : Math.min(cutPoint(items, kept), keepsUnread ? unread : Infinity);

  turn.report({ compacting: true });
  const { notes, usage } = await summarize(
    turn,
    model,
    items.slice(0, cut),
    latestCompaction(items)?.compaction?.summary ?? '',
  ).finally(() => turn.report({ compacting: false }));

  const texts = turn.userTexts();
  const summarised = texts.length - items.slice(cut).filter((item) => item.kind === 'user').length;
  const room = (Math.min(window * QUOTED.share, QUOTED.tokens) * CHARACTERS_PER_TOKEN) / 4 ** overflows;
  const todos = latestTodos(items);
  const skills = skillsToKeep(items, items.slice(0, cut), room);
  const summary = [
    'The earlier part of this chat was replaced by the notes below. View a file again before you edit it.',
    `# What the user wrote\n${quote(texts.slice(0, summarised), room)}`,
    skills.length > 0 && `# Skills in use\n${skills.map(describeSkill).join('\n')}`,
    `# Notes\n${notes}`,
    todos?.length && `# To-do list\n${todos.map(({ status, content }) => `- [${status}] ${content}`).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');

  const compaction = {
    summary,
    keepFrom: items[cut]?.id,
    todos,
    skills: skills.length > 0 ? skills : undefined,
    usage,
  };
  const epoch = { ...newItem(), kind: 'epoch' as const, system, tools, compaction };
  transcript.compact(epoch);
  const lostInPart = (item: ChatItem) =>
    item.kind === 'user' && (item.images.length + item.attachments.length > 0 || !summary.includes(item.text));
  if (items.slice(unread, cut).some(lostInPart)) transcript.notice('warning', TOO_LONG);
  turn.report({ context: { tokens: contextTokens(transcript.items, epoch), window: model.contextWindow } });
}
