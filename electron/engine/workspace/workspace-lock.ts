import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkspaceContext } from '../../base/context.ts';
import { tryLock, type Unlock } from '../store/locks.ts';

const RETRY_MS = 50;

/**
 * Keeps turns and restores apart, in every Lathe process. Otherwise a turn would work on files that move under it,
 * or be blamed for them.
 */
export class WorkspaceLock {
  readonly #dataDir: string;
  readonly #name: string;
  #lastRestore: Promise<unknown> = Promise.resolve();

  constructor({ dataDir, root }: WorkspaceContext) {
    this.#dataDir = dataDir;
    this.#name = `workspace-${hash('sha256', root).slice(0, 16)}`;
  }

  /** Any number of turns can run together. A restore is soon over, so a turn waits for it. */
  async forTurn(signal: AbortSignal): Promise<Unlock> {
    for (;;) {
      const unlock = tryLock(this.#dataDir, this.#name, 'shared');
      if (unlock) return unlock;
      await sleep(RETRY_MS, undefined, { signal });
    }
  }

  /** A turn can last for hours, so a restore is refused while one runs. Restores wait for each other. */
  forRestore<Result>(restore: () => Promise<Result>): Promise<Result> {
    const result = this.#lastRestore.then(async () => {
      const unlock = tryLock(this.#dataDir, this.#name);
      if (!unlock) throw new Error('A turn is running in this project. Wait for it, or stop it, first.');
      try {
        return await restore();
      } finally {
        unlock();
      }
    });
    this.#lastRestore = Promise.allSettled([result]);
    return result;
  }
}
