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
/** What is asked for after each summary that was cut off or empty. */
const SHORTER_WORD_LIMITS = [400, 200, 100];

const NO_SUMMARY =
  'The model gave no whole summary, so the chat was not compacted. Raise its output limit, or pick another model.';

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
  let wordLimit: number | undefined;
  const wordLimits = [...SHORTER_WORD_LIMITS];
  const halve = (length: number) => Math.max(SMALLEST_PIECE, Math.floor(Math.min(size, length) / 2));
  for (;;) {
    const piece = headOf(rest, size);
    const text = `<notes>\n${cutMiddle(notes, size)}\n</notes>\n\n<chat>\n${piece}\n</chat>`.toWellFormed();
    const system = wordLimit ? `${INSTRUCTIONS}\nSpace is short: stay under ${wordLimit} words.` : INSTRUCTIONS;
    const request = { system, tools: [], messages: [{ role: 'user' as const, text, images: [] }] };
    try {
      const reply = await withRetries(turn, () => model.stream(request, () => {}, turn.signal));
      usages.push(reply.usage);
      if (reply.finish === 'complete' && reply.text.trim()) {
        notes = reply.text.trim();
        rest = rest.slice(piece.length);
        if (!rest) return { notes, usage: totalUsage(usages) };
      } else {
        // The end of a summary says what is left to do, so a part of one is never taken.
        wordLimit = wordLimits.shift();
        if (!wordLimit || reply.finish === 'refusal') throw new Error(NO_SUMMARY);
        // In a small window, the piece itself may have left no room for the reply.
        if (size < LARGEST_PIECE && piece.length > size / 2) size = halve(text.length);
      }
    } catch (error) {
      const canShrink = error instanceof ModelError && error.kind === 'overflow' && size > SMALLEST_PIECE;
      if (!canShrink) throw error;
      size = halve(text.length);
    }
  }
}
