import type { ChatItem } from '#shared/chat.ts';
import type { Usage } from '#shared/model.ts';
import { cutMiddle, headOf } from '#shared/text.ts';
import INSTRUCTIONS from '../../../resources/prompts/summary.md?raw';
import { inputText } from './model-messages.ts';
import { type Model, ModelError } from './model.ts';
import { withRetries } from './retry.ts';
import { CHARACTERS_PER_TOKEN, totalUsage } from './tokens.ts';
import type { Turn } from './turn.ts';

/** Of a call's arguments, and of its result: what a summary needs is at their ends. */
const CALL_EXCERPT_LENGTH = 3000;
const LARGEST_PIECE = 400_000;
const SMALLEST_PIECE = 2000;

function asText(item: ChatItem): string {
  if (item.kind === 'user' || item.kind === 'news') return `[user]\n${inputText(item)}`;
  if (item.kind === 'assistant') return item.text && `[agent]\n${item.text}`;
  if (item.kind !== 'call') return '';
  const [input, output] = [item.arguments, item.result?.content ?? ''].map((text) =>
    cutMiddle(text, CALL_EXCERPT_LENGTH),
  );
  return `[call ${item.name}] ${input}\n[result: ${item.state}]\n${output}`;
}

/** Summarises a history of any length: piece by piece, each with the notes so far, and in smaller ones on overflow. */
export async function summarize(
  turn: Turn,
  model: Model,
  items: readonly ChatItem[],
  earlierNotes: string,
): Promise<{ notes: string; usage: Usage }> {
  let rest = items.map(asText).filter(Boolean).join('\n\n');
  let notes = earlierNotes;
  let size = Math.min(LARGEST_PIECE, Math.floor(((model.contextWindow ?? Infinity) * CHARACTERS_PER_TOKEN) / 2));
  const usages: (Usage | undefined)[] = [];
  do {
    const piece = headOf(rest, size);
    const text = `<notes>\n${cutMiddle(notes, size)}\n</notes>\n\n<chat>\n${piece}\n</chat>`.toWellFormed();
    const request = { system: INSTRUCTIONS, tools: [], messages: [{ role: 'user' as const, text, images: [] }] };
    try {
      const reply = await withRetries(turn, () => model.stream(request, () => {}, turn.signal));
      if (!reply.text.trim() || reply.finish === 'refusal')
        throw new Error('The model gave no summary, so the chat was not compacted.');
      notes = reply.text.trim();
      usages.push(reply.usage);
      rest = rest.slice(piece.length);
    } catch (error) {
      const canShrink = error instanceof ModelError && error.kind === 'overflow' && size > SMALLEST_PIECE;
      if (!canShrink) throw error;
      size = Math.max(SMALLEST_PIECE, Math.floor(Math.min(size, text.length) / 2));
    }
  } while (rest || usages.length === 0);
  return { notes, usage: totalUsage(usages) };
}
