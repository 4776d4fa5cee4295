// How people, models and programs write a place in a file.
import type { FilePlace } from './api/files.ts';

const MAX_REFERENCES = 200;
const LETTER = String.raw`\p{L}\p{N}_@+~`;
/** Brackets count only around a whole folder's name, as in `app/(shop)/[id]/page.tsx`. */
const FOLDER = String.raw`(?:[${LETTER}.$-]{1,255}|\[{1,2}[\w.-]{1,80}\]{1,2}|\([\w.-]{1,80}\))[/\\]`;
const NAME = String.raw`(?:\[[\w.-]{1,80}\])?[${LETTER}.$-]{0,255}[\p{L}\p{N}_+]`;
/** `:3`, `:3:7`, `:3-9`, `#L3-L9`, TypeScript's `(3,7)` and Python's `", line 3`. */
const LINES = String.raw`(?::|#L|", line )(?<line>\d{1,9})(?:[:C](?<column>\d{1,9}))?(?:[-–]L?(?<end>\d{1,9}))?|\((?<row>\d{1,9}), ?(?<cell>\d{1,9})\)`;
const PATH = String.raw`(?:file://)?(?:/|[A-Z]:\\)?(?:${FOLDER}){0,40}${NAME}`;
const REFERENCE = new RegExp(String.raw`(?<![${LETTER}.$/\\-])(?<path>${PATH})(?:${LINES})?`, 'gu');
const TRAILING_LINES = new RegExp(`(?:${LINES})$`, 'u');
const EXTENSION = /\.\p{L}[\p{L}\p{N}+]*$/u;

export interface Reference extends FilePlace {
  /** Where it stands in the text. */
  start: number;
  end: number;
}

function linesOf({ line, column, end, row, cell }: Record<string, string | undefined> = {}): Omit<FilePlace, 'path'> {
  const [first, last] = [Number(line ?? row), Number(end)];
  if (!first) return {};
  return { line: first, column: Number(column ?? cell) || undefined, endLine: last > first ? last : undefined };
}

/** Parts a whole path, which may hold any character, from the lines after it. */
export function parsePlace(text: string): FilePlace {
  const lines = TRAILING_LINES.exec(text);
  return { path: text.slice(0, lines?.index), ...linesOf(lines?.groups) };
}

/** The words of a text that look like files. Only the disk can tell which of them are. */
export const referencesIn = (text: string): Reference[] =>
  text
    .matchAll(REFERENCE)
    .map(({ groups = {}, index, 0: whole }) => ({
      path: (groups.path ?? '').replace(/^file:\/\//, ''),
      ...linesOf(groups),
      start: index,
      end: index + whole.length,
    }))
    .filter(({ path, line }) => EXTENSION.test(path) || (line !== undefined && /\p{L}/u.test(path)))
    .take(MAX_REFERENCES)
    .toArray();

/** Where a Markdown link leads, if to a file. `from` is the path of the document that holds it. */
export function linkedPlace(href: string, from?: string): FilePlace | undefined {
  const place = parsePlace(href.replace(/^file:\/\//, ''));
  const written = place.path.replace(/[?#].*/s, '');
  if (!written || /^([a-z][\w+.-]+:|\/\/)/i.test(written)) return undefined;
  const folder = from?.slice(0, from.lastIndexOf('/') + 1) ?? '';
  // In a repository's documents, a path that starts with a slash starts at its top.
  const path = from !== undefined && written.startsWith('/') ? written.slice(1) : folder + decoded(written);
  return path ? { ...place, path } : undefined;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // A lone `%` is a part of the name.
    return path;
  }
}

export const placeText = ({ path, line, endLine }: FilePlace): string =>
  line ? `${path}:${line}${endLine && endLine > line ? `-${endLine}` : ''}` : path;
