import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useChats } from '#renderer/store/chats.ts';
import { focusComposer } from '#renderer/store/drafts.ts';
import { closeFind, useFind } from '#renderer/store/find.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { ItemMatch } from '#shared/api/chats.ts';
import { phrasePattern } from '#shared/text.ts';

const TYPING_PAUSE_MS = 100;
const MAX_QUERY_LENGTH = 1000;

interface Results {
  query: string;
  matches: ItemMatch[];
}

const totalOf = (matches: ItemMatch[]) => matches.reduce((sum, { count }) => sum + count, 0);

/** Goes to a match by its number in the whole chat, from 0. Past either end it goes round. */
function showMatch({ query, matches }: Results, number: number): void {
  const total = totalOf(matches);
  let occurrence = (number + total) % total;
  for (const { itemId, count } of matches) {
    if (occurrence < count) return useChats.setState({ found: { itemId, occurrence, pattern: phrasePattern(query) } });
    occurrence -= count;
  }
  useChats.setState({ found: undefined });
}

/** Searches the whole chat, also what is folded or not loaded. It starts at the latest match, and Enter goes back. */
export function FindBar({ chatId }: { chatId: string }) {
  const { query, openings } = useFind();
  const field = useRef<HTMLInputElement>(null);
  const [results, setResults] = useState<Results>();
  const found = useChats((chats) => chats.found);
  const progress = useChats(({ current }) => `${current?.items.at(-1)?.id} ${current?.status.activity}`);

  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [openings]);

  const take = useEffectEvent((fresh: Results) => {
    setResults(fresh);
    // When only the chat has grown, the reader stays where they are.
    if (fresh.query !== results?.query) showMatch(fresh, -1);
  });
  useEffect(() => {
    let isLatest = true;
    const find = () =>
      void invoke('chat.find', { chatId, query }).then((matches) => isLatest && take({ query, matches }), toastError);
    const timer = setTimeout(find, TYPING_PAUSE_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [chatId, query, progress]);

  const matches = results?.matches ?? [];
  const total = totalOf(matches);
  const at = matches.findIndex(({ itemId }) => itemId === found?.itemId);
  const number = at === -1 ? undefined : totalOf(matches.slice(0, at)) + (found?.occurrence ?? 0);
  const step = (by: 1 | -1) => results && showMatch(results, number === undefined ? Math.min(by, 0) : number + by);
  const count = total === 0 ? 'No matches' : number === undefined ? `${total} found` : `${number + 1} of ${total}`;
  function close(): void {
    closeFind();
    focusComposer();
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- Esc works on each of its controls.
    <search
      className="find-bar"
      aria-label="Chat"
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return;
        event.preventDefault();
        event.stopPropagation();
        close();
      }}
    >
      <Search className="faint" />
      <TextField
        ref={field}
        label="Find in the chat"
        placeholder="Find in the chat"
        maxLength={MAX_QUERY_LENGTH}
        value={query}
        onChange={(typed) => useFind.setState({ query: typed })}
        onKeyDown={(event) =>
          event.key === 'Enter' && !event.ctrlKey && !event.metaKey && step(event.shiftKey ? 1 : -1)
        }
      />
      <output>{results?.query.trim() && count}</output>
      <IconButton
        size="small"
        icon={ChevronUp}
        label="Earlier match"
        shortcut="Enter"
        disabled={total === 0}
        onClick={() => step(-1)}
      />
      <IconButton
        size="small"
        icon={ChevronDown}
        label="Later match"
        shortcut="Shift+Enter"
        disabled={total === 0}
        onClick={() => step(1)}
      />
      <IconButton size="small" icon={X} label="Close find" shortcut="Esc" onClick={close} />
    </search>
  );
}
