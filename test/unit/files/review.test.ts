import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reviseBytes, sidesOf, summarizeChange, unifiedDiff } from '#electron/engine/files/review-text.ts';
import { replaceLines } from '#shared/hunks.ts';
import { hunksBetween } from '#shared/line-diff.ts';

const ENCODERS = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\ufeff${text}`),
  (text: string) => Buffer.from(text, 'latin1'),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];

test('any choice of hunks gives the right bytes', () => {
  const line = fc
    .tuple(fc.constantFrom('', '\t', ' é', ' ÿ $&'), fc.constantFrom('\n', '\r\n'))
    .map((parts) => parts.join(''));
  const lines = fc.array(line, { maxLength: 3 });
  const parts = fc.array(fc.record({ shared: line, old: lines, fresh: lines, keep: fc.boolean() }), { maxLength: 6 });
  fc.assert(
    fc.property(parts, fc.constantFrom(...ENCODERS), fc.constantFrom('end', 'end\n'), (hunks, encode, end) => {
      const build = (isFresh: (hunk: (typeof hunks)[number]) => boolean) => {
        const texts = hunks.map((hunk, at) => {
          const side = isFresh(hunk) ? 'fresh' : 'old';
          return `same ${at}${hunk.shared}${hunk[side].map((text, n) => `${side} ${at}.${n}${text}`).join('')}`;
        });
        return encode(texts.join('') + end);
      };
      const change = { before: build(() => false), after: build(() => true) };
      const { before, after } = sidesOf(change) as { before: string; after: string };
      const choices = hunks.filter(({ old, fresh }) => old.length + fresh.length > 0);
      const text = hunksBetween(before.split('\n'), after.split('\n')).reduceRight(
        (shown, hunk, at) => (choices[at].keep ? shown : replaceLines(shown, hunk.after, before, hunk.before)),
        after,
      );
      expect(Buffer.from(reviseBytes(change, text))).toEqual(build(({ keep }) => keep));
    }),
    { seed: 6, numRuns: 500 },
  );
});

test("typed lines take the file's line ends, and text that its encoding cannot hold is refused", () => {
  const after = Buffer.from('caf\xe9\r\nb', 'latin1');
  expect(reviseBytes({ after }, 'caf\ufffd\nb\nnew\n')).toEqual(Buffer.from('caf\xe9\r\nb\r\nnew\r\n', 'latin1'));
  expect(() => reviseBytes({ after }, 'caf\ufffd\nü')).toThrow('not valid UTF-8');
});

test('binary and huge files are not shown as text', () => {
  expect(sidesOf({ after: Buffer.from([1, 0]) })).toEqual({ kind: 'binary', beforeBytes: 0, afterBytes: 2 });
  expect(sidesOf({ after: Buffer.alloc(5e6, 'x') }).kind).toBe('huge');
});

test('a change is summed up, and put as a patch', () => {
  const change = { path: '/p/f', before: Buffer.from('a\nb\n'), after: Buffer.from('a\nc\nd\n') };
  expect(summarizeChange('/p', change)).toEqual({ path: 'f', status: 'changed', added: 2, removed: 1 });
  expect(unifiedDiff('f', 'a\nb\n', 'a\nc\n')).toBe('--- f\n+++ f\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n');
});

test.each([
  ['a\n', 'a\r\n', 'Line ends change from LF to CRLF.'],
  ['a\nb\n', 'a\rc\n', 'Line ends change from LF to LF and CR.'],
  ['\ufeffa\n', 'b\n', 'The encoding changes from UTF-8 with a BOM to UTF-8.'],
  ['a', 'a\r\n', undefined],
  ['', '\ufeffa\r\n', undefined],
])('what the text hides of a change from %j to %j is said', (before, after, unseen) => {
  expect(sidesOf({ before: Buffer.from(before), after: Buffer.from(after) })).toMatchObject({ unseen });
});

test('a huge file shows its changed lines, if it can show them all', () => {
  const filler = 'the same\r\n'.repeat(500_000);
  const patchOf = (before: string, after: string) =>
    (sidesOf({ before: Buffer.from(before), after: Buffer.from(after) }) as { patch?: string }).patch;
  expect(patchOf(`${filler}é=1\r\nb\r\nc\r\n${filler}`, `${filler}é=2\r\nb\r\nc\r\nd\r\n${filler}`)).toBe(
    'Line 500001\n-é=1\n+é=2\n\nLine 500004\n+d',
  );
  expect(patchOf(`a\n${filler}b`, `A\n${filler}B`)).toBeUndefined();
});
