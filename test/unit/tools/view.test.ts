import { expect, test } from 'vitest';
import { contentHash } from '#electron/base/text.ts';
import { MAX_CONTENT_LENGTH } from '#electron/engine/agent/tool.ts';
import { createViewTool } from '#electron/engine/tools/view.ts';
import { callTool, scratch } from '#test/support/unit.ts';

const viewTool = createViewTool(() => Promise.resolve(undefined));

function view(content: string | Buffer, input = {}, context = {}) {
  const place = scratch();
  place.write('f', content);
  return callTool(viewTool, { file_path: 'f', ...input }, { root: place.root, ...context });
}

test.each([
  ['LF', 'a\né\n'],
  ['CRLF and a BOM', '\ufeffa\r\né'],
  ['lone CRs', 'a\ré\r'],
  ['UTF-16', Buffer.from('\ufeffa\r\né\r\n', 'utf16le')],
])('a file with %s reads the same, and is recorded as seen', async (_, bytes) => {
  const { content, metadata } = await view(bytes);
  expect(content).toBe('1|a\n2|é');
  expect(Object.values(metadata.seen!)).toEqual([contentHash(Buffer.from(bytes))]);
});

test.each([700_000, 1_500_000])('lines deep in a log of %i come numbered, with a note', async (count) => {
  const place = scratch();
  place.sh(`seq -f "entry %.0f of a long and uneventful log" ${count} > log`);
  const { content } = await callTool(viewTool, { file_path: 'log', offset: 199_999, limit: 15 }, place);
  const lines = content.split('\n');
  expect([lines.length, lines[0]]).toEqual([16, '200000|entry 200000 of a long and uneventful log']);
  expect(lines[15]).toMatch(/more lines.*offset 200014/i);
});

test('a long line is cut between characters', async () => {
  const head = 'x'.repeat(1999);
  expect((await view(`${head}🚀${'y'.repeat(1e6)}\nnext`)).content).toBe(
    `1|${head} [… 1,000,002 more characters]\n2|next\n[To read on in line 1, give offset 0 and column 1999.]`,
  );
});

test('a page stays within a result, and says where to go on', async () => {
  const { content } = await view(`${'é'.repeat(999)}\n`.repeat(500));
  expect(content.length).toBeLessThan(MAX_CONTENT_LENGTH);
  expect(content).toMatch(/\n48\|é+\n\[452 more lines. Continue with offset 48.\]$/);
});

test.each([
  ['', {}, /empty/],
  ['a\n', { offset: 5 }, /past the end: the file has 1 line/],
  [Buffer.from('caf\xe9', 'latin1'), {}, /caf\ufffd\n.*not valid UTF-8/],
  ['\x7fELF\0', {}, /binary/],
])('%j with %j is explained', async (bytes, input, message) => {
  expect((await view(bytes, input)).content).toMatch(message);
});

test('an image goes to a model that takes it', async () => {
  const png = Buffer.from('\x89PNG\r\n\x1a\n\0\0', 'latin1');
  expect((await view(png)).images).toEqual([{ mediaType: 'image/png', base64: png.toString('base64') }]);
  expect((await view(png, {}, { takesImages: false })).images).toBeUndefined();
});

test.each([
  ['pipe', /pipe/],
  ['.', /folder/],
  ['nothing', /does not exist/],
])('%s is refused at once', async (file_path, message) => {
  const place = scratch();
  place.sh('mkfifo pipe');
  await expect(callTool(viewTool, { file_path }, place)).rejects.toThrow(message);
});
