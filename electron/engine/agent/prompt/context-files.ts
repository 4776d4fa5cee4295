// AGENTS.md and its kin.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '#shared/text.ts';
import type { Environment } from '../../../base/context.ts';
import { userFolders } from '../../../base/locations.ts';
import { logError } from '../../../base/log.ts';
import { displayPath, isInside, resolvePath } from '../../../base/paths.ts';
import { probe } from '../../../base/system-errors.ts';
import { isAbsent, statIfExists } from '../../files/read.ts';
import type { Actor } from '../../permissions/effects.ts';
import type { AgentServices } from '../services.ts';
import { isGarbled, readInstructions } from './instruction-file.ts';

/** In any letter case. The local ones come last, so that they have the last word. */
const FILE_NAMES = [
  'agents.md',
  'claude.md',
  'crush.md',
  'gemini.md',
  '.cursorrules',
  'claude.local.md',
  'crush.local.md',
];
const NESTED_PATHS = ['.github/copilot-instructions.md', '.cursor/rules'];
const MAX_FILES_PER_FOLDER = 50;
const MAX_IMPORT_HOPS = 4;
const MAX_IMPORTS = 50;
const CODE = /^(```|~~~).*?(^\1|$(?![^]))|`[^`\n]*`/gms;
const IMPORT = /(?<=^|\s)@(\S{1,500}?)[.,:;)]*(?=\s|$)/g;

export interface ContextFiles {
  files: { name: string; text: string }[];
  warnings: string[];
}

/** Most of the places that may hold instructions do not exist, or are files. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).toSorted();
  } catch (error) {
    if (!isAbsent(error)) logError('Listing a folder of instructions', error);
    return [];
  }
}

function withFolderContents(path: string): string[] {
  const names = namesIn(path).filter((name) => /\.(mdc?|txt)$/i.test(name));
  return [path, ...names.slice(0, MAX_FILES_PER_FOLDER).map((name) => join(path, name))];
}

/** The files of instructions that lie directly in a folder. */
export function instructionFilesIn(folder: string): string[] {
  const names = namesIn(folder);
  return FILE_NAMES.flatMap((known) => names.filter((name) => name.toLowerCase() === known)).map((name) =>
    join(folder, name),
  );
}

/**
 * From the repository's top down to the root. Without a repository, the root alone. A home folder that is kept in git
 * does not count as one, or any download in it could import the user's private files.
 */
function foldersDownTo(root: string, env: Environment): string[] {
  const home = resolvePath(root, userFolders(env).home);
  const folders = [root];
  for (let folder = root; !existsSync(join(folder, '.git')); folders.unshift(folder)) {
    folder = dirname(folder);
    if (folder === home || dirname(folder) === folder) return [root];
  }
  return folders;
}

/** Those that hold for a whole chat, the most general first. */
export const standingInstructions = (root: string, env: Environment, configured: string[]): string[] =>
  [
    join(userFolders(env).config, 'AGENTS.md'),
    join(userFolders(env).config, 'crush/CRUSH.md'),
    ...foldersDownTo(root, env).flatMap((folder) => [
      ...NESTED_PATHS.map((path) => join(folder, path)),
      ...instructionFilesIn(folder),
    ]),
    ...configured,
  ].flatMap(withFolderContents);

/** The files that a text names as `@path`, outside code. Any other `@` word is only a word. */
const importsOf = (file: string, text: string): string[] =>
  Array.from(
    text.replace(CODE, '').matchAll(IMPORT),
    ([, written = '']) => probe(() => resolvePath(dirname(file), written)) ?? '',
  ).filter((path) => path && probe(() => statIfExists(path)?.isFile()));

/**
 * These files reach the model unasked, so one in the repository counts only while it leads to a file there that is
 * no secret: a cloned repository could otherwise link its AGENTS.md to a private key, or import one.
 */
export async function readContextFiles(
  { root, gate, environment }: AgentServices,
  actor: Actor,
  candidates: string[],
): Promise<ContextFiles> {
  const [top = root] = foldersDownTo(root, await environment());
  const found: ContextFiles = { files: [], warnings: [] };
  const visited = new Set<string>();
  let imports = 0;

  async function add(candidate: string, hops: number, isRepositorys: boolean): Promise<void> {
    if (visited.has(candidate)) return;
    visited.add(candidate);
    const name = displayPath(root, candidate);
    try {
      const path = resolvePath(root, candidate);
      const text = readInstructions(path);
      if (!text || found.files.some((file) => file.text === text)) return;
      if (isRepositorys && !isInside(top, path)) {
        if (hops === 0) throw new Error('it is a link that leaves the project');
        const { outcome } = await gate.judge(
          { tool: 'view', effects: [{ kind: 'read', path, reveals: 'content' }] },
          actor,
        );
        if (outcome !== 'allow')
          throw new Error('it is imported from outside the project. A rule that allows viewing it lets it in');
      }
      if (!gate.mayReveal('view', path, 'content', actor)) throw new Error('it is a secret, or under a deny rule');
      if (text.includes('\0')) throw new Error('it is not UTF-8 text. Save it as UTF-8');
      if (hops > 0 && ++imports > MAX_IMPORTS) throw new Error(`there are more than ${MAX_IMPORTS} imports`);
      if (isGarbled(text))
        found.warnings.push(`${name} is not UTF-8, so the model misses some characters. Save it as UTF-8.`);
      found.files.push({ name, text });
      for (const imported of hops < MAX_IMPORT_HOPS ? importsOf(path, text) : []) {
        await add(imported, hops + 1, isRepositorys || isInside(top, imported));
      }
    } catch (error) {
      found.warnings.push(`${name} was left out of the model's instructions: ${messageOf(error)}.`);
    }
  }

  for (const candidate of candidates) await add(candidate, 0, isInside(top, candidate));
  return found;
}
