import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { FileOrigin, Scope } from '#shared/config.ts';
import { userFolders } from '../../base/locations.ts';

export interface Lookup {
  root: string;
  home: string;
  /** Every place where a file may be, whether or not one is. Later ones win. */
  origins: FileOrigin[];
  userFile: string;
}

export const SYSTEM_FILE = '/etc/crush/crush.json';

/** Later ones win. */
export const PROJECT_FILES = ['.mcp.json', 'crush.json', '.crush.json', 'crushrc', '.crushrc'];

/** Settings writes only the first of these. */
export function formatOf(file: string): 'crush.json' | '.mcp.json' | 'crushrc' {
  const name = basename(file);
  return name === '.mcp.json' ? name : name.endsWith('crushrc') ? 'crushrc' : 'crush.json';
}

const ownerOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.uid;

/** From the repository's top down to the project, and never through a folder of another user's. */
function projectFolders(root: string): string[] {
  const owner = ownerOf(root);
  const folders = [root];
  for (let folder = root; dirname(folder) !== folder && !existsSync(join(folder, '.git'));) {
    folder = dirname(folder);
    if (ownerOf(folder) !== owner) break;
    folders.unshift(folder);
  }
  return folders;
}

/** The two folders of the user's own crush.json, which may hold keys. New settings go in the first. */
export function settingsFolders(env: NodeJS.ProcessEnv): [string, string] {
  const { config, data } = userFolders(env);
  return [
    resolve(env.CRUSH_GLOBAL_CONFIG || join(config, 'crush')),
    resolve(env.CRUSH_GLOBAL_DATA || join(data, 'crush')),
  ];
}

export function lookUp(root: string, env: NodeJS.ProcessEnv): Lookup {
  const { home } = userFolders(env);
  const [configFolder, dataFolder] = settingsFolders(env);
  const userFile = join(configFolder, 'crush.json');
  const systemFiles = process.platform === 'win32' ? [] : [SYSTEM_FILE];
  const userFiles = new Set([...systemFiles, userFile, join(configFolder, 'crushrc'), join(dataFolder, 'crush.json')]);
  const projectFiles = projectFolders(root)
    .flatMap((folder) => PROJECT_FILES.map((name) => join(folder, name)))
    .filter((file) => !userFiles.has(file));
  const within = (scope: Scope, files: string[]) => files.map((file): FileOrigin => ({ kind: 'file', scope, file }));
  return { root, home, userFile, origins: [...within('user', [...userFiles]), ...within('project', projectFiles)] };
}

/** Where a new setting goes. */
export function defaultFile({ root, userFile }: Lookup, scope: Scope): string {
  if (scope === 'user') return userFile;
  const [plain, hidden] = [join(root, 'crush.json'), join(root, '.crush.json')];
  return !existsSync(plain) && existsSync(hidden) ? hidden : plain;
}
