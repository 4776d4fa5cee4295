import type { ChatItem } from './chat.ts';

export interface Plan {
  /** That of the reply which ends it. */
  id: string;
  text: string;
}

/** A line such as `1. Add`, `## 2) Test`, `**Step 3:**` or `- [ ] Ship`. */
const STEP = /^[ #*>-]*(?:(?:\p{L}+ )?\d{1,2}[.):]\**(?:\s|$)|\[[ x]\] )/mu;

/** Whether a reply in Plan mode is a plan, and not a plain answer. One that follows a plan keeps it open to approval. */
export function isPlan(reply: string, items: readonly ChatItem[]): boolean {
  const earlier = items.slice(
    0,
    items.findLastIndex(({ kind }) => kind === 'user'),
  );
  return STEP.test(reply) || openPlan(earlier) !== undefined;
}

/** The plan that a chat ends in. It is open until the next message. */
export function openPlan(items: readonly ChatItem[]): Plan | undefined {
  const last = items.findLast(({ kind }) => kind === 'user' || kind === 'assistant' || kind === 'call');
  return last?.kind === 'assistant' && last.plan ? { id: last.id, text: last.plan } : undefined;
}
