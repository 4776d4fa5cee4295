import { existsSync, mkdirSync } from 'node:fs';
import type { WorkspaceContext } from '../../base/context.ts';
import type { Confine } from '../../base/enclosure.ts';
import { chatTempDirectory } from '../../base/locations.ts';
import type { ChatSandbox } from './chat-sandbox.ts';
import type { Platform } from './platform.ts';
import { TempLoan } from './temp-loan.ts';
import { inChatsTemp } from './temp-paths.ts';

/** A workspace's sandboxes, one for each chat. Nothing is loaded or started before it is needed. */
export class Sandboxes {
  readonly #context: WorkspaceContext;
  readonly #chats = new Map<string, Promise<ChatSandbox>>();
  readonly #loans = new Map<string, TempLoan>();
  #platform: Promise<Platform> | undefined;

  constructor(context: WorkspaceContext) {
    this.#context = context;
  }

  platform(): Promise<Platform> {
    return (this.#platform ??= Promise.all([import('./platform.ts'), this.#context.environment()]).then(
      ([{ probePlatform }, env]) => probePlatform(this.#context.root, env),
    ));
  }

  of(chatId: string): Promise<ChatSandbox> {
    const sandbox = this.#chats.get(chatId) ?? this.#create(chatId);
    this.#chats.set(chatId, sandbox);
    return sandbox;
  }

  /** Whether an address leads to a server that the chat started in its sandbox. */
  async serves(chatId: string, address: string): Promise<boolean> {
    const { hostname = '', port, protocol } = URL.parse(address) ?? {};
    if (!['localhost', '127.0.0.1', '[::1]', '0.0.0.0'].includes(hostname)) return false;
    const sandbox = await this.#chats.get(chatId);
    return (await sandbox?.serves(Number(port || (protocol === 'https:' ? 443 : 80)))) ?? false;
  }

  /** Where a file tool finds `path`, once the chat's commands have a /tmp of their own or, with `willConfine`, are about to. */
  async locate(chatId: string, path: string, willConfine: boolean): Promise<string> {
    if (!path.startsWith('/tmp')) return path;
    const temp = chatTempDirectory(this.#context.dataDir, chatId);
    if (!existsSync(temp)) {
      if (!willConfine || !(await this.platform()).keeps.includes('tmp')) return path;
      mkdirSync(temp, { recursive: true, mode: 0o700 });
    }
    return process.platform === 'linux' ? inChatsTemp(path, temp, this.#context.root) : path;
  }

  /** For a command that runs outside. Nothing if the chat has no /tmp of its own. */
  lendTemp(chatId: string): Confine | undefined {
    const temp = chatTempDirectory(this.#context.dataDir, chatId);
    if (process.platform !== 'linux' || !existsSync(temp)) return undefined;
    const loan = this.#loans.get(chatId) ?? new TempLoan(temp, this.#context.root);
    this.#loans.set(chatId, loan);
    return loan.around;
  }

  async close(): Promise<void> {
    await Promise.all(this.#chats.values().map(async (sandbox) => (await sandbox).close()));
  }

  async #create(chatId: string): Promise<ChatSandbox> {
    const [{ ChatSandbox }, platform] = await Promise.all([import('./chat-sandbox.ts'), this.platform()]);
    return new ChatSandbox(this.#context, chatId, platform);
  }
}
