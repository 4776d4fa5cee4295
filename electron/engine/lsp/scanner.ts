import { type Dirent, existsSync, type FSWatcher, opendirSync, statfsSync, statSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pacer } from '../../base/pace.ts';
import { ignoreSystemError, probe } from '../../base/system-errors.ts';
import { ignoreFilter } from '../files/ignore-rules.ts';
import { type Route, takesFile } from './routing.ts';

const MANIFEST = /\.(json|jsonc|toml|ya?ml|mod|sum|work|lock|cfg|ini|clangd)$|compile_flags\.txt$/;
const IGNORE_FILES = ['.gitignore', '.crushignore'];
const NEVER_ENTERED = ['.git', 'node_modules', '__pycache__'];
/** Files that mark a folder as a virtual environment, or as a cache such as Cargo's `target`. */
const CACHE_MARKS = ['pyvenv.cfg', 'CACHEDIR.TAG'];
const MAX_IGNORED_ENTRIES = 10_000;
const MAX_FOLDERS = 20_000;
/** Watches are shared with the user's other programs. */
const MAX_WATCHED = 4000;
/** Well below the length of the kernel's queue, which drops events unnoticed once it is full. */
const FLOOD = 2000;
/** ext4, Btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_DISKS = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** Counted across all scanners, since they share the kernel's queue. */
let eventCount = 0;

export interface DiskChange {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

interface ScanRoute {
  root: string;
  spec: Pick<Route['spec'], 'filetypes'>;
}

interface Subfolder {
  path: string;
  isIgnored: boolean;
}

interface Visit extends Subfolder {
  /** Its parent was read, so another folder may have been moved to its name. */
  mayBeReplaced: boolean;
}

type Pace = ReturnType<typeof pacer>;

interface Folder {
  inode?: number;
  stamps: Map<string, number>;
  subfolders: Subfolder[];
  entryCount: number;
  watcher?: FSWatcher;
  /** It was watched since it was read, and nothing happened in it. */
  isQuiet: boolean;
}

function statsOf(path: string) {
  return probe(() => statSync(path));
}

/** A few at a time, since one folder may hold very many. None for a folder that cannot be read. */
function* entriesOf(path: string): Generator<Dirent> {
  let folder;
  try {
    folder = opendirSync(path);
    for (let entry; (entry = folder.readSync());) yield entry;
  } catch (error) {
    ignoreSystemError(error);
  } finally {
    folder?.closeSync();
  }
}

/** A file that fell outside a limit is not gone. */
async function noteDeleted(unseen: Iterable<string>, changes: DiskChange[], pace: Pace): Promise<void> {
  for (const path of unseen) {
    await pace();
    if (!existsSync(path)) changes.push({ path, kind: 'deleted' });
  }
}

/** Linux queues an event before the write returns. Other systems are late, and network disks say nothing. */
const hasPromptEvents = (folder: string) =>
  process.platform === 'linux' && LOCAL_DISKS.includes(statfsSync(folder).type);

/** Finds what commands and the user changed. It reads every folder that is not known to be as it was. */
export class DiskScanner {
  readonly #route: ScanRoute;
  readonly #onEvent?: (path?: string) => void;
  readonly #project: string;
  readonly #mayWatch: boolean;
  readonly #folders = new Map<string, Folder>();
  #isIgnored: ReturnType<typeof ignoreFilter>;
  #scannedAt = -1;
  #eventsAtScan = 0;
  #isComplete = true;
  #isClosed = false;

