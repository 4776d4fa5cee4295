import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../base/context.ts';
import { linksIn } from '../../base/links.ts';
import { userFolders } from '../../base/locations.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import { PROJECT_FILES, settingsFolders } from '../config/lookup.ts';

/** Protected in any folder: they hold Lathe's rules, or code that git or a shell runs by itself. */
const PROTECTED_NAMES = [...PROJECT_FILES, '.git', '.husky', '.githooks', '.envrc'];

export const isProtectedName = (name: string): boolean => PROTECTED_NAMES.includes(name.toLowerCase());

/** Everyday files of git's, which make it run nothing. */
const HARMLESS_IN_GIT = /\/\.git\/(index\.lock|COMMIT_EDITMSG|info\/exclude)$/;

const PROTECTED_IN_HOME = [
  '.profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshenv .zprofile .zshrc .zlogin .zlogout',
  '.cshrc .tcshrc .kshrc .config/fish .gitconfig .config/git .ssh .config/autostart .config/systemd Library/LaunchAgents',
].flatMap((line) => line.split(' '));

/** The path, and where it leads: a profile or a hook is often a link into a repository. */
export function withTarget(path: string): string[] {
  return probe(() => lstatSync(path, { throwIfNoEntry: false }) && [path, resolvePath('/', path)]) ?? [path];
}

/** The protected places of one project and its user, whether or not they exist. */
export function protectedPlaces(root: string, dataDir: string, env: Environment): string[] {
  const home = resolvePath('/', userFolders(env).home);
  const hooks = join(root, '.git/hooks');
  const places = [
    dataDir,
    ...settingsFolders(env).flatMap((folder) => [folder, join(folder, 'crush.json'), join(folder, 'crushrc')]),
    ...PROTECTED_IN_HOME.map((name) => join(home, name)),
    ...[...PROTECTED_NAMES, '.git/config'].map((name) => join(root, name)),
    hooks,
    ...linksIn(hooks).map(({ target }) => target),
  ];
  return [...new Set(places.flatMap(withTarget))];
}

/** Letter case is ignored, as some file systems ignore it. */
export function isProtected(path: string, root: string, places: string[]): boolean {
  const folded = path.replace(HARMLESS_IN_GIT, '').toLowerCase();
  const segments = (isInside(root, path) ? folded.slice(root.length) : folded).split(/[/\\]/);
  return segments.some(isProtectedName) || places.some((place) => isInside(place.toLowerCase(), folded));
}
