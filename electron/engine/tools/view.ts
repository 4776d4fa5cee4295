import { closeSync, readFileSync, readSync } from 'node:fs';
import { z } from 'zod';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import type { LineRange } from '#shared/line-diff.ts';
import type { Image } from '#shared/model.ts';
import { countOf, cutMiddle, formatBytes } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { displayPath } from '../../base/paths.ts';
import { contentHash, decodeText, encodingOf, hasOnlyCrEnds, isBinary } from '../../base/text.ts';
import { defineTool, MAX_CONTENT_LENGTH } from '../agent/tool.ts';
import { resolveLookAlike } from '../files/look-alikes.ts';
import { cellsOf, isNotebook } from '../files/notebook.ts';
import { type Page, readPage } from '../files/read-page.ts';
import { MAX_EDIT_BYTES, openFile } from '../files/read.ts';
import { fitLines } from './listing.ts';

const DEFAULT_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
/** Of the one line that is read from a column on. */
const MAX_PIECE_LENGTH = 20_000;
/** Providers take 5 MB, once it is in base64. */
const MAX_IMAGE_BYTES = 3.75 * 2 ** 20;
/** In place of the hash of a file that is too large to edit. */
const UNHASHED = 'unhashed';

/* oxlint-disable no-control-regex -- These are file signatures. */
const IMAGE_TYPES: [Image['mediaType'], RegExp][] = [
  ['image/png', /^\x89PNG\r\n\x1a\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a.*\0/s],
  ['image/webp', /^RIFF.{4}WEBPVP8/s],
];
/* oxlint-enable no-control-regex */

type OpenFile = NonNullable<ReturnType<typeof openFile>>;

function describeImage(file: OpenFile, mediaType: Image['mediaType'], takesImages: boolean): ToolResult {
  const about = `An image (${mediaType}, ${formatBytes(file.size)})`;
  const metadata = { summary: 'image' };
  if (!takesImages) return { content: `${about}. This model does not take images.`, metadata };
  if (file.size > MAX_IMAGE_BYTES) {
    return { content: `${about}, over the limit of ${formatBytes(MAX_IMAGE_BYTES)}.`, metadata };
  }
  const base64 = readFileSync(file.descriptor).toString('base64');
  return { content: `${about}.`, metadata, images: [{ mediaType, base64 }] };
}

function describePage({ lines, cuts: [firstCut], total, undecodable }: Page, offset: number): string {
  const last = offset + lines.length;
  const notes: string[] = [];
  if (total === 0) notes.push('The file is empty.');
  else if (lines.length === 0) notes.push(`The offset is past the end: the file has ${countOf(total ?? 0, 'line')}.`);
  else if (total === undefined) notes.push(`More lines follow. Continue with offset ${last}.`);
  else if (last < total) notes.push(`${countOf(total - last, 'more line')}. Continue with offset ${last}.`);
  if (firstCut)
    notes.push(`To read on in line ${firstCut.line + 1}, give offset ${firstCut.line} and column ${firstCut.column}.`);
  if (undecodable) {
    notes.push('Some bytes are not valid UTF-8 and show as U+FFFD. Edits keep them, and can add only ASCII text.');
  }
  return [...lines, ...notes.map((note) => `[${note}]`)].join('\n');
}

/** A column as a fraction of its line, so that the pieces in which a long line is read add up to the line. */
const placeOf = (line: number, column: number) => line + column / MAX_EDIT_BYTES;

const unseenLines = ({ lines, cuts, total = 0 }: Page, offset: number, column: number): LineRange[] =>
  [
    { start: 0, end: Math.min(placeOf(offset, column), total) },
    ...cuts.map((cut) => ({ start: placeOf(cut.line, cut.column), end: cut.line + 1 })),
    { start: offset + lines.length, end: total },
  ].filter(({ start, end }) => start < end);

