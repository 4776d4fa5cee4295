import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { probe } from '../../base/system-errors.ts';

export const VENV_NAMES = ['.venv', 'venv'];
export const VENV_BIN = process.platform === 'win32' ? 'Scripts' : 'bin';

export const interpreterOf = (venv: string): string =>
  join(venv, VENV_BIN, process.platform === 'win32' ? 'python.exe' : 'python');

export const venvIn = (folder: string): string | undefined =>
  VENV_NAMES.map((name) => join(folder, name)).find((venv) => existsSync(interpreterOf(venv)));

/** The nearest from `folder` up to the project's top or, if the project is a part of one, the repository's. */
export function nearestVenv(folder: string, project: string): string | undefined {
  const above = [folder];
  for (const each of above) if (dirname(each) !== each) above.push(dirname(each));
  const inside = above.indexOf(project);
  const top = above.findIndex((each, index) => index >= inside && existsSync(join(each, '.git')));
  return above
    .slice(0, Math.max(inside, top) + 1)
    .map(venvIn)
    .find(Boolean);
}

export function sitePackagesOf(venv: string | undefined): string[] {
  if (!venv) return [];
  const versions = probe(() => readdirSync(join(venv, 'lib'))) ?? [];
  const libraries = [join(venv, 'Lib'), ...versions.map((python) => join(venv, 'lib', python))];
  return libraries.map((library) => join(library, 'site-packages')).filter((folder) => existsSync(folder));
}
