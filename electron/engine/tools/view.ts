import { closeSync, readFileSync, readSync } from 'node:fs';
import { z } from 'zod';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import type { Image } from '#shared/model.ts';
import { countOf, formatBytes } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { contentHash, decodeText, encodingOf, hasOnlyCrEnds, isBinary } from '../../base/text.ts';
import { defineTool, MAX_CONTENT_LENGTH } from '../agent/tool.ts';
import { type Page, readPage } from '../files/read-page.ts';
import { MAX_EDIT_BYTES, openFile } from '../files/read.ts';

const DEFAULT_LINES = 2000;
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

function describePage({ lines, total, undecodable }: Page, offset: number): string {
  const last = offset + lines.length;
  const notes: string[] = [];
  if (total === 0) notes.push('The file is empty.');
  else if (lines.length === 0) notes.push(`The offset is past the end: the file has ${countOf(total ?? 0, 'line')}.`);
  else if (total === undefined) notes.push(`More lines follow. Continue with offset ${last}.`);
  else if (last < total) notes.push(`${countOf(total - last, 'more line')}. Continue with offset ${last}.`);
  if (undecodable) {
    notes.push('Some bytes are not valid UTF-8 and show as U+FFFD. Edits keep them, and can add only ASCII text.');
  }
  return [...lines, ...notes.map((note) => `[${note}]`)].join('\n');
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
    }),
    kind: 'read',
    uses: ['content', 'tree', 'mention'],
    prepare({ file_path, offset = 0, limit }, { root, takesImages }) {
      const path = resolvePath(root, file_path);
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
        const range = { offset, limit: limit || DEFAULT_LINES, maxLength: MAX_CONTENT_LENGTH - 1000 };
        const format = { encoding: encodingOf(head), endsInCr: hasOnlyCrEnds(decodeText(head)) };
        const page = await readPage({ ...file, ...range, ...format, signal });
        return {
          content: describePage(page, offset),
          metadata: { summary: countOf(page.lines.length, 'line'), seen: { [path]: page.hash ?? UNHASHED } },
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
