export interface CommandSpec {
  title: string;
  /** An Electron accelerator. */
  shortcut?: string;
  /** It works in a window that has no folder open. */
  anywhere?: boolean;
}

const commands = {
  'new-chat': { title: 'New chat', shortcut: 'CmdOrCtrl+N' },
  'open-folder': { title: 'Open folder…', shortcut: 'CmdOrCtrl+O', anywhere: true },
  'find-in-chat': { title: 'Find in the chat', shortcut: 'CmdOrCtrl+F' },
  'search-chats': { title: 'Search chats', shortcut: 'CmdOrCtrl+Shift+F' },
  'next-chat': { title: 'Next chat', shortcut: 'CmdOrCtrl+PageDown' },
  'previous-chat': { title: 'Previous chat', shortcut: 'CmdOrCtrl+PageUp' },
  'focus-composer': { title: 'Write a message', shortcut: 'CmdOrCtrl+L' },
  'focus-approval': { title: 'Go to the question', shortcut: 'CmdOrCtrl+Shift+A' },
  stop: { title: 'Stop the turn', shortcut: 'CmdOrCtrl+.' },
  'send-queued': { title: 'Send the queued messages now' },
  'pin-chat': { title: 'Pin or unpin the chat' },
  'archive-chat': { title: 'Archive the chat' },
  compact: { title: 'Compact the chat' },
  init: { title: 'Draft an AGENTS.md' },
  'export-chat': { title: 'Export chat as Markdown…' },
  commit: { title: 'Commit…' },
  apply: { title: 'Apply the worktree to my folder' },
  palette: { title: 'Command palette', shortcut: 'CmdOrCtrl+K' },
  'find-file': { title: 'Go to file…', shortcut: 'CmdOrCtrl+P' },
  'send-selection': { title: 'Add the selection to the message', shortcut: 'CmdOrCtrl+Shift+L' },
  'toggle-sidebar': { title: 'Toggle sidebar', shortcut: 'CmdOrCtrl+B' },
  'toggle-panel': { title: 'Toggle side panel', shortcut: 'CmdOrCtrl+J' },
  'show-review': { title: 'Show review', shortcut: 'CmdOrCtrl+1' },
  'show-changes': { title: 'Show changes', shortcut: 'CmdOrCtrl+2' },
  'show-terminal': { title: 'Show terminal', shortcut: 'CmdOrCtrl+3' },
  'show-problems': { title: 'Show problems', shortcut: 'CmdOrCtrl+4' },
  'new-shell': { title: 'New shell' },
  'show-files': { title: 'Show files', shortcut: 'CmdOrCtrl+5' },
  settings: { title: 'Settings', shortcut: 'CmdOrCtrl+,' },
  'theme-system': { title: 'Use the system theme', anywhere: true },
  'theme-light': { title: 'Use the light theme', anywhere: true },
  'theme-dark': { title: 'Use the dark theme', anywhere: true },
  'zoom-in': { title: 'Zoom in', shortcut: 'CmdOrCtrl+=', anywhere: true },
  'zoom-out': { title: 'Zoom out', shortcut: 'CmdOrCtrl+-', anywhere: true },
  'zoom-reset': { title: 'Actual size', shortcut: 'CmdOrCtrl+0', anywhere: true },
  'show-log': { title: 'Show log', anywhere: true },
  'install-command': { title: 'Put lathe on the PATH', anywhere: true },
} satisfies Record<string, CommandSpec>;

export type Command = keyof typeof commands;

/** What the menus, the palette and the keyboard can ask of a window. */
export const COMMANDS: Record<Command, CommandSpec> = commands;

export const COMMAND_IDS = Object.keys(COMMANDS) as Command[];
