import { ZOOM_STEPS } from '#shared/appearance.ts';
import { isQuiet } from '#shared/chat.ts';
import { type Command, COMMAND_IDS, COMMANDS } from '#shared/commands.ts';
import { focusSoon, isFormOpen, passFocus } from '../ui/focus.ts';
import { matchesShortcut } from '../ui/keys.ts';
import { openFolder, setAppearance, useApp } from './app.ts';
import { archiveChat, togglePinned } from './chat-marks.ts';
import { ensureChat, exportChat, selectChat, useChats } from './chats.ts';
import { openCommit } from './commit.ts';
import { focusComposer } from './drafts.ts';
import { changeFilesView } from './files.ts';
import { openFind } from './find.ts';
import { invoke, on } from './ipc.ts';
import {
  openPalette,
  openSettings,
  openTab,
  revealChat,
  type SideTab,
  toast,
  toastError,
  togglePane,
  useLayout,
} from './layout.ts';
import { sendSelection } from './selection.ts';
import { openShell } from './shell.ts';
import { listenForStop } from './stop-key.ts';
import { transfer } from './worktrees.ts';

export const CHAT_SEARCH_ID = 'chat-search';

/** Shows a chat, or a new one, ready for typing. */
export function goToChat(chatId?: string): void {
  selectChat(chatId);
  revealChat();
  focusComposer();
}

const QUESTION = '#approval :is(.form-question :is(input, textarea), .approval-actions button)';
const WAITING_COMMAND = '.chat-pane:not(:has(#approval)) .command-terminal[data-state=waiting] textarea';
const SHOWN_TAB = '.side-bar [aria-selected=true]';

function goToTab(tab: SideTab): void {
  revealChat();
  openTab(tab);
  focusSoon(SHOWN_TAB);
  if (tab === 'terminal') passFocus(SHOWN_TAB, '.side-content .xterm textarea');
}

const withChat = (action: (chatId: string) => unknown) => () => {
  const { currentId } = useChats.getState();
  return currentId ? action(currentId) : toast('This chat has no messages yet.');
};

function stepChat(step: number): void {
  const { list = [], currentId } = useChats.getState();
  const chats = list
    .filter((chat) => (!chat.branchOf && !(chat.archived && isQuiet(chat))) || chat.id === currentId)
    .toSorted((a, b) => Number(b.pinned ?? false) - Number(a.pinned ?? false));
  const next = chats[chats.findIndex((chat) => chat.id === currentId) + step];
  if (next) goToChat(next.id);
}

const stepZoom = (step: number) =>
  setAppearance({ zoom: ZOOM_STEPS[ZOOM_STEPS.indexOf(useApp.getState().appearance.zoom) + step] });

const ACTIONS: Record<Command, () => unknown> = {
  'new-chat': () => goToChat(),
  'open-folder': () => openFolder(),
  'find-in-chat': withChat((chatId) => {
    revealChat();
    openFind(chatId);
  }),
  'search-chats': () => {
    revealChat();
    useLayout.setState({ sidebarOpen: true });
    focusSoon(`#${CHAT_SEARCH_ID}`);
  },
  'next-chat': () => stepChat(1),
  'previous-chat': () => stepChat(-1),
  'focus-composer': () => goToChat(useChats.getState().currentId),
  'focus-approval': () => {
    revealChat();
    focusSoon(`${QUESTION}, ${WAITING_COMMAND}`);
  },
  stop: withChat((chatId) => invoke('chat.stop', { chatId })),
  'send-queued': withChat((chatId) => invoke('chat.sendQueued', { chatId })),
  'pin-chat': withChat(togglePinned),
  'archive-chat': withChat(archiveChat),
  compact: withChat((chatId) => invoke('chat.compact', { chatId })),
  init: async () => invoke('chat.init', { chatId: await ensureChat() }),
  'export-chat': withChat(exportChat),
  commit: () => {
    revealChat();
    return openCommit();
  },
  apply: withChat((chatId) => transfer('apply', chatId)),
  palette: () => (useLayout.getState().paletteOpen ? useLayout.setState({ paletteOpen: false }) : openPalette('all')),
  'find-file': () => openPalette('files'),
  'send-selection': sendSelection,
  'toggle-sidebar': () => togglePane('sidebarOpen'),
  'toggle-panel': () => togglePane('panelOpen'),
  'show-review': () => goToTab('review'),
  'show-changes': () => goToTab('changes'),
  'show-terminal': () => goToTab('terminal'),
  'show-problems': () => goToTab('problems'),
  'new-shell': () => {
    revealChat();
    return openShell();
  },
  'show-files': () => {
    changeFilesView({ isBrowsing: true });
    goToTab('files');
    passFocus(SHOWN_TAB, '.file-tree');
  },
  settings: () => openSettings(),
  'theme-system': () => setAppearance({ theme: 'system' }),
  'theme-light': () => setAppearance({ theme: 'light' }),
  'theme-dark': () => setAppearance({ theme: 'dark' }),
  'zoom-in': () => stepZoom(1),
  'zoom-out': () => stepZoom(-1),
  'zoom-reset': () => setAppearance({ zoom: 100 }),
  'show-log': () => invoke('app.showLog'),
  'install-command': async () => toast(await invoke('app.installCommand'), { tone: 'accent' }),
};

/** Commands that were given while the project was still loading. */
const early: Command[] = [];

export function runCommand(id: Command): void {
  if (isFormOpen() && !COMMANDS[id].anywhere && id !== 'stop') return;
  const { loaded, folder } = useApp.getState();
  if (COMMANDS[id].anywhere || folder) Promise.try(ACTIONS[id]).catch(toastError);
  else if (!loaded) early.push(id);
}

/** Runs commands from the menu and from shortcuts, except for a key that a terminal or an editor has handled. */
export function listenForCommands(): void {
  on('app.command', runCommand);
  useApp.subscribe(({ loaded }) => {
    if (loaded) for (const id of early.splice(0)) runCommand(id);
  });
  listenForStop(() => runCommand('stop'));
  addEventListener('keydown', (event) => {
    const id = COMMAND_IDS.find((candidate) => matchesShortcut(event, COMMANDS[candidate].shortcut));
    if (!id || event.defaultPrevented) return;
    event.preventDefault();
    runCommand(id);
  });
}
