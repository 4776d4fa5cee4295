import { expect, test } from 'vitest';
import { contentHash } from '#electron/base/text.ts';
import { editTool } from '#electron/engine/tools/edit.ts';
import { multieditTool } from '#electron/engine/tools/multiedit.ts';
import { writeTool } from '#electron/engine/tools/write.ts';
import { callTool, scratch } from '#test/support/unit.ts';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const swap = (old_string: string, new_string: string, replace_all = false) => ({ old_string, new_string, replace_all });

/** Calls a tool on a file that the model has viewed. */
async function propose(tool, before: string | Buffer, input: object) {
  const place = scratch();
  place.write('f', before);
  const seen = new Map([[place.path('f'), contentHash(Buffer.from(before))]]);
  const { effects, content } = await callTool(tool, { file_path: 'f', ...input }, { root: place.root, seen });
  expect(place.bytes('f')).toEqual(Buffer.from(before));
  return { content, after: effects[0].kind === 'write' && Buffer.from(effects[0].after) };
}

const DOLLARS = "pid=$$ all=$& tail=$'";

test.each([
  ['CRLF', 'red\r\ngreen\r\nblue\r\n', swap('red\ngreen', 'red\namber\ngreen'), 'red\r\namber\r\ngreen\r\nblue\r\n'],
  ['a match that starts at a CRLF', 'a\r\nb\r\n', swap('\nb', '\nx\nb'), 'a\r\nx\r\nb\r\n'],
  ['a line added to a CRLF file', 'a\r\nb', swap('b', 'b\nc'), 'a\r\nb\r\nc'],
  ['CRLF sent for an LF file', 'a\nb\n', swap('a\r\nb', 'a\r\nc'), 'a\nc\n'],
  ['mixed line ends', 'a\r\nb\nc\r\nd\n', swap('a\nb\nc\nd', 'A\nb\nc\nD'), 'A\r\nb\nc\r\nD\n'],
  ['an exact match before a tolerant one', 'a\r\nb\r\na\nb\n', swap('a\nb', 'x'), 'a\r\nb\r\nx\n'],
  ['lone CRs', 'a\r\tb\rc\r', swap('a\n  b', 'a\n  x\n  b'), 'a\r\tx\r\tb\rc\r'],
  ['a BOM', '\ufeffà = 1\n', swap('à', 'é'), '\ufeffé = 1\n'],
  ['undecodable bytes', latin1('n=1 \xe9\n\xe9'), swap('n=1', 'n=2'), latin1('n=2 \xe9\n\xe9')],
  ['UTF-16', utf16('n = 1\r\n'), swap('1', '🚀\né'), utf16('n = 🚀\r\né\r\n')],
  ['UTF-16BE', utf16('n = 1').swap16(), swap('1', '22'), utf16('n = 22').swap16()],
  ['dollar signs', 'SLOT', swap('SLOT', DOLLARS), DOLLARS],
  ['dollar signs everywhere', 'SLOT SLOT', swap('SLOT', DOLLARS, true), `${DOLLARS} ${DOLLARS}`],
  ['spaces for a tab', 'all:\n\tcc a\n', swap('    cc a', '    cc b\n    cc c'), 'all:\n\tcc b\n\tcc c\n'],
  [
    'a deeper level',
    '\tif a:\n\t\tb\n',
    swap('  if a:\n    b', '  if a:\n    if c:\n      b'),
    '\tif a:\n\t\tif c:\n\t\t\tb\n',
  ],
  ['tabs for spaces', '  a\n', swap('\ta\n', '\ta\n\t\tb\n'), '  a\n    b\n'],
  ['a block sent unindented', '    a\n    b\n', swap('a\nb', 'a\n  c\nb'), '    a\n      c\n    b\n'],
  ['trailing space', 'à  \nb\n', swap('à\nb', 'à\nc'), 'à  \nc\n'],
  ['a last line with no end', 'a\nb', swap('b\n', 'c\n'), 'a\nc'],
  ['an empty file', '', swap('', 'a\n'), 'a\n'],
])('edit handles %s', async (_, before, edit, after) => {
  expect((await propose(editTool, before, edit)).after).toEqual(Buffer.from(after));
});

