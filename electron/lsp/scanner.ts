import { type Dirent, type FSWatcher, lstatSync, opendirSync, statfsSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ignoreFilter } from '../workspace/ignore-rules.ts';
import { type Route, takesFile } from './routing.ts';
import { pacer } from './waiting.ts';

const MANIFEST = /\.(json|jsonc|toml|ya?ml|mod|sum|work|lock|cfg|ini|clangd)$|compile_flags\.txt$/;
const IGNORE_FILES = ['.gitignore', '.crushignore'];
const NEVER_ENTERED = ['.git', 'node_modules'];
const MAX_FOLDERS = 20_000;
/** Watches are shared with the user's other programs. */
const MAX_WATCHED = 4000;
/** Well below the length of the kernel's queue, which drops events unnoticed once it is full. */
const FLOOD = 2000;
/** ext4, Btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_DISKS = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** Of all scanners, since they share that queue. */
let eventCount = 0;

export interface DiskChange {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

interface Folder {
  inode?: number;
  stamps: Map<string, number>;
  subfolders: string[];
  watcher?: FSWatcher;
  /** It was watched since it was read, and nothing happened in it. */
  isQuiet: boolean;
}

function statsOf(path: string) {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** A few at a time, since one folder may hold very many. None for a folder that cannot be read. */
function* entriesOf(path: string): Generator<Dirent> {
  let folder;
  try {
    folder = opendirSync(path);
    for (let entry; (entry = folder.readSync());) yield entry;
  } catch {
    return;
  } finally {
    folder?.closeSync();
  }
}

/** Linux queues an event before the write returns. Other systems are late, and network disks say nothing. */
const hasPromptEvents = (folder: string) =>
  process.platform === 'linux' && LOCAL_DISKS.includes(statfsSync(folder).type);

/** Finds what commands and the user changed. It reads every folder that is not known to be as it was. */
export class DiskScanner {
  readonly #route: Route;
  readonly #project: string;
  readonly #mayWatch: boolean;
  readonly #folders = new Map<string, Folder>();
  #isIgnored: ReturnType<typeof ignoreFilter>;
  #scannedAt = -1;
  #eventsAtScan = 0;
  #isClosed = false;

  constructor(route: Route, project: string, mayWatch = hasPromptEvents(route.root)) {
    this.#project = project;
    this.#route = route;
    this.#mayWatch = mayWatch;
    this.#isIgnored = ignoreFilter(project, route.root, IGNORE_FILES);
  }

  /** What differs from the last scan. Calls that waited in line share one that began after they were made. */
  async changes(askedAt: number): Promise<DiskChange[]> {
    if (this.#scannedAt > askedAt) return [];
    this.#scannedAt = performance.now();
    // Between two turns, the event loop takes in all that was queued before the first.
    await nextTurn();
    await nextTurn();
    const isFlooded = this.#isFlooded;
    this.#eventsAtScan = eventCount;
    const changes = await this.#scan(isFlooded);
    if (!changes.some(({ path }) => IGNORE_FILES.includes(basename(path)))) return changes;
    this.#isIgnored = ignoreFilter(this.#project, this.#route.root, IGNORE_FILES);
    return changes.concat(await this.#scan(true));
  }

  /** Notes the state of the disk, before the server reads it. */
  async start(): Promise<void> {
    this.#eventsAtScan = eventCount;
    await this.#scan(true);
  }

  close(): void {
    this.#isClosed = true;
    for (const { watcher } of this.#folders.values()) watcher?.close();
  }

  get #isFlooded(): boolean {
    return eventCount - this.#eventsAtScan > FLOOD;
  }

  async #scan(readsAll: boolean): Promise<DiskChange[]> {
    const changes: DiskChange[] = [];
    const pace = pacer();
    // For each folder that is reached, whether its parent was read: another may have been moved to its name.
    const reached = new Map([[this.#route.root, true]]);
    for (const [path, mayBeReplaced] of reached) {
      if (this.#isClosed) return [];
      await pace();
      const known = this.#folders.get(path);
      const isSame = known?.isQuiet && !readsAll && (!mayBeReplaced || known.inode === statsOf(path)?.ino);
      const folder = isSame ? known : await this.#read(path, reached.size <= MAX_WATCHED, changes, pace);
      for (const subfolder of folder.subfolders) if (reached.size < MAX_FOLDERS) reached.set(subfolder, !isSame);
    }
    for (const [path, { watcher, stamps }] of this.#folders) {
      if (reached.has(path)) continue;
      watcher?.close();
      this.#folders.delete(path);
      for (const file of stamps.keys()) changes.push({ path: file, kind: 'deleted' });
    }
    return changes;
  }

  async #read(path: string, hasRoom: boolean, changes: DiskChange[], pace: () => Promise<void>): Promise<Folder> {
    const before = this.#folders.get(path);
    before?.watcher?.close();
    const folder: Folder = { inode: statsOf(path)?.ino, stamps: new Map(), subfolders: [], isQuiet: false };
    this.#folders.set(path, folder);
    if (hasRoom && this.#mayWatch && !this.#isClosed) this.#watch(path, folder);
    for (const entry of entriesOf(path)) {
      await pace();
      const child = join(path, entry.name);
      if (entry.isDirectory()) {
        if (!NEVER_ENTERED.includes(entry.name) && !this.#isIgnored(child, true)) folder.subfolders.push(child);
        continue;
      }
      const matters = takesFile(this.#route.spec, child) || MANIFEST.test(child) || IGNORE_FILES.includes(entry.name);
      const stats = matters ? statsOf(child) : undefined;
      if (!stats) continue;
      const [old, stamp] = [before?.stamps.get(child), stats.mtimeMs + stats.ctimeMs + stats.size];
      folder.stamps.set(child, stamp);
      if (old !== stamp) changes.push({ path: child, kind: old === undefined ? 'created' : 'changed' });
    }
    for (const file of before?.stamps.keys() ?? []) {
      if (!folder.stamps.has(file)) changes.push({ path: file, kind: 'deleted' });
    }
    return folder;
  }

  #watch(path: string, folder: Folder): void {
    const disturb = () => {
      eventCount++;
      folder.isQuiet = false;
      // A file that is written without pause would keep the process busy.
      if (this.#isFlooded) folder.watcher?.close();
    };
    try {
      folder.watcher = watch(path, { persistent: false }, disturb).on('error', disturb);
      folder.isQuiet = true;
    } catch {
      // It is gone, or the system has no watch to spare. It is then read each time.
    }
  }
}
