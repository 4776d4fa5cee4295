import { closeSync, readSync } from 'node:fs';
import { countOf, ellipsize } from '#shared/text.ts';
import { displayPath } from '../../base/paths.ts';
import { encodingOf } from '../../base/text.ts';
import { openFile } from '../files/read.ts';
import { ripgrep, type Search, type SearchOutcome } from '../files/ripgrep.ts';
import { fitLines } from './listing.ts';

const MAX_SHOWN = 200;
const MAX_SHOWN_WITH_CONTEXT = 1000;
const MAX_COUNTED = 10_000;
const MAX_COLUMNS = 500;

/* oxlint-disable no-control-regex -- NUL ends the path. */
/** `path NUL line:column:offset:text` or, around a match, `path NUL line-offset-text`, after any remarks on binary files. */
const LINE = /(?:[^\0\n]*binary file[^\0\n]*offset \d+\)\n)*([^\0]+)\0(\d+)(?::(\d+):(\d+):|-\d+-)([^\n]*)\n/gy;
const FILE = /([^\0]+)\0/gy;
/* oxlint-enable no-control-regex */

interface Found {
  lines: string[];
  summary: string;
  notes: string[];
  outcome: SearchOutcome;
}

/** Ripgrep gives only the start of a long line. Nothing for UTF-16, where its offsets are not the file's. */
function textAround(path: string, offset: number): string | undefined {
  const file = openFile(path);
  if (!file) return undefined;
  const read = (from: number, length: number) => {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(file.descriptor, buffer, 0, length, from));
  };
  try {
    if (encodingOf(read(0, 2)) !== 'utf-8') return undefined;
    const [text = '', ...nextLines] = read(offset - MAX_COLUMNS / 2, MAX_COLUMNS)
      .toString()
      .split(/\r?\n/);
    return `…${text.replace(/^\ufffd+|\ufffd+$/g, '')}${nextLines.length > 0 ? '' : '…'}`;
  } finally {
    closeSync(file.descriptor);
  }
}

function describeLine(file: string, [, , line, column, offset, text = '']: RegExpExecArray): string {
  const isFarIn = text.length > MAX_COLUMNS && Number(column) > MAX_COLUMNS / 2;
  const centred = isFarIn ? textAround(file, Number(offset) + Number(column) - 1) : undefined;
  const mark = column ? ':' : '-';
  return `${mark}${line}${mark}${centred ?? ellipsize(text.replace(/\r$/, ''), MAX_COLUMNS)}`;
}

export async function matchingLines(
  search: Search,
  args: string[],
  isWanted: (file: string) => boolean,
  margin: number,
): Promise<Found> {
  const limit = margin > 0 ? MAX_SHOWN_WITH_CONTEXT : MAX_SHOWN;
  const format = [
    '--line-number',
    '--column',
    '--byte-offset',
    '--with-filename',
    `--context=${margin}`,
    '--no-context-separator',
  ];
  const preview = [`--max-columns=${MAX_COLUMNS}`, '--max-columns-preview'];
  const files = new Map<string, RegExpExecArray[] | undefined>();
  let count = 0;
  const outcome = await ripgrep(search, [...format, ...preview, ...args], LINE, (file, record) => {
    if (!files.has(file)) files.set(file, isWanted(file) ? [] : undefined);
    const records = files.get(file);
    if (records && records.length < limit) records.push(record);
    return !records || !record[3] || ++count < MAX_COUNTED;
  });

  const matching = [...files.keys()].filter((file) => files.get(file)).sort();
  const first = matching.flatMap((file) => (files.get(file) ?? []).map((record) => ({ file, record }))).slice(0, limit);
  const lines = fitLines(
    first.map(({ file, record }) => displayPath(search.root, file) + describeLine(file, record)),
    limit,
  );
  const shown = first.slice(0, lines.length).filter(({ record }) => record[3]).length;
  const summary = countOf(count, 'match', 'matches');
  const notes = [
    count === 0 ? 'No matches.' : `${summary} in ${countOf(matching.length, 'file')}.`,
    ...(shown < count ? [`Only the first ${shown} are shown: narrow the search.`] : []),
  ];
  return { lines, summary, notes, outcome };
}

export async function matchingFiles(
  search: Search,
  args: string[],
  isWanted: (file: string) => boolean,
): Promise<Found> {
  const names: string[] = [];
  const outcome = await ripgrep(search, ['--files-with-matches', ...args], FILE, (file) => {
    if (isWanted(file)) names.push(displayPath(search.root, file));
    return names.length < MAX_COUNTED;
  });
  const lines = fitLines(names.sort(), MAX_SHOWN);
  const summary = countOf(names.length, 'file');
  const notes = [
    names.length === 0 ? 'No matches.' : `${summary} with a match.`,
    ...(lines.length < names.length ? [`Only the first ${lines.length} are shown: narrow the search.`] : []),
  ];
  return { lines, summary, notes, outcome };
}
