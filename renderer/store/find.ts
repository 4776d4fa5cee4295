import { create } from 'zustand';
import { useChats } from './chats.ts';

interface Find {
  /** The chat whose find bar is open. */
  chatId?: string;
  query: string;
  /** Grows each time that the user asks for the bar, which then takes the focus. */
  openings: number;
}

export const useFind = create<Find>(() => ({ query: '', openings: 0 }));

/** Starts with the words that are selected, else with the last query. */
export function openFind(chatId: string): void {
  const selected = getSelection()?.toString().trim() ?? '';
  const isPhrase = /^.{1,200}$/.test(selected);
  useFind.setState(({ query, openings }) => ({ chatId, query: isPhrase ? selected : query, openings: openings + 1 }));
}

/** The marks go, and what was opened to show the match stays open. */
export function closeFind(): void {
  useFind.setState({ chatId: undefined });
  useChats.setState(({ found }) => ({ found: found && { itemId: found.itemId } }));
}
