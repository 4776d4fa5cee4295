import type { WorkspaceContext } from '../../base/context.ts';
import type { ChatSandbox } from './chat-sandbox.ts';
import type { Platform } from './platform.ts';

/** A workspace's sandboxes, one for each chat. Nothing is loaded or started before it is needed. */
export class Sandboxes {
  readonly #context: WorkspaceContext;
  readonly #chats = new Map<string, Promise<ChatSandbox>>();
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

  async close(): Promise<void> {
    await Promise.all(this.#chats.values().map(async (sandbox) => (await sandbox).close()));
  }

  async #create(chatId: string): Promise<ChatSandbox> {
    const [{ ChatSandbox }, platform] = await Promise.all([import('./chat-sandbox.ts'), this.platform()]);
    return new ChatSandbox(this.#context, chatId, platform);
  }
}
