import type { BrowserWindow } from 'electron';
import type { Emit } from '#shared/api/map.ts';
import type { ChatSummary } from '#shared/chat.ts';
import { countOf, messageOf } from '#shared/text.ts';
import type { Host } from '../../base/context.ts';
import type { Project } from '../../engine/project/project.ts';
import { confine } from './chromium.ts';
import { describeFolder } from './folders.ts';
import { approvalNotifier } from './notifications.ts';
import { pageUrl } from './page.ts';

/** A window, and the project that it shows. */
export class AppWindow {
  readonly window: BrowserWindow;
  root?: string;
  project?: Project;
  /** Settles once the project is open, or has failed to open. */
  opened: Promise<void> = Promise.resolve();
  /** Kept until the page asks for them; after that they are sent as they come. */
  #warnings?: string[] = [];
  readonly #notify: (chats: ChatSummary[]) => void;

  constructor(window: BrowserWindow) {
    this.window = window;
    this.#notify = approvalNotifier(window, (chatId) => {
      this.focus();
      this.emit('app.showChat', chatId);
    });
    confine(window.webContents, (error) => this.warn(messageOf(error)));
  }

  readonly emit: Emit = (name, payload) => {
    if (this.window.isDestroyed()) return;
    if (name === 'chats.changed') this.#notify(payload as ChatSummary[]);
    if (!this.window.webContents.isCrashed()) this.window.webContents.send(`event:${name}`, payload);
  };

  readonly warn = (message: string): void => {
    if (this.#warnings) this.#warnings.push(message);
    else this.emit('app.warning', message);
  };

  takeWarnings(): string[] {
    const warnings = this.#warnings ?? [];
    this.#warnings = undefined;
    return warnings;
  }

  load(): void {
    this.#warnings ??= [];
    // It rejects when a later load, or closing the window, overtakes it.
    this.window.loadURL(pageUrl).catch(() => {});
  }

  /** The engine loads while the page's script does. */
  openProject(root: string, host: Host): void {
    this.root = root;
    this.window.setTitle(`${describeFolder(root).name} — Lathe`);
    this.opened = import('../../engine/project/project.ts')
      .then(({ Project }) => Project.open({ ...host, root, projectRoot: root, emit: this.emit, warn: this.warn }))
      .then((project) => void (this.project = project))
      .catch((error: unknown) => {
        this.root = undefined;
        this.warn(`\`${root}\` could not be opened: ${messageOf(error)}`);
      });
  }

  focus(): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  /** What closing the window would cut short, in words. */
  unfinishedWork(): string[] {
    if (!this.project) return [];
    const { chats, shell } = this.project;
    const turns = chats.list().filter((chat) => chat.activity !== 'idle').length;
    const jobs = shell.runningJobs().length;
    const work = [turns && countOf(turns, 'chat'), jobs && countOf(jobs, 'command')].filter(Boolean);
    return work.length > 0 ? [`${describeFolder(this.project.root).name}: ${work.join(' and ')} still running.`] : [];
  }

  async closeProject(): Promise<void> {
    await this.opened;
    await this.project?.close();
  }
}
