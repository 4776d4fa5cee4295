import { setTimeout } from 'node:timers/promises';
import type { Scratch } from '../../support/scratch.ts';
import { call, type ScriptedModel, view } from '../../support/scripted-model.ts';
import type { Lathe } from '../../support/window.ts';
import { ABOUT_TEN, inTurns, median, type Row } from '../row.ts';
import { sourceLines } from './chats.ts';
import { timeClick } from './click.ts';
import { pageMemory } from './page-memory.ts';

/** A file is recognised by its count of hunks, so neither small file's count may begin another's. */
const LINES = { 'a.ts': 100, 'b.ts': 75, 'usual.ts': 500, 'tenfold.ts': 5000 };
const LINES_PER_HUNK = 25;
/** By then Monaco's code is compiled, which takes heap too. */
const WARM_UP = 30;
const SETTLE_MS = 2000;
const FLAT = 1.1;

export async function measureDiffs(
  { page, send, answer }: Lathe,
  model: ScriptedModel,
  place: Scratch,
): Promise<Row[]> {
  const files = Object.entries(LINES);
  for (const [file, count] of files) place.write(file, sourceLines(count).join(''));
  const editsIn = (count: number) =>
    sourceLines(count)
      .filter((_, at) => at % LINES_PER_HUNK === 5)
      .map((line) => ({ old_string: line, new_string: line.replace('round', 'toCents') }));
  model.play(
    files.map(([file]) => view(file)),
    files.map(([file, count]) => call('multiedit', { file_path: file, edits: editsIn(count) })),
  );
  await send('Keep cents everywhere.');
  await answer('Allow');
  await page.locator('.changes .hunk-bar').first().waitFor();

  // Folding a file closes its editor, and unfolding it makes a new one.
  const toggle = (file: string) => page.locator('.file-toggle', { hasText: file });
  for (const [file] of files) await toggle(file).click();
  const open = (file: keyof typeof LINES) =>
    timeClick(toggle(file), '.hunk-bar[aria-label="Hunk 1"]', `1 of ${LINES[file] / LINES_PER_HUNK}`).finally(() =>
      toggle(file).click(),
    );
  const memoryAfter = async (count: number) => {
    await inTurns(count / 2, [() => open('b.ts'), () => open('a.ts')]);
    await toggle('a.ts').click();
    // Monaco's timers hold a closed editor for a moment.
    await setTimeout(SETTLE_MS);
    return pageMemory(page).finally(() => toggle('a.ts').click());
  };
  const before = await memoryAfter(WARM_UP);
  const after = await memoryAfter(200);
  const [figure, baseline] = (await inTurns(5, [() => open('tenfold.ts'), () => open('usual.ts')])).map(median);

  const kept = [
    ['Heap', 'MB'],
    ['DOM', 'nodes'],
    ['Monaco', 'models'],
  ] as const;
  return [
    ...kept.map(([name, unit]) => ({
      name: `${name} after 200 diffs`,
      unit,
      figure: after[unit],
      against: 'before them',
      baseline: before[unit],
      limit: FLAT,
    })),
    {
      name: 'Opening a diff of 5,000 lines and 200 hunks',
      unit: 'ms',
      figure,
      against: '500 lines and 20 hunks',
      baseline,
      limit: ABOUT_TEN,
    },
  ];
}
