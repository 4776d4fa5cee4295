import { mkdir, readlink, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { Environment } from '../../base/context.ts';
import { launcherFolder } from '../../base/locations.ts';
import { entryAt } from '../../base/paths.ts';

const launcher = join(launcherFolder, 'lathe');

/** Links the launcher into the user's own bin folder, which needs no privilege. Returns what it did, in words. */
export async function installCommand(env: Environment): Promise<string> {
  if (process.platform === 'win32') throw new Error('The `lathe` command is available on Linux and macOS only.');
  if (process.env.APPIMAGE) {
    throw new Error('An AppImage moves at every launch. For the `lathe` command, install the deb or the tar.gz.');
  }
  const folder = join(homedir(), '.local/bin');
  const link = join(folder, 'lathe');
  const existing = entryAt(link);
  const isOurs = existing?.isSymbolicLink() && /resources\/bin\/lathe$/i.test(await readlink(link));
  if (existing && !isOurs) throw new Error(`\`${link}\` is another program. Move it away, then try again.`);
  await mkdir(folder, { recursive: true });
  await rm(link, { force: true });
  await symlink(launcher, link);
  const isOnPath = (env.PATH ?? '').split(delimiter).some((entry) => resolve(entry) === folder);
  return isOnPath ? 'You can now run `lathe` in a terminal.' : `Linked \`${link}\`. Add \`${folder}\` to your PATH.`;
}
