// Gives a worktree copies of what git ignores and tests need. No copy leads back into the user's folder.
import { constants, type Dirent, lstatSync, type Stats } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readFile, readlink, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { isInside, rebasePath, resolvePath } from '../../../base/paths.ts';
import { mapInGroups } from '../../checkpoints/in-groups.ts';
import { statIfExists } from '../../files/read.ts';
import type { Trees } from '../../git/trees.ts';
import { isBuiltPackage } from './built-packages.ts';
import { ignoredToCopy } from './ignored-files.ts';

/** Files in which installers write down where they installed: launchers, and Python's editable installs. */
const HOLDS_PATHS =
  /[/\\](\.?bin|Scripts)[/\\][^/\\]+$|\.(pth|egg-link)$|[/\\](__editable__[^/\\]*\.py|_editable_[^/\\]*\.py|direct_url\.json|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^/\\]*)$/;
const MAX_REWRITTEN_BYTES = 2 ** 20;

interface Copying {
  /** The top folders. */
  from: string;
  to: string;
  signal: AbortSignal;
  /** Any file of a build may name its source, as a stub does. */
  isBuild?: boolean;
}

async function copyLink(source: string, target: string, { from, to }: Copying): Promise<void> {
  const written = await readlink(source);
  const pointsAt = resolve(dirname(source), written);
  const isPortable = !isAbsolute(written) && isInside(from, pointsAt);
  // The user's folder may be reached through another link, such as that of `npm link`.
  const inFolder = [pointsAt, resolvePath('/', pointsAt)].find((path) => isInside(from, path));
  await symlink(isPortable ? written : rebasePath(inFolder ?? pointsAt, from, to), target);
}

async function copyPlainFile(source: string, target: string, { from, to, isBuild }: Copying): Promise<void> {
  const stats = isBuild || HOLDS_PATHS.test(source) ? await lstat(source) : undefined;
  const bytes = stats && stats.size < MAX_REWRITTEN_BYTES ? await readFile(source) : undefined;
  if (bytes?.includes(from) && !bytes.includes(0)) {
    const [old, fresh] = [from, to].map((path) => Buffer.from(path).toString('latin1'));
    const text = bytes.toString('latin1').replace(new RegExp(`${RegExp.escape(old!)}(?![\\w.-])`, 'g'), () => fresh!);
    await writeFile(target, text, { encoding: 'latin1', mode: stats?.mode });
  } else await copyFile(source, target, constants.COPYFILE_FICLONE);
}

/** Never by hard links, through which a write would reach the user's file. */
async function copyTree(source: string, target: string, copying: Copying): Promise<void> {
  const waiting: { path: string; kind: Dirent | Stats }[] = [{ path: source, kind: await lstat(source) }];
  while (waiting.length > 0) {
    await mapInGroups(waiting.splice(0), async ({ path, kind }) => {
      copying.signal.throwIfAborted();
      const copy = target + path.slice(source.length);
      if (kind.isSymbolicLink()) return copyLink(path, copy, copying);
      if (kind.isFile()) return copyPlainFile(path, copy, copying);
      // Compiled Python names the source that it came from.
      if (!kind.isDirectory() || basename(path) === '__pycache__') return;
      await mkdir(copy);
      for (const entry of await readdir(path, { withFileTypes: true }))
        waiting.push({ path: path + sep + entry.name, kind: entry });
    });
  }
}

/** Each file or folder appears whole, by way of `staging`. Nothing is overwritten. Returns what could not be copied. */
export async function copyDependencies(
  users: Trees,
  { project, staging, ...copying }: Copying & { project: string; staging: string },
): Promise<{ path: string; error: unknown }[]> {
  const failures: { path: string; error: unknown }[] = [];
  for (const path of await ignoredToCopy(users, project, (list, error) => failures.push({ path: list, error }))) {
    const source = join(users.folder, path);
    const target = rebasePath(source, copying.from, copying.to);
    try {
      if (statIfExists(target, lstatSync) || resolvePath('/', dirname(target)) !== dirname(target)) continue;
      await rm(staging, { recursive: true, force: true });
      await copyTree(source, staging, { ...copying, isBuild: isBuiltPackage(users.folder, path) });
      await mkdir(dirname(target), { recursive: true });
      if (statIfExists(staging, lstatSync)) await rename(staging, target);
    } catch (error) {
      copying.signal.throwIfAborted();
      failures.push({ path, error });
    }
  }
  return failures;
}
