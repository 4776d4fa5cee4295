import fc from 'fast-check';
import { view, write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const hunk = fc
  .record({ old: fc.nat(2), fresh: fc.nat(2), choice: fc.constantFrom('leave', 'drop', 'drop', 'drop and keep') })
  .filter(({ old, fresh }) => old + fresh > 0);
const file = fc.record({
  hunks: fc.array(hunk, { minLength: 1, maxLength: 3 }),
  hasHead: fc.boolean(),
  hasTail: fc.boolean(),
  hasFinalEnd: fc.boolean(),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  encoding: fc.constantFrom('utf8', 'utf8 with a BOM', 'utf16le'),
});
const FILES = fc.sample(file, { seed: 6, numRuns: 10, unbiased: true });

type File = (typeof FILES)[number];
type Hunk = File['hunks'][number];

function textOf({ hunks, hasHead, hasTail, hasFinalEnd }: File, isFresh: (hunk: Hunk) => boolean): string {
  const lines = (word: string, count: number) => Array.from({ length: count }, (_, n) => `${word}_${n};`);
  // The editor joins hunks that have only a little between them.
  const shared = (at: number) => lines(`these_lines_stay_as_they_are_${at}`, 3);
  const body = hunks.flatMap((each, at) => [
    ...(at > 0 || hasHead || !hasTail ? shared(at) : []),
    ...(isFresh(each) ? lines(`fresh${at}`, each.fresh) : lines(`old${at}`, each.old)),
  ]);
  return [...body, ...(hasTail ? shared(hunks.length) : []), ...(hasFinalEnd ? [''] : [])].join('\n');
}

function bytesOf({ lineEnd, encoding }: File, text: string): Buffer {
  const saved = text.replaceAll('\n', lineEnd);
  if (encoding === 'utf8') return Buffer.from(saved);
  return Buffer.from(`\ufeff${saved}`, encoding === 'utf16le' ? encoding : 'utf8');
}

test("any choice of the editor's own hunks gives the right bytes", async ({ place, model, launch }) => {
  test.slow();
  const nameOf = (at: number) => `file-${at}.txt`;
  for (const [at, each] of FILES.entries())
    place.write(
      nameOf(at),
      bytesOf(
        each,
        textOf(each, () => false),
      ),
    );
  model.play(
    FILES.map((_, at) => view(nameOf(at))),
    FILES.map((each, at) =>
      write(
        nameOf(at),
        textOf(each, () => true),
      ),
    ),
  );
  const { page, send, answer } = await launch();
  await send('Change them.');

  for (const [at, { hunks }] of FILES.entries()) {
    await page
      .getByRole('list', { name: 'Files' })
      .getByRole('button', { name: nameOf(at) })
      .click();
    const diff = page.getByRole('group', { name: nameOf(at) });
    const drops = diff.getByRole('button', { name: 'Drop', exact: true });
    let count = hunks.length;
    await expect(drops).toHaveCount(count);
    // From the last, so that the earlier ones keep their numbers.
    for (const [index, { choice }] of [...hunks.entries()].reverse()) {
      if (choice === 'leave') continue;
      await diff
        .getByRole('group', { name: `Hunk ${index + 1}` })
        .getByRole('button', { name: 'Drop' })
        .press('Enter');
      await expect(drops).toHaveCount(--count);
      if (choice === 'drop') continue;
      await diff.getByRole('button', { name: 'Keep' }).last().press('Enter');
      await expect(drops).toHaveCount(++count);
    }
  }
  await answer('Allow');

  await expect(page.getByText('All done.')).toBeVisible();
  for (const [at, each] of FILES.entries()) {
    const wanted = bytesOf(
      each,
      textOf(each, ({ choice }) => choice !== 'drop'),
    );
    expect(place.bytes(nameOf(at)).toString('latin1'), nameOf(at)).toBe(wanted.toString('latin1'));
  }
});