  /** `onEvent` hears of each event in a watched folder, with its path unless others may have been lost. */
  constructor(
    route: ScanRoute,
    project: string,
    mayWatch = hasPromptEvents(route.root),
    onEvent?: (path?: string) => void,
  ) {
    this.#onEvent = onEvent;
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

  /** Notes the state of the disk, in which every file is new. */
  start(): Promise<DiskChange[]> {
    this.#eventsAtScan = eventCount;
    return this.#scan(true);
  }

  isIgnored(path: string): boolean {
    return this.#isIgnored(path);
  }

  /** False when the last scan left folders out. */
  get isComplete(): boolean {
    return this.#isComplete;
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
    const reached = new Set<string>();
    const wanted: Visit[] = [{ path: this.#route.root, isIgnored: false, mayBeReplaced: true }];
    const ignored: Visit[] = [];
    const enter = async (visit: Visit) => {
      await pace();
      const { path, mayBeReplaced } = visit;
      const known = this.#folders.get(path);
      const isSame = known?.isQuiet && !readsAll && (!mayBeReplaced || known.inode === statsOf(path)?.ino);
      const folder = isSame ? known : await this.#read(visit, reached.size < MAX_WATCHED, changes, pace);
      reached.add(path);
      for (const child of folder.subfolders)
        (child.isIgnored ? ignored : wanted).push({ ...child, mayBeReplaced: !isSame });
      return folder.entryCount;
    };
    for (const visit of wanted) if (!this.#isClosed && reached.size < MAX_FOLDERS) await enter(visit);
    this.#isComplete = wanted.length <= MAX_FOLDERS;
    // Generated code and the builds of sibling packages are ignored, and imported all the same.
    let room = MAX_IGNORED_ENTRIES;
    for (const visit of ignored) if (!this.#isClosed && room > 0) room -= await enter(visit);
    for (const [path, { watcher, stamps }] of this.#folders) {
      if (reached.has(path) || this.#isClosed) continue;
      watcher?.close();
      this.#folders.delete(path);
      await noteDeleted(stamps.keys(), changes, pace);
    }
    return changes;
  }

  async #read({ path, isIgnored }: Visit, hasRoom: boolean, changes: DiskChange[], pace: Pace): Promise<Folder> {
    const before = this.#folders.get(path);
    before?.watcher?.close();
    const folder: Folder = {
      inode: statsOf(path)?.ino,
      stamps: new Map(),
      subfolders: [],
      entryCount: 0,
      isQuiet: false,
    };
    this.#folders.set(path, folder);
    if (hasRoom && this.#mayWatch && !this.#isClosed) this.#watch(path, folder);
    for (const entry of entriesOf(path)) {
      if (++folder.entryCount > MAX_IGNORED_ENTRIES / 5 && isIgnored) break;
      await pace();
      const child = join(path, entry.name);
      if (entry.isDirectory()) {
        if (NEVER_ENTERED.includes(entry.name)) continue;
        const isHidden = isIgnored || this.#isIgnored(child, true);
        if (!isHidden || this.#mayHoldSources(child)) folder.subfolders.push({ path: child, isIgnored: isHidden });
        continue;
      }
      // Servers write JSON to ignored folders themselves.
      const isSetting = !isIgnored && (MANIFEST.test(child) || IGNORE_FILES.includes(entry.name));
      if (!isSetting && !takesFile(this.#route.spec, child)) continue;
      // No event here tells of a change to a link's target.
      if (entry.isSymbolicLink()) folder.isQuiet = false;
      const stats = statsOf(child);
      if (!stats?.isFile()) continue;
      const [old, stamp] = [before?.stamps.get(child), stats.mtimeMs + stats.ctimeMs + stats.size];
      folder.stamps.set(child, stamp);
      if (old !== stamp) changes.push({ path: child, kind: old === undefined ? 'created' : 'changed' });
    }
    if (before)
      await noteDeleted(
        before.stamps.keys().filter((file) => !folder.stamps.has(file)),
        changes,
        pace,
      );
    return folder;
  }

  /** A server that takes every file would be told of every log. */
  #mayHoldSources(ignored: string): boolean {
    return Boolean(this.#route.spec.filetypes) && !CACHE_MARKS.some((name) => existsSync(join(ignored, name)));
  }

  #watch(path: string, folder: Folder): void {
    const disturb = (_: unknown, name?: string | null) => {
      eventCount++;
      folder.isQuiet = false;
      // A file that is written without pause would keep the process busy.
      if (this.#isFlooded) folder.watcher?.close();
      this.#onEvent?.(name && !this.#isFlooded ? join(path, name) : undefined);
    };
    try {
      folder.watcher = watch(path, { persistent: false }, disturb).on('error', disturb);
      folder.isQuiet = true;
    } catch (error) {
      // It is gone, or the system has no watch to spare. It is then read each time.
      ignoreSystemError(error);
    }
  }
}
