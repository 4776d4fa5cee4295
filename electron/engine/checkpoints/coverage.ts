// Which files a snapshot takes in: all but what a tool makes again, and what is too much to copy.
import { existsSync, readdirSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { countOf, formatBytes } from '#shared/text.ts';
import { pacer } from '../../base/pace.ts';
import { entryAt } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

export const MAX_SNAPSHOT_FILE_BYTES = 10 * 2 ** 20;
const MAX_FOLDER_FILES = 100_000;
const MAX_IGNORED_FOLDER_FILES = 1000;
const MAX_IGNORED_FOLDER_BYTES = 64 * 2 ** 20;
/** A folder with more left-out folders in it than this is left out as one. */
const MAX_LEFT_OUT_CHILDREN = 3;

/** Left out even where no ignore file says so. */
export const ALWAYS_REBUILT = ['node_modules', '.venv', '__pycache__'];

/** These are left out only where git ignores them. */
const BUILD_FOLDERS = new Set(
  [
    'dist build _build .build out target bin obj coverage htmlcov vendor deps venv bower_components Pods DerivedData',
    '.cache .next .nuxt .output .svelte-kit .angular .turbo .parcel-cache .vite .yarn .pnpm-store .nyc_output',
    '.gradle .tox .nox .mypy_cache .pytest_cache .ruff_cache .dart_tool .stack-work dist-newstyle .zig-cache zig-out',
    'test-results playwright-report storybook-static _site',
  ].flatMap((line) => line.split(' ')),
);
const BUILD_FOLDER_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt'];
const BUILD_FILE = /\.(o|a|so|dylib|dll|pdb|class|py[co]|tsbuildinfo|eslintcache|log|DS_Store)$/;
const OWN_TEMPORARY_FILE = /^\.lathe-.*\.tmp$/;

export interface IgnoreRules {
  isIgnored(name: string, isFolder: boolean): boolean;
  /** Files that the user's git tracks though a pattern matches them. */
  tracked: string[];
}

/** A file or link, or else a folder that is left out. Names are relative to the project, with forward slashes. */
export type Found = { name: string; stats: Stats } | { name: string; stats?: undefined; reason: string };

export const UNREADABLE = 'it could not be read';

export const isUnder = (folder: string, name: string): boolean =>
  folder === '.' || name === folder || name.startsWith(`${folder}/`);

/** Adds the folders above a file, but for the project's own. */
export function addFolders(folders: Set<string>, name: string): void {
  for (let at = posix.dirname(name); at !== '.' && !folders.has(at); at = posix.dirname(at)) folders.add(at);
}

const tooManyFiles = (limit: number) => `it has more than ${countOf(limit, 'file')}`;

/** The size above which files must be left out, for the rest to fit in `maxBytes`. Small files, the source, go last. */
export function sizeLimit(sizes: number[], maxBytes: number): number {
  const totalUpTo = (limit: number) => sizes.reduce((sum, size) => (size <= limit ? sum + size : sum), 0);
  let limit = MAX_SNAPSHOT_FILE_BYTES;
  while (totalUpTo(limit) > maxBytes) limit = Math.floor(limit / 2);
  return limit;
}

/** One search of the files and folders that the snapshot does not have. */
export class NewFiles {
  readonly #root: string;
  readonly #rules: IgnoreRules;
  readonly #known: (name: string) => string | undefined;
  readonly #ownFolder: string;
  readonly #rebuilt = new Map<string, boolean>([['.', false]]);
  readonly #pace = pacer();

  /** `known` says why a folder was left out, if it is as it was then, which saves counting its files again. */
  constructor(root: string, ownFolder: string, rules: IgnoreRules, known: (name: string) => string | undefined) {
    this.#root = root;
    this.#ownFolder = ownFolder;
    this.#rules = rules;
    this.#known = known;
  }

  async find(names: string[]): Promise<Found[]> {
    const found: Found[] = [];
    for (const [parent, siblings] of Map.groupBy(names, (name) => posix.dirname(name))) {
      if (siblings.length > MAX_FOLDER_FILES) {
        found.push({ name: parent, reason: tooManyFiles(MAX_FOLDER_FILES) });
        continue;
      }
      for (const name of siblings) {
        const more = await this.#visit(name);
        const isTooMany = more.length > MAX_IGNORED_FOLDER_FILES && found.length + more.length > 2 * MAX_FOLDER_FILES;
        for (const one of isTooMany ? this.#leaveOut(name, 'the project has too many files') : more) found.push(one);
      }
    }
    return found;
  }

  async #visit(name: string): Promise<Found[]> {
    await this.#pace();
    if (this.#isRebuilt(posix.dirname(name))) return this.#trackedUnder(name);
    const stats = this.#stat(name);
    // Node cannot name such a file, nor git's output of it.
    if (!stats) return name.includes('\uFFFD') ? [{ name, reason: 'its name is not valid UTF-8' }] : [];
    if (stats.isDirectory()) return this.#isRebuilt(name) ? this.#trackedUnder(name) : this.#visitFolder(name);
    if (OWN_TEMPORARY_FILE.test(posix.basename(name))) return [];
    if (BUILD_FILE.test(name) && this.#rules.isIgnored(name, false)) return this.#trackedUnder(name);
    return stats.isFile() || stats.isSymbolicLink() ? [{ name, stats }] : [];
  }

  async #visitFolder(name: string): Promise<Found[]> {
    const known = this.#known(name);
    if (known) return this.#leaveOut(name, known);
    const isIgnored = this.#rules.isIgnored(name, true);
    const maxFiles = isIgnored ? MAX_IGNORED_FOLDER_FILES : MAX_FOLDER_FILES;
    const found: Found[] = [];
    let [bytes, leftOutChildren] = [0, 0];
    const children = probe(() => readdirSync(join(this.#root, name)));
    if (!children) return this.#stat(name) ? [{ name, reason: UNREADABLE }] : [];
    for (const child of children) {
      if (child.toLowerCase() === '.git') continue;
      for (const one of await this.#visit(`${name}/${child}`)) {
        found.push(one);
        if (!one.stats) leftOutChildren++;
        else if (one.stats.size <= MAX_SNAPSHOT_FILE_BYTES) bytes += one.stats.size;
      }
      if (found.length > maxFiles || (isIgnored && leftOutChildren > MAX_LEFT_OUT_CHILDREN)) {
        return this.#leaveOut(name, isIgnored ? 'it is ignored by git, and too large' : tooManyFiles(maxFiles));
      }
      if (isIgnored && bytes > MAX_IGNORED_FOLDER_BYTES) {
        return this.#leaveOut(name, `it is ignored by git, and larger than ${formatBytes(MAX_IGNORED_FOLDER_BYTES)}`);
      }
    }
    return found;
  }

  #leaveOut(name: string, reason: string): Found[] {
    return [{ name, reason }, ...this.#trackedUnder(name)];
  }

  #trackedUnder(folder: string): Found[] {
    return this.#rules.tracked.flatMap((name) => {
      const stats = isUnder(folder, name) ? this.#stat(name) : undefined;
      return stats?.isFile() || stats?.isSymbolicLink() ? { name, stats } : [];
    });
  }

  #isRebuilt(folder: string): boolean {
    let isRebuilt = this.#rebuilt.get(folder);
    if (isRebuilt === undefined) {
      isRebuilt = this.#isRebuilt(posix.dirname(folder)) || folder === this.#ownFolder || this.#isBuildFolder(folder);
      this.#rebuilt.set(folder, isRebuilt);
    }
    return isRebuilt;
  }

  #isBuildFolder(folder: string): boolean {
    const base = posix.basename(folder);
    if (ALWAYS_REBUILT.includes(base)) return true;
    if (!this.#rules.isIgnored(folder, true)) return false;
    // A pattern such as `build/` also matches people's own source, which they then add by force.
    if (this.#rules.tracked.some((name) => isUnder(folder, name) && !/\/\.(git)?(keep|ignore)$/.test(name)))
      return false;
    return BUILD_FOLDERS.has(base) || BUILD_FOLDER_MARKS.some((mark) => existsSync(join(this.#root, folder, mark)));
  }

  #stat(name: string): Stats | undefined {
    return entryAt(join(this.#root, name));
  }
}
