import fuzzysort from 'fuzzysort';
import { ChevronRight, File, Folder, type LucideIcon, MessageSquare, Search, Settings } from 'lucide-react';
import { useEffect, useState } from 'react';
import { openFolder, useApp } from '#renderer/store/app.ts';
import { useChats } from '#renderer/store/chats.ts';
import { goToChat, runCommand } from '#renderer/store/commands.ts';
import { useIsFile } from '#renderer/store/file-links.ts';
import { useFileMatches } from '#renderer/store/file-search.ts';
import { filesView, followReference, showFile } from '#renderer/store/files.ts';
import { openSettings, SETTINGS_PAGES, type SettingsPage, useLayout } from '#renderer/store/layout.ts';
import { Modal } from '#renderer/ui/Dialog.tsx';
import { type Option, OptionList, useOptionList } from '#renderer/ui/OptionList.tsx';
import { TextField } from '#renderer/ui/TextField.tsx';
import type { FilePlace } from '#shared/api/files.ts';
import { COMMAND_IDS, COMMANDS } from '#shared/commands.ts';
import { parsePlace, placeText } from '#shared/file-references.ts';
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

function entryOptions(entries: Entry[], query: string): Option[] {
  if (!query) return entries.slice(0, MAX_SHOWN).map((entry) => toOption(entry, entry.title));
  return fuzzysort.go(query, entries, { key: 'title', limit: MAX_SHOWN, threshold: 0 }).map((match) =>
    toOption(
      match.obj,
      match.highlight((text, index) => <mark key={index}>{text}</mark>),
    ),
  );
}

function fileOption(place: FilePlace, open = showFile): Option {
  const nameAt = place.path.lastIndexOf('/') + 1;
  const title = placeText({ ...place, path: place.path.slice(nameAt) });
  const entry = { key: `file:${place.path}`, title, detail: place.path.slice(0, nameAt), icon: File };
  return toOption({ ...entry, run: () => open(place) }, title);
}

/** Without letters, the files that were last open come first. A line alone, as in `:41`, means the open one. */
function useFileOptions(query: string | undefined): Option[] | undefined {
  const place = parsePlace(query?.replace(/:$/, '') ?? '');
  const matches = useFileMatches(query === undefined ? undefined : place.path, 'files');
  // The list leaves out ignored files, which their whole path still finds.
  const isWhole = useIsFile({ path: matches?.length === 0 ? place.path : '' });
  if (isWhole) return [fileOption(place, followReference)];
  const { shown, earlier } = filesView();
  const recent =
    query === undefined || place.path ? [] : [shown ?? [], earlier.toReversed()].flat().map(({ path }) => path);
  return matches && [...new Set([...recent, ...matches])].map((path) => fileOption({ ...place, path }));
}

function Finder({ findsFiles, start }: { findsFiles: boolean; start: string }) {
  const [entries] = useState(allEntries);
  const [typed, setTyped] = useState(start);
  const query = typed.trim();
  const files = useFileOptions(findsFiles || query ? query : undefined);
  const options = [...(findsFiles ? [] : entryOptions(entries, query)), ...(files ?? [])];
  const { active, list, fieldProps, onKeyDown } = useOptionList(options, query);
  // Quick fingers reach Enter before a large project is listed.
  const [enteredAt, setEnteredAt] = useState<string>();
  const chooseLate = enteredAt === typed ? active?.choose : undefined;
  useEffect(() => chooseLate?.(), [chooseLate]);
  return (
    <>
      <div className="palette-field">
        <Search size={16} className="faint" />
        <TextField
          label={findsFiles ? 'File' : 'Command'}
          placeholder={
            findsFiles ? 'Find a file by name. Add :41 for a line' : 'Run a command, or find a chat, file or folder'
          }
          value={typed}
          onChange={setTyped}
          onKeyDown={onKeyDown}
          onEnter={active?.choose ?? (() => setEnteredAt(typed))}
          {...fieldProps}
        />
      </div>
      {active ? (
        <OptionList label="Results" {...list} />
      ) : (
        <p className="palette-empty faint">{files ? 'Nothing matches.' : 'Listing the files…'}</p>
      )}
    </>
  );
}

export function Palette() {
  const { finds, query } = useLayout((layout) => layout.palette);
  return (
    <Modal key={finds} title={finds === 'files' ? 'Go to file' : 'Command palette'} className="palette" onClose={close}>
      <Finder findsFiles={finds === 'files'} start={query} />
    </Modal>
  );
}
