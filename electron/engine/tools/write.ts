import { z } from 'zod';
import { linesOf } from '#shared/line-diff.ts';
import { countOf } from '#shared/text.ts';
import { decodeText, isBinary, RawText } from '../../base/text.ts';
import { defineTool } from '../agent/tool.ts';
import { reviseBytes } from '../files/review-text.ts';
import { prepareWrite } from './propose.ts';
import { checkForSlips } from './slips.ts';

/** The file keeps its encoding and BOM, and its line ends unless the content brings its own. */
function rewrite(name: string, current: Uint8Array | undefined, content: string): Uint8Array {
  checkForSlips(name, current ? decodeText(current) : '', content);
  if (!current?.length || isBinary(current)) return Buffer.from(content);
  const text = content.replace(/^\ufeff/, '');
  if (!text.includes('\r')) return reviseBytes({ after: current }, text);
  const file = new RawText(current);
  return file.toBytes(file.toNewUnits(text));
}

export const writeTool = defineTool({
  name: 'write',
  description: 'Creates a file, with any missing folders, or replaces all of one that you have viewed.',
  input: z.object({ file_path: z.string().min(1), content: z.string() }),
  kind: 'edit',
  uses: ['write'],
  prepare: ({ file_path, content }, context) =>
    prepareWrite(file_path, context, [], (current, name) => ({
      after: rewrite(name, current, content),
      content: `${current ? 'Rewrote' : 'Created'} ${name}: ${countOf(linesOf(content).length, 'line')}.`,
    })),
});