test.each([
  ['two matches', 'x\ny\nx\n', swap('x', 'z'), /2 places.*\n1\|"x"\n3\|"x"/],
  ['overlapping matches', 'aaa', swap('aa', 'b'), /2 places/],
  ['two matches but for indentation', '\tcc\n\t\tcc\n', swap('    cc', '    ld'), /1\|"\\tcc"\n2\|"\\t\\tcc"/],
  ['a block that nests differently', 'if a:\n  b\nc\n', swap('if a:\n  b\n  c', 'd'), /not found/],
  [
    'a near miss',
    'x\nif (ok) {\n  pay(100);\n}\n',
    swap('if (ok) {\n  pay(10);\n}', ''),
    /nearest[^]*3\|"  pay\(100\);"/,
  ],
  ['a look-alike', 'let cafe\u0301 =\u00a01;', swap('let café = 1;', ''), /"let cafe\\u0301 =\\u00a01;"/],
  ['text that the encoding cannot hold', latin1('n\xe9'), swap('n', 'ü'), /not valid UTF-8/],
  ['a binary file', 'a\0', swap('a', 'b'), /binary/],
  ['no change', 'a', swap('a', 'a'), /the same/],
  ['an empty old_string', 'a', swap('', 'b'), /old_string is empty/],
])('edit refuses %s', async (_, before, edit, message) => {
  await expect(propose(editTool, before, edit)).rejects.toThrow(message);
});

test('a match that needed other indentation is reported', async () => {
  expect((await propose(editTool, '\ta\n', swap('  a', '  b'))).content).toMatch(/indentation/);
});

test('multiedit applies in order, or not at all', async () => {
  const edits = [swap('a', 'x'), swap('x\nb', DOLLARS)];
  expect((await propose(multieditTool, 'a\nb', { edits })).after).toEqual(Buffer.from(DOLLARS));
  await expect(propose(multieditTool, 'a\nc', { edits })).rejects.toThrow('Edit 2 of 2 failed, so none');
});

test.each([
  ['line ends and a BOM', '\ufeffa\r\nb\r\n', 'a\nc\n', '\ufeffa\r\nc\r\n'],
  ['UTF-16', utf16('a\r\n'), 'é\n', utf16('é\r\n')],
  ['undecodable lines', latin1('\xe9\na\n'), '\ufffd\nb\n', latin1('\xe9\nb\n')],
  ['line ends that the content brings', 'a\n', 'b\r\n', 'b\r\n'],
])('write keeps %s', async (_, before, content, after) => {
  expect((await propose(writeTool, before, { content })).after).toEqual(Buffer.from(after));
});

test('the error for a file that was not viewed is the same whatever is there', async () => {
  const place = scratch();
  place.sh('echo secret > ../a; mkfifo ../b; mkdir ../c');
  for (const name of 'abcd') {
    await expect(callTool(editTool, { file_path: `../${name}`, ...swap('secret', 'x') }, place)).rejects.toThrow(
      /^You have not viewed \S+ View it before editing it\. To create a file, use write\.$/,
    );
    const { effects } = await callTool(writeTool, { file_path: `../${name}`, content: 'x' }, place);
    expect(effects).toMatchObject([{ kind: 'write', before: undefined }]);
  }
});

test('write keeps lone CRs, and refuses a folder or no change at all', async () => {
  expect((await propose(writeTool, 'a\rb\r', { content: 'a\nx\nb\n' })).after).toEqual(Buffer.from('a\rx\rb\r'));
  await expect(propose(writeTool, 'a\r\n', { content: 'a\n' })).rejects.toThrow('holds exactly that already');
  await expect(propose(writeTool, '', { file_path: 'new/', content: 'a' })).rejects.toThrow('names a folder');
});
