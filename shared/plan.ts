import type { ChatItem } from './chat.ts';

export interface Plan {
  /** That of the reply which ends it. */
  id: string;
  text: string;
}

/** The plan that a chat ends in. It is open until the next message. */
export function openPlan(items: readonly ChatItem[]): Plan | undefined {
  const last = items.findLast(({ kind }) => kind === 'user' || kind === 'assistant' || kind === 'call');
  return last?.kind === 'assistant' && last.plan ? { id: last.id, text: last.plan } : undefined;
}
