// What a project's sandboxes have written to caches. It is kept from one chat to the next.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, utimesSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { chatOutputDirectory, chatTempDirectory } from '../../base/locations.ts';
import { removeFolder } from '../../base/remove-folder.ts';
import { errorCode, ignoreSystemError } from '../../base/system-errors.ts';
import type { Layer } from './namespaces.ts';

const KEPT_MS = 30 * 24 * 3600 * 1000;

const hashOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);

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
  readonly #dataDir: string;
  readonly #folder: string;

  constructor(dataDir: string, projectRoot: string) {
    this.#dataDir = dataDir;
    this.#folder = join(dataDir, 'caches', hashOf(projectRoot));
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

  /** Removes each project's caches, and each chat's /tmp, that has not been used for a month. */
  async prune(): Promise<void> {
    const dataDir = this.#dataDir;
    const namesIn = async (folder: string) => (await readdir(folder).catch(ignoreSystemError)) ?? [];
    const caches = (await namesIn(join(dataDir, 'caches'))).map((name) => join(dataDir, 'caches', name));
    const temps = (await namesIn(chatOutputDirectory(dataDir, ''))).map((id) => chatTempDirectory(dataDir, id));
    for (const folder of [...caches, ...temps]) {
      const usedAt = (await stat(folder).catch(ignoreSystemError))?.mtimeMs ?? Infinity;
      if (Date.now() - usedAt > KEPT_MS) await removeFolder(folder);
    }
  }
}
