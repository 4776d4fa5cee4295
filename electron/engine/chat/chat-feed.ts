import type { Emit } from '#shared/api/map.ts';
import type { CallLook, ChatEvent, ChatItem, ChatPage } from '#shared/chat.ts';

const FRAME_MS = 16;

/** Leaves out what only the model needs, and says how a call is shown. */
export function forFrontEnd(event: ChatEvent, lookOf: (tool: string) => CallLook): ChatEvent {
  const shown = (item: ChatItem): ChatItem => {
    if (item.kind === 'epoch') return { ...item, system: '', tools: [] };
    if (item.kind === 'call') return { ...item, look: lookOf(item.name) };
    return item.kind === 'assistant' && item.replay ? { ...item, replay: undefined } : item;
  };
  const shownPage = <Page extends ChatPage>(page: Page): Page => ({ ...page, items: page.items.map(shown) });
  if (event.type === 'snapshot') return { ...event, state: shownPage(event.state) };
  if (event.type === 'earlier') return { ...event, page: shownPage(event.page) };
  return event.type === 'add' || event.type === 'update' ? { ...event, item: shown(event.item) } : event;
}

/** Sends the chats' events in order, about once a frame. */
export class ChatFeed {
  readonly #emit: Emit;
  readonly #waiting = new Map<string, ChatEvent[]>();
  #timer?: NodeJS.Timeout;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  push(chatId: string, event: ChatEvent): void {
    const events = this.#waiting.get(chatId) ?? [];
    this.#waiting.set(chatId, events);
    const last = events.at(-1);
    if (event.type === 'append' && last?.type === 'append' && last.id === event.id && last.field === event.field) {
      last.delta += event.delta;
    } else {
      events.push(event);
    }
    // Somebody is waiting for these two.
    if (event.type === 'snapshot' || event.type === 'earlier') this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), FRAME_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const batches = [...this.#waiting];
    this.#waiting.clear();
    for (const [chatId, events] of batches) this.#emit('chat.events', { chatId, events });
  }
}
