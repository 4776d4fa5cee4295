// What a project's sandboxes have written to caches. It is kept from one chat to the next.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, statSync, utimesSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { errorCode, ignoreSystemError } from '../../base/system-errors.ts';
import type { Layer } from './namespaces.ts';

const KEPT_MS = 30 * 24 * 3600 * 1000;

const hashOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Go makes its modules read-only, and the kernel a layer's work folder. */
async function removeFolder(path: string): Promise<void> {
  await new Promise((done) => execFile('/bin/chmod', ['-R', 'u+rwX', path], done));
  await rm(path, { recursive: true, force: true });
}

/** Nothing if another sandbox has it. The system lets go of such a name when its process dies. */
async function claim(folder: string): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy())
    .listen(`\0lathe-${hashOf(folder)}`)
    .unref();
  return once(server, 'listening').then(
    () => server,
    (error: unknown) => {
      if (errorCode(error) !== 'EADDRINUSE') throw error;
      return undefined;
    },
  );
}

export class CacheStore {
  /** For the tools that are pointed here. Any number of sandboxes share it. */
  readonly own: string;
  readonly #all: string;
  readonly #folder: string;

  constructor(dataDir: string, projectRoot: string) {
    this.#all = join(dataDir, 'caches');
    this.#folder = join(this.#all, hashOf(projectRoot));
    this.own = join(this.#folder, 'own');
    mkdirSync(this.own, { recursive: true, mode: 0o700 });
    utimesSync(this.#folder, new Date(), new Date());
  }

  /** A layer can be mounted only once at a time, so chats that run side by side each get a set. Linux only. */
  async claimLayers(lowers: string[]): Promise<{ layers: Layer[]; release(): void }> {
    for (let number = 1; ; number++) {
      const set = join(this.#folder, `layers-${number}`);
      const lock = await claim(set);
      if (!lock) continue;
      const layers = lowers.map((lower) => ({ lower, folder: join(set, hashOf(lower)) }));
      for (const { folder } of layers) {
        for (const name of ['upper', 'work', 'merged']) mkdirSync(join(folder, name), { recursive: true });
      }
      return { layers, release: () => void lock.close() };
    }
  }

  /** Removes those of projects that have not used theirs for a month. */
  async prune(): Promise<void> {
    for (const name of (await readdir(this.#all).catch(ignoreSystemError)) ?? []) {
      const folder = join(this.#all, name);
      if (Date.now() - statSync(folder).mtimeMs > KEPT_MS) await removeFolder(folder);
    }
  }
}
