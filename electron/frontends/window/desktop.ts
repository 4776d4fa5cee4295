import { EventEmitter } from 'node:events';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { app, dialog, nativeTheme } from 'electron';
import type { Folder } from '#shared/api/window.ts';
import type { Appearance } from '#shared/appearance.ts';
import { messageOf } from '#shared/text.ts';
import type { Host } from '../../base/context.ts';
import { launchEnvironment } from '../../base/environment.ts';
import { createSecretStore, openDatabase, type Preference } from '../../engine/api/storage.ts';
import { AppWindow } from './app-window.ts';
import { createWindow } from './create-window.ts';
import { describeFolder, projectRoot } from './folders.ts';
import { systemCipher } from './key-store.ts';
import { SavedState } from './saved-state.ts';

const MAX_RECENTS = 12;

/** The running app: one window for each open project, and what they share. */
export class Desktop extends EventEmitter<{ window: [AppWindow]; changed: [] }> {
  readonly host: Host;
  readonly saved: SavedState;
  readonly windows = new Set<AppWindow>();
  appearance: Appearance;
  readonly #closing = new Set<Promise<void>>();
  readonly #earlyWarnings: string[] = [];

  constructor(dataDir: string) {
    super();
    const database = openDatabase(dataDir, (message) => this.#warn(message));
    const capabilities = { secrets: createSecretStore(database, systemCipher) };
    const environment = launchEnvironment((message) => this.#warn(message));
    this.host = { dataDir, database, environment: () => environment, capabilities };
    this.saved = new SavedState(database);
    this.appearance = this.saved.appearance.get() ?? { theme: 'system', zoom: 100 };
    nativeTheme.themeSource = this.appearance.theme;
    // Where the system withholds user namespaces, an AppImage adds this switch by itself.
    if (process.env.APPIMAGE && app.commandLine.hasSwitch('no-sandbox')) {
      this.#warn("The window runs without Chromium's sandbox, which this AppImage cannot use here. The deb can.");
    }
  }

  get recents(): Folder[] {
    return (this.saved.recents.get() ?? []).map(describeFolder);
  }

  /** Opens each folder. With none, brings up a window, or else the last project. What goes wrong is told in a window. */
  show(given: string[]): void {
    const last = this.windows.size === 0 ? this.recents.slice(0, 1).map(({ path }) => path) : [];
    const paths = given.length > 0 ? given : last;
    if (paths.length === 0) this.#anyWindow();
    for (const path of paths) {
      try {
        this.open(path);
      } catch (error) {
        this.#anyWindow().warn(messageOf(error));
      }
    }
  }

  open(path: string): void {
    const root = projectRoot(path);
    const windows = [...this.windows];
    let target = windows.find((open) => open.root === root);
    if (!target) {
      target = windows.find((open) => !open.root) ?? this.#addWindow(root);
      target.load();
      target.openProject(root, this.host);
    }
    target.focus();
    this.#putFirst(root);
  }

  async chooseFolder(): Promise<void> {
    const latest = this.recents[0];
    const { filePaths } = await dialog.showOpenDialog({
      title: 'Open folder',
      defaultPath: latest ? dirname(latest.path) : homedir(),
      properties: ['openDirectory', 'createDirectory'],
    });
    if (filePaths.length > 0) this.show(filePaths);
  }

  forget(path: string): void {
    this.#setRecents(this.#recentsWithout(path));
  }

  setAppearance({ theme = this.appearance.theme, zoom = this.appearance.zoom }: Partial<Appearance>): void {
    this.appearance = { theme, zoom };
    nativeTheme.themeSource = theme;
    for (const { window } of this.windows) window.webContents.setZoomFactor(zoom / 100);
    this.#remember(this.saved.appearance, this.appearance);
    this.#announce();
  }

  /** Waits for the projects of closed windows to stop their commands and servers. */
  async settled(): Promise<void> {
    await Promise.all(this.#closing);
  }

  #warn(message: string): void {
    if (this.windows.size === 0) this.#earlyWarnings.push(message);
    for (const open of this.windows) open.warn(message);
  }

  #recentsWithout(path: string): string[] {
    return (this.saved.recents.get() ?? []).filter((recent) => recent !== path);
  }

  #putFirst(root: string): void {
    this.#setRecents([root, ...this.#recentsWithout(root)].slice(0, MAX_RECENTS));
  }

  #setRecents(paths: string[]): void {
    this.#remember(this.saved.recents, paths);
    this.#announce();
  }

  /** A full disk must not keep a window from opening or closing. */
  #remember<Value>(preference: Preference<Value>, value: Value): void {
    try {
      preference.set(value);
    } catch (error) {
      for (const open of this.windows) open.warn(`The window's state could not be saved: ${messageOf(error)}`);
    }
  }

  #announce(): void {
    const shared = { appearance: this.appearance, recents: this.recents };
    for (const open of this.windows) open.emit('app.changed', shared);
    this.emit('changed');
  }

  #anyWindow(): AppWindow {
    let target = [...this.windows].at(-1);
    if (!target) {
      target = this.#addWindow();
      target.load();
    }
    target.focus();
    return target;
  }

  #addWindow(root?: string): AppWindow {
    const window = createWindow(this.saved.bounds(root).get(), this.appearance.zoom);
    const added = new AppWindow(window);
    this.windows.add(added);
    for (const message of this.#earlyWarnings.splice(0)) added.warn(message);
    // The last project is the one that the user last worked in, whichever was opened last.
    window.on('focus', () => {
      if (added.root && added.root !== this.recents[0]?.path) this.#putFirst(added.root);
    });
    window.on('close', () => {
      this.#remember(this.saved.bounds(added.root), { ...window.getNormalBounds(), maximized: window.isMaximized() });
    });
    window.on('closed', () => {
      this.windows.delete(added);
      const closing = added.closeProject().catch(console.error);
      this.#closing.add(closing);
      void closing.then(() => this.#closing.delete(closing));
    });
    this.emit('window', added);
    return added;
  }
}
