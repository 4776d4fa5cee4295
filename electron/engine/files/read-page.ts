import { createHash } from 'node:crypto';
import { readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { countOf, headOf } from '#shared/text.ts';
import { errorCode } from '../../base/system-errors.ts';
import { type Encoding, HASH_ALGORITHM } from '../../base/text.ts';
import { MAX_EDIT_BYTES } from './read.ts';

const CHUNK_BYTES = 2 ** 18;

export interface PageRequest {
  descriptor: number;
  size: number;
  encoding: Encoding;
  /** Lines end in a lone CR. */
  endsInCr: boolean;
  offset: number;
  limit: number;
  /** Characters to skip in each line. */
  column: number;
  maxLineLength: number;
  maxLength: number;
  signal: AbortSignal;
}

export interface Page {
  /** Numbered. */
  lines: string[];
  /** Those among them that go on, counted from 0, with the column at which they do. */
  cuts: { line: number; column: number }[];
  /** Both are absent for a file too large to edit, which is not read past the page. */
  total?: number;
  hash?: string;
  undecodable: boolean;
}

async function scan(request: PageRequest, undecodable: boolean): Promise<Page> {
  const { descriptor, size, offset, limit, column, maxLineLength, signal } = request;
  const decoder = new TextDecoder(request.encoding, { fatal: !undecodable });
  const hash = size <= MAX_EDIT_BYTES ? createHash(HASH_ALGORITHM) : undefined;
  // Files of the system, as under /proc, have content although their size is 0.
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, Math.max(size, 4096)));
  const lines: string[] = [];
  const cuts: Page['cuts'] = [];
  let room = request.maxLength;
  let full = false;
  let count = 0;
  let line = '';
  let lineLength = 0;

  const endLine = () => {
    if (count++ >= offset && !full) {
      const rest = Math.max(0, lineLength - column);
      const head = rest === line.length ? line.replace(/\r$/, '') : line;
      const shown = headOf(head, maxLineLength);
      const cut = shown === head ? '' : ` [… ${countOf(rest - shown.length, 'more character')}]`;
      const numbered = `${count}|${column > 0 ? '…' : ''}${shown.toWellFormed()}${cut}`;
      room -= numbered.length + 1;
      if (room >= 0) lines.push(numbered);
      if (room >= 0 && cut) cuts.push({ line: count - 1, column: column + shown.length });
      full = room < 0 || lines.length === limit;
    }
    line = '';
    lineLength = 0;
  };

  for (let position = 0, read = -1; read !== 0; position += read) {
    if (read === CHUNK_BYTES) await setImmediate(undefined, { signal });
    read = readSync(descriptor, buffer, 0, buffer.length, position);
    const chunk = buffer.subarray(0, read);
    hash?.update(chunk);
    const decoded = decoder.decode(chunk, { stream: read > 0 });
    const text = request.endsInCr ? decoded.replace(/\r\n?/g, '\n') : decoded;
    for (let start = 0; start < text.length;) {
      if (full && (!hash || position > MAX_EDIT_BYTES)) return { lines, cuts, undecodable };
      const newline = text.indexOf('\n', start);
      const end = newline < 0 ? text.length : newline;
      const from = start + Math.max(0, column - lineLength);
      if (count >= offset && !full) line += text.slice(from, Math.min(end, from + maxLineLength + 1 - line.length));
      lineLength += end - start;
      if (newline >= 0) endLine();
      start = end + 1;
    }
  }
  if (lineLength > 0) endLine();
  return { lines, cuts, total: count, hash: hash?.digest('hex'), undecodable };
}

/** Some lines of a text file of any size, in bounded memory. */
export const readPage = (request: PageRequest): Promise<Page> =>
  scan(request, false).catch((error: unknown) => {
    if (errorCode(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    return scan(request, true);
  });
