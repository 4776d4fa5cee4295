// Git reads .worktreeinclude as it reads .gitignore, and so in silence finds nothing in one that PowerShell has written.
import { join } from 'node:path';
import { displayPath } from '../../../base/paths.ts';
import { decodeText } from '../../../base/text.ts';
import { readIfExists } from '../../files/read.ts';

export const INCLUDE_FILE = '.worktreeinclude';

const isPattern = (line: string) => line !== '' && !line.startsWith('#');

/** A pattern of the list in `folder`, as it reads from the top. */
function fromTop(line: string, folder: string): string {
  if (folder === '.') return line;
  const [, negation = '', pattern = ''] = /^(!?)(.*)$/.exec(line) ?? [];
  const inner = /\/./.test(pattern) ? pattern.replace(/^\//, '') : `**/${pattern}`;
  return `${negation}/${folder.replace(/[*?[\\]/g, '\\$&')}/${inner}`;
}

/** The patterns of the list in `folder`, if git would misread them. Throws if they cannot be read. */
export function misreadPatterns(top: string, folder: string): string[] {
  const bytes = Buffer.from(readIfExists(join(folder, INCLUDE_FILE)) ?? []);
  const meant = decodeText(bytes)
    .split(/[\r\n]/)
    // Before a letter, a backslash escapes nothing: it separates folders.
    .map((line) => line.replace(/^\s+|(?<![\\\s])\s+$/g, '').replace(/\\(?=[\p{L}\d._]|$)/gu, '/'))
    .filter(isPattern);
  if (meant.some((line) => line.includes('\ufffd') || line.includes('\0')))
    throw new Error('it is not valid UTF-8, so what it names is left out');
  const forGit = bytes.toString().split(/\r?\n/).filter(isPattern);
  return meant.join('\n') === forGit.join('\n') ? [] : meant.map((line) => fromTop(line, displayPath(top, folder)));
}
