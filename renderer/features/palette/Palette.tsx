import fuzzysort from 'fuzzysort';
import { ChevronRight, Folder, type LucideIcon, MessageSquare, Search, Settings } from 'lucide-react';
import { useState } from 'react';
import { openFolder, useApp } from '#renderer/store/app.ts';
import { useChats } from '#renderer/store/chats.ts';
import { goToChat, runCommand } from '#renderer/store/commands.ts';
import { openSettings, SETTINGS_PAGES, type SettingsPage, useLayout } from '#renderer/store/layout.ts';
import { Modal } from '#renderer/ui/Dialog.tsx';
import { type Option, OptionList, useOptionList } from '#renderer/ui/OptionList.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import { COMMAND_IDS, COMMANDS } from '#shared/commands.ts';
import './palette.css';

const MAX_SHOWN = 50;

interface Entry extends Pick<Option, 'key' | 'detail' | 'shortcut'> {
  title: string;
  icon: LucideIcon;
  run: () => void;
}

function allEntries(): Entry[] {
  const { recents, folder } = useApp.getState();
  const commands = COMMAND_IDS.filter((id) => id !== 'palette').map((id) => ({
    ...COMMANDS[id],
    key: id,
    icon: ChevronRight,
    run: () => runCommand(id),
  }));
  const pages = Object.entries(SETTINGS_PAGES).map(([page, title]) => ({
    key: `settings:${page}`,
    title: `Settings: ${title}`,
    icon: Settings,
    run: () => openSettings(page as SettingsPage),
  }));
  const chats = (useChats.getState().list ?? []).map(({ id, title, branchOf }) => ({
    key: id,
    title,
    detail: branchOf ? 'Branch' : 'Chat',
    icon: MessageSquare,
    run: () => goToChat(id),
  }));
  const folders = recents
    .filter(({ path }) => path !== folder?.path)
    .map(({ path, name, label }) => ({
      key: path,
      title: name,
      detail: label,
      icon: Folder,
      run: () => openFolder(path),
    }));
  return [...commands, ...pages, ...folders, ...chats];
}

const close = () => useLayout.setState({ paletteOpen: false });

function toOption({ run, ...entry }: Entry, label: Option['label']): Option {
  const choose = () => {
    close();
    run();
  };
  return { ...entry, label, choose };
}

export function Palette() {
  const [entries] = useState(allEntries);
  const [query, setQuery] = useState('');
  const options = query.trim()
    ? fuzzysort.go(query, entries, { key: 'title', limit: MAX_SHOWN, threshold: 0 }).map((match) =>
        toOption(
          match.obj,
          match.highlight((text, index) => <mark key={index}>{text}</mark>),
        ),
      )
    : entries.slice(0, MAX_SHOWN).map((entry) => toOption(entry, entry.title));
  const { active, list, fieldProps, onKeyDown } = useOptionList(options, query);
  return (
    <Modal title="Command palette" className="palette" onClose={close}>
      <div className="palette-field">
        <Search size={16} className="faint" />
        <TextField
          label="Command"
          placeholder="Run a command, or find a chat or folder"
          value={query}
          onChange={setQuery}
          onKeyDown={onKeyDown}
          onEnter={active?.choose}
          {...fieldProps}
        />
      </div>
      {active ? <OptionList label="Results" {...list} /> : <p className="palette-empty faint">Nothing matches.</p>}
    </Modal>
  );
}
