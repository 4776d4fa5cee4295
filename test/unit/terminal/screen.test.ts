import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EndMarker } from '#electron/engine/terminal/end-marker.ts';
import { Screen } from '#electron/engine/terminal/screen.ts';

function show(chunks: Iterable<string>, replies: string[] = []) {
  let settled = '';
  const screen = new Screen({ settle: (text) => (settled += text), reply: (text) => replies.push(text) });
  for (const chunk of chunks) screen.write(chunk);
  return (settled + screen.text).trimEnd();
}

test.each([
  ['colours', '\x1b[1;31mred\x1b[0m\x1b(B plain', 'red plain'],
  ['tabs', 'a\tb\r\n\tc', 'a\tb\n\tc'],
  ['a file with CRLF', 'a\r\r\nb\r\r\n', 'a\nb'],
  ['a progress bar', 'step 1\rstep 22\r\x1b[Kdone', 'done'],
  ['a spinner', 'wait |\b/\b-\bok', 'wait ok'],
  ['bars on two lines', 'a 1%\r\nb 1%\r\n\x1b[2A\x1b[2Ka 99%\r\n\x1b[2Kb 99%\r\n', 'a 99%\nb 99%'],
  ['a redrawn line that wraps', `top\r\n${'x'.repeat(200)}\r\n\x1b[2A\x1b[Jshort`, 'top\nshort'],
  ['a saved cursor', 'a\x1b7 1%\x1b8\x1b[K 2%', 'a 2%'],
  ['links and titles', '\x1b]0;title\x07\x1b]8;;https://example.com\x1b\\here\x1b]8;;\x1b\\', 'here'],
  ['a full-screen program', 'before\r\n\x1b[?1049h\x1b[Hmenu\x1b[?1049lafter', 'before\nafter'],
  ['a cleared screen', 'frame 1\r\n\x1b[H\x1b[2J\x1b[3Jframe 2', 'frame 2'],
  ['a title that is never closed', '\x1b]0;oops\r\nstill here', ']0;oops\nstill here'],
  ['names separated by NUL', 'a\0b', 'a␀b'],
])('reads %s, however the output is cut', (_, output, expected) => {
  expect(show([output])).toBe(expected);
  expect(show(output)).toBe(expected);
});

test('keeps very long lines and very many lines whole', () => {
  const lines = Array.from({ length: 3000 }, (_, i) => `${i}`);
  expect(show(lines.map((line) => `${line}\r\n`))).toBe(lines.join('\n'));
  expect(show(Array(100).fill('x🚀'.repeat(1000)))).toBe('x🚀'.repeat(100_000));
});

test('answers a program that asks where the cursor is', () => {
  const replies: string[] = [];
  show(['a\r\nbc\x1b[6n'], replies);
  expect(replies).toEqual(['\x1b[2;3R']);
});

test('agrees with a terminal emulator', async () => {
  const moves = [
    'A',
    '2A',
    'B',
    'C',
    '3D',
    'E',
    'F',
    'G',
    '5G',
    'H',
    '3;4H',
    'K',
    '1K',
    '2K',
    'J',
    '1J',
    '2J',
    'P',
    '2X',
  ];
  const piece = fc.constantFrom('ab', 'xyz', '\r', '\r\n', '\b', ...moves.map((move) => `\x1b[${move}`));
  const trimmed = (lines: string[]) =>
    lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 20, size: 'max' }), async (pieces) => {
      const terminal = new xterm.Terminal({ cols: 120, rows: 24, allowProposedApi: true });
      await new Promise<void>((done) => terminal.write(pieces.join(''), done));
      const { active } = terminal.buffer;
      const expected = Array.from({ length: active.length }, (_, y) => active.getLine(y)!.translateToString());
      expect(trimmed(show(pieces).split('\n'))).toBe(trimmed(expected));
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('the end marker is found wherever it is cut, and nothing else is lost', () => {
  for (let cut = 0; cut < 40; cut++) {
    const marker = new EndMarker();
    const data = `a\x1b[0m\x1b]${marker.name};42\x07b`;
    const parts = [data.slice(0, cut), data.slice(cut)].map((part) => marker.scan(part));
    expect(parts.map(({ output }) => output).join('')).toBe('a\x1b[0mb');
    expect(parts.flatMap(({ exitCode }) => exitCode ?? [])).toEqual([42]);
  }
});