/** Pages by cells, not lines. */
function describeNotebook(path: string, bytes: Buffer, offset: number, limit: number): ToolResult | undefined {
  const json = decodeText(bytes);
  const cells = cellsOf(json)?.map((cell) => cutMiddle(cell, MAX_PIECE_LENGTH));
  if (!cells) return undefined;
  const shown = fitLines(cells.slice(offset), limit);
  const last = offset + shown.length;
  const more =
    last < cells.length ? ` ${countOf(cells.length - last, 'more cell')}: continue with offset ${last}.` : '';
  return {
    content: [
      ...shown,
      `[A notebook of ${countOf(cells.length, 'cell')}. edit takes a cell's text as it is shown.${more}]`,
    ].join('\n'),
    metadata: {
      summary: countOf(shown.length, 'cell'),
      seen: { [path]: contentHash(bytes) },
      unseen: { [path]: [{ start: 0, end: json.split('\n').length }] },
    },
  };
}

export const createViewTool = (
  diagnose: (path: string, signal: AbortSignal) => Promise<DiagnosticsReport | undefined>,
) =>
  defineTool({
    name: 'view',
    description:
      'Reads a text file of any size, or an image. Each line starts with its number and "|", which are not in the file.',
    input: z.object({
      file_path: z.string().min(1),
      offset: z.int().nonnegative().optional().describe('Lines to skip'),
      limit: z.int().nonnegative().optional().describe(`Lines to read; ${DEFAULT_LINES} by default`),
      column: z.int().nonnegative().optional().describe('Characters to skip, to read on in one long line'),
    }),
    kind: 'read',
    uses: ['content', 'tree', 'mention'],
    prepare({ file_path, offset = 0, limit, column = 0 }, { root, takesImages }) {
      const path = resolveLookAlike(root, file_path);
      const title = displayPath(root, path);

      async function read(file: OpenFile, signal: AbortSignal): Promise<ToolResult> {
        const buffer = Buffer.allocUnsafe(8192);
        const head = buffer.subarray(0, readSync(file.descriptor, buffer, 0, buffer.length, 0));
        const signature = head.toString('latin1', 0, 64);
        const mediaType = IMAGE_TYPES.find(([, pattern]) => pattern.test(signature))?.[0];
        if (mediaType) return describeImage(file, mediaType, takesImages);
        if (isBinary(head)) {
          const hash = file.size <= MAX_EDIT_BYTES ? contentHash(readFileSync(file.descriptor)) : UNHASHED;
          return {
            content: `${title} is a binary file (${formatBytes(file.size)}), or text in UTF-16 without a BOM or in UTF-32.`,
            metadata: { summary: 'binary', seen: { [path]: hash } },
          };
        }
        const notebook =
          isNotebook(path) &&
          file.size <= MAX_EDIT_BYTES &&
          describeNotebook(path, readFileSync(file.descriptor), offset, limit || DEFAULT_LINES);
        if (notebook) return notebook;
        const maxLineLength = column > 0 ? MAX_PIECE_LENGTH : MAX_LINE_LENGTH;
        const range = {
          offset,
          limit: column > 0 ? 1 : limit || DEFAULT_LINES,
          column,
          maxLineLength,
          maxLength: MAX_CONTENT_LENGTH - 1000,
        };
        const format = { encoding: encodingOf(head), endsInCr: hasOnlyCrEnds(decodeText(head)) };
        const page = await readPage({ ...file, ...range, ...format, signal });
        return {
          content: describePage(page, offset),
          metadata: {
            summary: countOf(page.lines.length, 'line'),
            seen: { [path]: page.hash ?? UNHASHED },
            unseen: { [path]: unseenLines(page, offset, column) },
          },
          diagnostics: page.hash ? await diagnose(path, signal) : undefined,
        };
      }

      return {
        title,
        effects: [{ kind: 'read', path, named: file_path, reveals: 'content' }],
        async run({ signal }) {
          const file = openFile(path);
          if (!file) throw new Error(`${title} does not exist. Use glob to find a file by its name.`);
          return read(file, signal).finally(() => closeSync(file.descriptor));
        },
      };
    },
  });
