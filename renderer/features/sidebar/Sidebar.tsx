import { Command, PanelLeft, Search, Settings, SquarePen } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { CHAT_SEARCH_ID, runCommand } from '#renderer/store/commands.ts';
import { CommandButton } from '#renderer/ui/CommandButton.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import { ChatList } from './ChatList.tsx';
import { ProjectMenu } from './ProjectMenu.tsx';
import { SearchResults } from './SearchResults.tsx';
import './sidebar.css';

/** The arrows lead from the search box through the chats. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(`#${CHAT_SEARCH_ID}, .chat-link`)];
  const index = stops.indexOf(event.target as HTMLElement);
  if (index === -1) return;
  event.preventDefault();
  stops[index + (event.key === 'ArrowDown' ? 1 : -1)]?.focus();
}

export function Sidebar() {
  const [query, setQuery] = useState('');
  return (
    <>
      <div className="pane-bar sidebar-head">
        <ProjectMenu />
        <CommandButton command="toggle-sidebar" icon={PanelLeft} run={runCommand} />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- It only hears its controls' keys. */}
      <nav className="sidebar-chats" aria-label="Chats" onKeyDown={moveFocus}>
        <button type="button" className="sidebar-action" onClick={() => runCommand('new-chat')}>
          <SquarePen />
          New chat
        </button>
        <div className="sidebar-search">
          <Search />
          <TextField
            id={CHAT_SEARCH_ID}
            label="Search chats"
            placeholder="Search"
            maxLength={1000}
            value={query}
            onChange={setQuery}
            onEnter={() => document.querySelector<HTMLElement>('.search-results .chat-link')?.click()}
            onEscape={() => setQuery('')}
          />
        </div>
        {query.trim() ? <SearchResults query={query.trim()} /> : <ChatList />}
      </nav>
      <div className="sidebar-foot">
        <button type="button" className="sidebar-action spacer" onClick={() => runCommand('settings')}>
          <Settings />
          Settings
        </button>
        <CommandButton command="palette" icon={Command} run={runCommand} />
      </div>
    </>
  );
}
