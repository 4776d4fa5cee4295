import type { ChatEvent, ChatItem, ChatState } from './chat.ts';

function replaceItem(state: ChatState, id: string, change: (item: ChatItem) => ChatItem): ChatState {
  const index = state.items.findLastIndex((item) => item.id === id);
  const item = state.items[index];
  return item ? { ...state, items: state.items.with(index, change(item)) } : state;
}

/** Events that come before a chat's snapshot are already part of it, and are passed over. */
export function reduceChat(state: ChatState | undefined, event: ChatEvent): ChatState | undefined {
  if (event.type === 'snapshot') return event.state;
  if (!state) return undefined;
  switch (event.type) {
    case 'earlier': {
      const known = new Set(state.items.map((item) => item.id));
      const earlier = event.page.items.filter((item) => !known.has(item.id));
      return { ...state, items: [...earlier, ...state.items], hasEarlier: event.page.hasEarlier };
    }
    case 'add':
      return { ...state, items: [...state.items, event.item] };
    case 'update':
      return replaceItem(state, event.item.id, () => event.item);
    case 'append':
      return replaceItem(state, event.id, (item) =>
        item.kind === 'assistant' ? { ...item, [event.field]: item[event.field] + event.delta } : item,
      );
    case 'discard':
      return { ...state, items: state.items.filter((item) => item.id !== event.id) };
    case 'status':
      return { ...state, status: event.status };
  }
}
