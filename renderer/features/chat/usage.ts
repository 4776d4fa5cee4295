import type { ChatStatus } from '#shared/chat.ts';
import { countOf } from '#shared/text.ts';

const HIGH_PERCENT = 75;

export function describeContext({ tokens, window }: NonNullable<ChatStatus['context']>) {
  const used = countOf(tokens, 'token');
  if (!window)
    return { text: `context ${used}`, detail: "The size of this model's context is unknown.", isHigh: false };
  const percent = Math.ceil((100 * tokens) / window);
  return {
    text: `context ${percent}%`,
    detail: `${used} of ${window.toLocaleString('en')}. Lathe compacts the chat before it fills.`,
    isHigh: percent >= HIGH_PERCENT,
  };
}

export function describeCost({ dollars, complete }: ChatStatus['cost']) {
  const amount = `$${dollars.toFixed(dollars > 0 && dollars < 0.01 ? 4 : 2)}`;
  if (complete) return { text: amount, detail: 'What this chat has cost so far.' };
  return {
    text: dollars > 0 ? `at least ${amount}` : 'price unknown',
    detail: "A model in this chat has no known price. You can give one in the model's entry in crush.json.",
  };
}
