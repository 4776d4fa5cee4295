// Where a name occurs as a word: the places to ask a server about.
import type { Position } from 'vscode-languageserver-protocol';
import { ripgrep, type Search } from '../files/ripgrep.ts';
import { linesOf } from './findings.ts';

const DECLARING =
  'function\\*?|class|interface|type|enum|const|let|var|def|fn|func(?: \\([^)]*\\))?|struct|trait|define';

const escaped = (name: string) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const wordPattern = (name: string): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}_$])${escaped(name)}(?![\\p{L}\\p{N}_$])`, 'gu');

export function positionsOf(name: string, text: string): Position[] {
  const pattern = wordPattern(name);
  return linesOf(text).flatMap((content, line) =>
    [...content.matchAll(pattern)].map(({ index }) => ({ line, character: index })),
  );
}

/** Where the name is written as `owner.name`, `owner::name` or `owner->name`. */
export function qualifiedAmong(positions: Position[], owner: string, text: string): Position[] {
  const pattern = new RegExp(`${wordPattern(owner).source}(?:\\??\\.|::|->)$`, 'u');
  const lines = linesOf(text);
  const reach = owner.length + 3;
  return positions.filter(({ line, character }) =>
    pattern.test(lines[line]?.slice(Math.max(0, character - reach), character) ?? ''),
  );
}

async function filesMatching(search: Search, pattern: string): Promise<string[]> {
  const paths: string[] = [];
  // oxlint-disable-next-line no-control-regex -- NUL ends each name.
  await ripgrep(
    search,
    ['--files-with-matches', '--word-regexp', '--regexp', pattern],
    /([^\0]+)\0/gy,
    (path) => paths.push(path) > 0,
  );
  return paths.sort();
}

export const filesWithWords = (search: Search, words: string[]): Promise<string[]> =>
  filesMatching(search, [...new Set(words)].map(escaped).join('|'));

/** The project's files that hold the name: first those that hold its owner too, then those that seem to declare it. */
export async function filesMentioning(
  name: string,
  owner: string | undefined,
  root: string,
  signal: AbortSignal,
): Promise<string[]> {
  const [holding, owning] = await Promise.all([
    filesHolding(name, root, signal),
    owner ? filesHolding(owner, root, signal) : [],
  ]);
  return [...new Set([...[...owning].filter((path) => holding.has(path)), ...holding])];
}

async function filesHolding(name: string, root: string, signal: AbortSignal): Promise<Set<string>> {
  const patterns = [`(?:${DECLARING}) ${escaped(name)}`, escaped(name)];
  const lists = await Promise.all(patterns.map((pattern) => filesMatching({ root, path: root, signal }, pattern)));
  return new Set(lists.flat());
}
