// A Python environment outside the project is not copied, so after `pip install -e` it imports the user's own code.
import { glob, readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../../../base/context.ts';
import { isInside, resolvePath } from '../../../base/paths.ts';
import { probe } from '../../../base/system-errors.ts';

const POINTERS = '{lib/python*,Lib}/site-packages/{*.pth,__editable__*finder.py}';
const USUAL_NAMES = ['.venv', 'venv'];

/** A `.pth` file lists folders to import from. Setuptools' finder maps each package's name to the package itself. */
function importFolders(file: string, text: string): string[] {
  if (file.endsWith('.pth')) return text.split(/\r?\n/);
  const mapping = /^MAPPING\b.*/m.exec(text)?.[0] ?? '';
  return Array.from(mapping.matchAll(/'\w+': '([^']+)'/g), ([, path = '']) => dirname(path.replaceAll('\\\\', '\\')));
}

/** The user's folders that are imported from by the active environment, or by one that the project links to. */
export async function editableFolders(env: Environment, project: string, usersFolder: string): Promise<string[]> {
  const real = (path?: string) => (path && isAbsolute(path) && probe(() => resolvePath('/', path))) || [];
  const environments = [env.VIRTUAL_ENV, env.CONDA_PREFIX, ...USUAL_NAMES.map((name) => join(project, name))];
  const found = [];
  for (const cwd of new Set(environments.flatMap(real))) {
    if (isInside(usersFolder, cwd)) continue;
    for await (const file of glob(POINTERS, { cwd }))
      found.push(...importFolders(file, await readFile(join(cwd, file), 'utf8').catch(() => '')));
  }
  return [...new Set(found.flatMap(real))].filter((folder) => isInside(usersFolder, folder));
}
