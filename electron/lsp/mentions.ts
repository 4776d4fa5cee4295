// Where a name occurs as a word: the places to ask a server about.
import type { Position } from 'vscode-languageserver-protocol';
import { readSource } from './disk.ts';
import { linesOf } from './findings.ts';

const READ_TOGETHER = 32;
const DECLARING =
  'function\\*?|class|interface|type|enum|const|let|var|def|fn|func(?: \\([^)]*\\))?|struct|trait|define';

export const wordPattern = (name: string, before = ''): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}_$])${before}${name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\\p{L}\\p{N}_$])`, 'gu');

export function positionsOf(name: string, text: string): Position[] {
  const pattern = wordPattern(name);
  return linesOf(text).flatMap((content, line) =>
    [...content.matchAll(pattern)].map(({ index }) => ({ line, character: index })),
  );
}

/** The files that hold the word, those that seem to declare it first. */
export async function filesMentioning(name: string, paths: string[], signal: AbortSignal): Promise<string[]> {
  const [word, declaration] = [wordPattern(name), wordPattern(name, `(?:${DECLARING}) `)];
  const declaring: string[] = [];
  const others: string[] = [];
  for (let start = 0; start < paths.length; start += READ_TOGETHER) {
    signal.throwIfAborted();
    const batch = paths.slice(start, start + READ_TOGETHER);
    for (const { path, text } of await Promise.all(
      batch.map(async (file) => ({ path: file, text: await readSource(file) })),
    )) {
      if (text?.includes(name) && text.search(word) >= 0)
        (text.search(declaration) >= 0 ? declaring : others).push(path);
    }
  }
  return [...declaring, ...others];
}
