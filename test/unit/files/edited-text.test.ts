import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EditedText } from '#electron/engine/files/splice.ts';

const ROWS = Array.from({ length: 12_000 }, (_, n) => `<row ${n}>\n`).join('');

test.each(['\n', '\r\n'])('edits of a large file with the line end %j give what plain replacing gives', (lineEnd) => {
  const spans = fc.array(fc.tuple(fc.nat(), fc.constantFrom(30, 3000, 40_000)), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(spans, (picked) => {
      let expected = ROWS;
      const text = new EditedText(Buffer.from(ROWS.replaceAll('\n', lineEnd)));
      for (const [at, [offset, length]] of picked.entries()) {
        const start = offset % (expected.length - length);
        const edit = { old_string: expected.slice(start, start + length), new_string: `new\n${at}` };
        text.apply(edit);
        expected = expected.replace(edit.old_string, edit.new_string);
      }
      return Buffer.from(text.bytes).toString() === expected.replaceAll('\n', lineEnd);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('matches that lie far apart are ambiguous, and are named by their lines', () => {
  const text = new EditedText(Buffer.from(`${ROWS}twin\n${ROWS}twin\n`));
  expect(() => text.apply({ old_string: 'twin', new_string: 'one' })).toThrow(/12001\|.*\n24002\|/);
  expect(text.apply({ old_string: 'twin', new_string: 'both', replace_all: true }).replacements).toBe(2);
});
