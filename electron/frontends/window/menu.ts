import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { type Command, COMMANDS } from '#shared/commands.ts';
import type { Desktop } from './desktop.ts';
import { showLog } from './show-log.ts';

const SEPARATOR: Item = { type: 'separator' };
const isMac = process.platform === 'darwin';

function template(desktop: Desktop): Item[] {
  const item = (id: Command): Item => ({
    id,
    label: COMMANDS[id].title,
    accelerator: COMMANDS[id].shortcut,
    click: (_item, window) => [...desktop.windows].find((open) => open.window === window)?.emit('app.command', id),
  });
  const groups = (...lists: Command[][]): Item[] => lists.flatMap((ids) => [SEPARATOR, ...ids.map(item)]).slice(1);
  const settings = groups(['settings', 'install-command']);
  const recents = desktop.recents.map(({ path, label }) => ({
    // A single ampersand would mark an access key.
    label: label.replaceAll('&', '&&'),
    click: () => desktop.show([path]),
  }));
  const macAppMenu: Item = {
    label: app.name,
    submenu: [
      { role: 'about' },
      SEPARATOR,
      ...settings,
      SEPARATOR,
      { role: 'services' },
      { role: 'hide' },
      { role: 'hideOthers' },
      SEPARATOR,
      { role: 'quit' },
    ],
  };
  const file: Item[] = [
    item('new-chat'),
    item('new-shell'),
    // On macOS the menu outlives the last window.
    { ...item('open-folder'), click: () => void desktop.chooseFolder() },
    { label: 'Open recent', enabled: recents.length > 0, submenu: recents },
    SEPARATOR,
    ...(isMac ? [] : [...settings, SEPARATOR]),
    { role: 'close' },
    ...(isMac ? [] : [{ role: 'quit' } as const]),
  ];
  const view: Item[] = [
    ...groups(
      ['palette', 'find-file', 'toggle-sidebar', 'toggle-panel'],
      ['show-review', 'show-changes', 'show-terminal', 'show-problems', 'show-files'],
      ['theme-system', 'theme-light', 'theme-dark'],
      ['zoom-in', 'zoom-out', 'zoom-reset'],
    ),
    SEPARATOR,
    { role: 'togglefullscreen' },
    { role: 'toggleDevTools' },
  ];
  const chat = groups(
    ['focus-composer', 'send-selection', 'focus-approval', 'send-queued', 'stop'],
    ['find-in-chat', 'search-chats', 'next-chat', 'previous-chat'],
    ['compact', 'init', 'export-chat'],
    ['pin-chat', 'archive-chat'],
  );
  const help: Item[] = [
    // It must also work when the page does not.
    { ...item('show-log'), click: () => void showLog(desktop.host.dataDir) },
    ...(isMac ? [] : [{ role: 'about' } as const]),
  ];
  return [
    ...(isMac ? [macAppMenu] : []),
    { label: '&File', submenu: file },
    { role: 'editMenu' },
    { label: '&View', submenu: view },
    { label: '&Chat', submenu: chat },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    { role: 'help', submenu: help },
  ];
}

export function installMenu(desktop: Desktop): void {
  const build = () => Menu.setApplicationMenu(Menu.buildFromTemplate(template(desktop)));
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  desktop.on('changed', build);
  build();
}
