import type { BrowserWindow } from 'electron';
import type { PageEvents } from '#shared/api/bridge.ts';
import type { Emit } from '#shared/api/map.ts';
import type { TerminalWork } from '#shared/api/shell.ts';
import type { Warning } from '#shared/api/window.ts';
import type { ChatSummary } from '#shared/chat.ts';
import { countOf, messageOf } from '#shared/text.ts';
import type { Host, ProjectContext } from '../../base/context.ts';
import { logError } from '../../base/log.ts';
import type { Engine } from '../../engine/api/engine.ts';
import { capabilitiesOf } from './capabilities.ts';
import { confine } from './chromium.ts';
import { describeFolder } from './folders.ts';
import { chatNotifier } from './notifications.ts';
import { pageUrl } from './page.ts';

/** A window, and the project that it shows. */
export class AppWindow {
  readonly window: BrowserWindow;
  root?: string;
  engine?: Engine;
  /** Settles once the project is open, or has failed to open. */
  opened: Promise<void> = Promise.resolve();
  /** Kept until the page asks for them; after that they are sent as they come. */
  #warnings?: Warning[] = [];
  /** As the engine last told them. A window that is closing cannot wait for an answer. */
  #chats: ChatSummary[] = [];
  /** By the root of each workspace. */
  readonly #terminalWork = new Map<string, TerminalWork>();
  readonly #notify: (chats: ChatSummary[]) => void;

  constructor(window: BrowserWindow) {
    this.window = window;
    this.#notify = chatNotifier(window, {
      show: (chatId) => {
        this.focus();
        this.emit('app.showChat', chatId);
      },
      outcomeOf: async (chatId) => this.engine?.request('chat.outcome', { chatId }),
    });
    confine(window.webContents, (error) => this.warn(messageOf(error)));
  }

  readonly emit = <Name extends keyof PageEvents>(name: Name, payload: PageEvents[Name]): void => {
    if (this.window.isDestroyed()) return;
    if (name === 'chats.changed') this.#notify((this.#chats = payload as ChatSummary[]));
    if (name === 'shell.work') this.#terminalWork.set((payload as TerminalWork).root, payload as TerminalWork);
    if (!this.window.webContents.isCrashed()) this.window.webContents.send(`event:${name}`, payload);
  };

  readonly warn = (text: string, chatId?: string): void => {
    if (this.#warnings) this.#warnings.push({ text, chatId });
    else this.emit('app.warning', { text, chatId });
  };

  takeWarnings(): Warning[] {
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
    const capabilities = { ...host.capabilities, ...capabilitiesOf(this.window) };
    const context: ProjectContext = {
      ...host,
      capabilities,
      projectRoot: root,
      emit: this.emit as Emit,
      warn: this.warn,
    };
    this.opened = import('../../engine/api/engine.ts')
      .then(({ openEngine }) => openEngine(context))
      .then((engine) => void (this.engine = engine))
      .catch((error: unknown) => {
        logError('Opening a project', error);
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
    if (!this.root) return [];
    const turns = this.#chats.filter((chat) => chat.activity !== 'idle').length;
    const terminals = [...this.#terminalWork.values()];
    const jobs = terminals.reduce((sum, each) => sum + each.jobs, 0);
    const programs = terminals.flatMap((each) => each.programs);
    const work = [
      turns && countOf(turns, 'chat'),
      jobs && countOf(jobs, 'command'),
      programs.length && `${programs.join(', ')} in your ${programs.length > 1 ? 'shells' : 'shell'}`,
    ].filter(Boolean);
    return work.length > 0 ? [`${describeFolder(this.root).name}: ${work.join(' and ')} still running.`] : [];
  }

  async closeProject(): Promise<void> {
    await this.opened;
    await this.engine?.close();
  }
}
