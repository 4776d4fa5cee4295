import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '#shared/text.ts';
// AGENTS.md and its kin.
import { logError } from '../../../base/log.ts';
import { displayPath, isInside, resolvePath } from '../../../base/paths.ts';
import { isAbsent } from '../../files/read.ts';
import { isGarbled, readInstructions } from './instruction-file.ts';

/** In the project's root, in any letter case. The local ones come last, so that they have the last word. */
const ROOT_FILES = [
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

/**
 * These files reach the model unasked, so one in the project counts only while it leads to a file in the project
 * that `mayReveal`: a cloned repository could otherwise link its AGENTS.md to a private key.
 */
export function readContextFiles(
  root: string,
  userConfig: string,
  configured: string[],
  mayReveal: (path: string) => boolean,
): ContextFiles {
  const inRoot = namesIn(root);
  const candidates = [
    join(userConfig, 'AGENTS.md'),
    join(userConfig, 'crush/CRUSH.md'),
    ...NESTED_PATHS.map((path) => join(root, path)),
    ...ROOT_FILES.flatMap((known) => inRoot.filter((name) => name.toLowerCase() === known)).map((name) =>
      join(root, name),
    ),
    ...configured,
  ].flatMap(withFolderContents);

  const found: ContextFiles = { files: [], warnings: [] };
  for (const candidate of new Set(candidates)) {
    const name = displayPath(root, candidate);
    try {
      const path = resolvePath(root, candidate);
      const text = readInstructions(path);
      if (!text || found.files.some((file) => file.text === text)) continue;
      if (isInside(root, candidate) && !isInside(root, path)) throw new Error('it is a link that leaves the project');
      if (!mayReveal(path)) throw new Error('it is a secret, or under a deny rule');
      if (text.includes('\0')) throw new Error('it is not UTF-8 text. Save it as UTF-8');
      if (isGarbled(text))
        found.warnings.push(`${name} is not UTF-8, so the model misses some characters. Save it as UTF-8.`);
      found.files.push({ name, text });
    } catch (error) {
      found.warnings.push(`${name} was left out of the model's instructions: ${messageOf(error)}.`);
    }
  }
  return found;
}
