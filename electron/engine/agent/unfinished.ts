import type { ChatItem } from '#shared/chat.ts';

const CUT_SHORT = {
  stopped: 'The user stopped the turn before this call finished.',
  failed: 'The turn failed before this call finished. Check what it did before you repeat it.',
  crashed: 'Lathe ended before this call finished. It may have run in part: check what it did before you repeat it.',
};

/** Final forms for the items that a turn left open, so that each call has exactly one result. */
export function closeUnfinished(items: readonly ChatItem[], cause: keyof typeof CUT_SHORT): ChatItem[] {
  return items.flatMap((item): ChatItem[] => {
    if (item.kind === 'assistant' && item.state === 'streaming') return [{ ...item, state: 'stopped' }];
    if (item.kind !== 'call' || item.result) return [];
    const result = { content: CUT_SHORT[cause], metadata: {}, failed: true };
    return [{ ...item, state: 'stopped', progress: undefined, result }];
  });
}

/** Whether the items end within a turn. One that ends does so with a reply, or with a notice that says why not. */
export function endsMidTurn(items: readonly ChatItem[]): boolean {
  const last = items.findLast((item) =>
    item.kind === 'notice' ? item.level !== 'warning' : item.kind !== 'news' && item.kind !== 'epoch',
  );
  return last?.kind === 'assistant' ? last.state === 'streaming' : last?.kind === 'user' || last?.kind === 'call';
}
