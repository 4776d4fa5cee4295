// Sorts what git ignores into dependencies, caches, and what may be somebody's work.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { displayPath, isInside } from '../../../base/paths.ts';
import { readContent, sameVersion } from '../../checkpoints/versions.ts';
import { statIfExists } from '../../files/read.ts';
import { installedFolders, isUnder } from '../../git/installed-folders.ts';
import { fieldsOf, type Trees } from '../../git/trees.ts';
import { isBuiltPackage } from './built-packages.ts';
import type { Checkout } from './checkout.ts';
import { INCLUDE_FILE, misreadPatterns } from './include-list.ts';

const MAX_COMPARED_BYTES = 2 ** 20;
const DEPENDENCIES =
  /(^|\/)(node_modules|bower_components|vendor|Pods|\.bundle|\.yarn(\/(cache|unplugged|install-state\.gz))?|\.pnp\.[^/]+|\.husky\/_|[^/]+\.egg-info)$/;
const CACHES = /(^|\/)(__pycache__|\.(mypy|pytest|ruff|parcel)[_-]cache|\.(next|nuxt|turbo|gradle|tox)|\.DS_Store)$/;

const isDependency = (folder: string, path: string) =>
  DEPENDENCIES.test(path) || existsSync(join(folder, path, 'pyvenv.cfg')) || isBuiltPackage(folder, path);

const pathsIn = (listing: Buffer) => fieldsOf(listing).map((path) => path.replace(/\/$/, ''));

/** What no snapshot holds. A folder that holds only ignored files is listed, and so are they. */
async function listIgnored(git: Trees): Promise<string[]> {
  const list = async (...options: string[]) =>
    pathsIn(await git.bytes(['ls-files', '-z', '--exclude-standard', ...options]));
  const [ignored, untracked, tracked] = await Promise.all([
    list('--others', '--ignored', '--directory'),
    list('--others'),
    list(),
  ]);
  return [...ignored, ...installedFolders(untracked, tracked)];
}

/** A file counts if a list names it and git ignores it. */
async function listIncluded(git: Trees, patterns: string[]): Promise<string[]> {
  const lists = [`--exclude-per-directory=${INCLUDE_FILE}`, ...patterns.map((pattern) => `--exclude=${pattern}`)];
  const named = await git.bytes(['ls-files', '-z', '--others', '--ignored', ...lists]);
  return pathsIn((await git.attempt(['check-ignore', '-z', '--stdin'], named)).stdout);
}

/** The dependency folders, and what `.worktreeinclude` names at the top or in `project`. Relative to the top. */
export async function ignoredToCopy(
  users: Trees,
  project: string,
  onFault: (path: string, error: unknown) => void,
): Promise<string[]> {
  const listed = (await listIgnored(users)).filter((path) => isDependency(users.folder, path));
  const withLists = [...new Set([users.folder, project])].filter((folder) => existsSync(join(folder, INCLUDE_FILE)));
  const patterns = withLists.flatMap((folder) => {
    try {
      return isInside(users.folder, folder) ? misreadPatterns(users.folder, folder) : [];
    } catch (error) {
      onFault(displayPath(users.folder, join(folder, INCLUDE_FILE)), error);
      return [];
    }
  });
  return [...listed, ...(withLists.length > 0 ? await listIncluded(users, patterns) : [])].filter(
    (path) => !isUnder(listed, path),
  );
}

/** The ignored files and folders that no installer or compiler would make again, and that the user lacks. */
export async function ignoredWork({ chats, users }: Checkout, written: string[]): Promise<string[]> {
  const ignored = await listIgnored(chats);
  const isCache = (path: string) => CACHES.test(path) || existsSync(join(chats.folder, path, 'CACHEDIR.TAG'));
  const remade = ignored.filter((path) => isDependency(chats.folder, path) || isCache(path));
  const passedOver = new Set([...remade, ...ignored.map(dirname)]);
  const work = written.filter(
    (path) => remade.some((folder) => isInside(join(chats.folder, folder), path)) && existsSync(path),
  );
  for (const name of ignored.filter((path) => !passedOver.has(path) && !isUnder(remade, path))) {
    const both = [chats.folder, users.folder].map((folder) => join(folder, name));
    const areSmall = both
      .map((path) => statIfExists(path))
      .every((stats) => stats?.isFile() && stats.size < MAX_COMPARED_BYTES);
    const isCopy = areSmall && sameVersion(await readContent(both[0]!), await readContent(both[1]!));
    if (!isCopy) work.push(both[0]!);
  }
  return work;
}
