import { create } from 'zustand';
import { messageOf } from '#shared/text.ts';
import type { Tone } from '../ui/theme.ts';

export type SideTab = 'review' | 'changes' | 'files' | 'terminal' | 'problems';

export const SETTINGS_PAGES = {
  models: 'Models',
  permissions: 'Permissions',
  sandbox: 'Sandbox',
  activity: 'Activity',
  tools: 'Tools',
  mcp: 'MCP servers',
  setup: 'Your setup',
  trust: 'Trust',
  snapshots: 'Snapshots',
  worktrees: 'Worktrees',
  appearance: 'Appearance',
};
export type SettingsPage = keyof typeof SETTINGS_PAGES;

export interface Toast {
  id: number;
  tone: Tone;
  text: string;
  action?: { label: string; run: () => void };
  /** The chat that it is about. */
  chatId?: string;
  /** The user has moved to another chat since it came up, so it now shows only in its own. */
  isLeftBehind?: boolean;
  /** It came up while Settings was open. */
  isFromSettings: boolean;
}

interface Layout {
  /** Too narrow for panes side by side: the sidebar and the side panel then cover the chat. */
  narrow: boolean;
  sidebarOpen: boolean;
  sidebarWidth: number;
  panelOpen: boolean;
  panelWidth?: number;
  tab: SideTab;
  badges: Partial<Record<SideTab, { count: number; tone: Tone }>>;
  settingsPage?: SettingsPage;
  paletteOpen: boolean;
  /** What the palette finds, and what it starts with. */
  palette: { finds: 'all' | 'files'; query: string };
  toasts: Toast[];
}

const MAX_TOASTS = 4;
// A page can start with a width of 0, which must not count as narrow.
const narrowWindow = matchMedia('(0px < width < 900px)');
let nextToastId = 0;

export const useLayout = create<Layout>(() => ({
  narrow: narrowWindow.matches,
  sidebarOpen: !narrowWindow.matches,
  sidebarWidth: 240,
  panelOpen: false,
  tab: 'changes',
  badges: {},
  paletteOpen: false,
  palette: { finds: 'all', query: '' },
  toasts: [],
}));

narrowWindow.addEventListener('change', ({ matches: narrow }) =>
  useLayout.setState({ narrow, sidebarOpen: !narrow, panelOpen: false }),
);

/** Closes whatever covers the chat: Settings, the palette and, in a narrow window, the panes. */
export function revealChat(): void {
  useLayout.setState({ settingsPage: undefined, paletteOpen: false });
  if (useLayout.getState().narrow) useLayout.setState({ sidebarOpen: false, panelOpen: false });
}

/** Shows a tab of the side panel. It never moves the focus. */
export const openTab = (tab: SideTab): void => useLayout.setState({ tab, panelOpen: true });

export function togglePane(pane: 'sidebarOpen' | 'panelOpen'): void {
  const wasOpen = useLayout.getState()[pane];
  revealChat();
  useLayout.setState({ [pane]: !wasOpen });
}

/** A count of 0 shows no badge. */
export const setTabBadge = (tab: SideTab, count: number, tone: Tone = 'neutral'): void =>
  useLayout.setState(({ badges }) => ({ badges: { ...badges, [tab]: { count, tone } } }));

export const openPalette = (finds: Layout['palette']['finds'], query = ''): void =>
  useLayout.setState({ paletteOpen: true, palette: { finds, query }, settingsPage: undefined });

export const openSettings = (page: SettingsPage = 'models'): void => useLayout.setState({ settingsPage: page });

export const closeSettings = (): void => useLayout.setState({ settingsPage: undefined });

/** Backticks in the text mark code. */
export function toast(text: string, options: Partial<Pick<Toast, 'tone' | 'action' | 'chatId'>> = {}): void {
  const isFromSettings = useLayout.getState().settingsPage !== undefined;
  const added: Toast = { id: nextToastId++, tone: 'neutral', text, isFromSettings, ...options };
  useLayout.setState(({ toasts }) => ({
    toasts: [...toasts.filter((shown) => shown.text !== text || shown.chatId !== added.chatId), added].slice(
      -MAX_TOASTS,
    ),
  }));
}

/** For `invoke(…).catch(toastError)`. */
export const toastError = (error: unknown): void => toast(messageOf(error), { tone: 'danger' });

export const isToastShown = ({ chatId, isLeftBehind }: Toast, currentId?: string): boolean =>
  !isLeftBehind || chatId === currentId;

/** On a move to another chat: an error was about what the user did there, and a chat's own toasts stay with it. */
export const leaveToasts = (): void =>
  useLayout.setState(({ toasts }) => ({
    toasts: toasts
      .filter(({ chatId, tone }) => chatId !== undefined || tone !== 'danger')
      .map((shown) => ({ ...shown, isLeftBehind: shown.chatId !== undefined })),
  }));

export const dismissToast = (id: number): void =>
  useLayout.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
