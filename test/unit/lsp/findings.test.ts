import fc from 'fast-check';
import { expect, test } from 'vitest';
import { combine, compare, type Findings } from '#electron/engine/lsp/findings.ts';

/** The same error on each line that starts with "bad". */
function findings(lines: string[]): Findings {
  const items = lines.flatMap((text, index) => {
    const place = { path: 'a', line: index + 1, endLine: index + 1, column: 1, endColumn: 2 };
    return text.startsWith('bad') ? [{ ...place, severity: 'error' as const, message: 'Wrong.' }] : [];
  });
  return new Map([['/a', { text: lines.join('\n'), items }]]);
}

test('among errors that read the same, the new one is the one on the new line', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 12 }), fc.nat(), async (faults, seed) => {
      const before = faults.map((isBad, index) => `${isBad ? 'bad' : 'good'} ${index}`);
      const at = seed % (before.length + 1);
      const after = before.toSpliced(at, 0, 'good new', 'bad new');
      const existing = faults.filter(Boolean).length;
      expect(await compare(findings(before), findings(after))).toMatchObject({
        items: [{ line: at + 2 }],
        change: { mended: 0, existing },
      });
      expect(await compare(findings(after), findings(before))).toMatchObject({
        items: [],
        change: { mended: 1, existing },
      });
    }),
    { seed: 5 },
  );
});

test('an error on a line that was rewritten is not new', async () => {
  expect(await compare(findings(['bad']), findings(['good', 'bad still']))).toMatchObject({
    items: [],
    change: { mended: 0, existing: 1 },
  });
});

test('a report of several servers is fresh only if each is', () => {
  const late = { state: 'timed-out' as const, reason: 'Late.', items: [] };
  expect(combine([{ state: 'fresh', items: [] }, late])).toEqual(late);
});
