import { createHash } from 'node:crypto';
import { readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { countOf, headOf } from '#shared/text.ts';
import { errorCode } from '../../base/system-errors.ts';
import { type Encoding, HASH_ALGORITHM } from '../../base/text.ts';
import { MAX_EDIT_BYTES } from './read.ts';

export const MAX_LINE_LENGTH = 2000;
const CHUNK_BYTES = 2 ** 18;

export interface PageRequest {
  descriptor: number;
  size: number;
  encoding: Encoding;
  /** Lines end in a lone CR. */
  endsInCr: boolean;
  offset: number;
  limit: number;
  maxLength: number;
  signal: AbortSignal;
}

export interface Page {
  /** Numbered. */
  lines: string[];
  /** Both are absent for a file too large to edit, which is not read past the page. */
  total?: number;
  hash?: string;
  undecodable: boolean;
}

async function scan(request: PageRequest, undecodable: boolean): Promise<Page> {
  const { descriptor, size, offset, limit, signal } = request;
  const decoder = new TextDecoder(request.encoding, { fatal: !undecodable });
  const hash = size <= MAX_EDIT_BYTES ? createHash(HASH_ALGORITHM) : undefined;
  // Files of the system, as under /proc, have content although their size is 0.
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, Math.max(size, 4096)));
  const lines: string[] = [];
  let room = request.maxLength;
  let full = false;
  let count = 0;
  let line = '';
  let lineLength = 0;

  const endLine = () => {
    if (count++ >= offset && !full) {
      const head = lineLength === line.length ? line.replace(/\r$/, '') : line;
      const shown = headOf(head, MAX_LINE_LENGTH);
      const cut = shown === head ? '' : ` [… ${countOf(lineLength - shown.length, 'more character')}]`;
      const numbered = `${count}|${shown}${cut}`;
      room -= numbered.length + 1;
      if (room >= 0) lines.push(numbered);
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
      if (full && (!hash || position > MAX_EDIT_BYTES)) return { lines, undecodable };
      const newline = text.indexOf('\n', start);
      const end = newline < 0 ? text.length : newline;
      if (count >= offset && !full) line += text.slice(start, Math.min(end, start + MAX_LINE_LENGTH + 1 - line.length));
      lineLength += end - start;
      if (newline >= 0) endLine();
      start = end + 1;
    }
  }
  if (lineLength > 0) endLine();
  return { lines, total: count, hash: hash?.digest('hex'), undecodable };
}

/** Some lines of a text file of any size, in bounded memory. */
export const readPage = (request: PageRequest): Promise<Page> =>
  scan(request, false).catch((error: unknown) => {
    if (errorCode(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    return scan(request, true);
  });
