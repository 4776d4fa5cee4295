// Ten times the input may cost about ten times the time and the memory, and no more.
import assert from 'node:assert/strict';
import type { Scratch } from '../support/scratch.ts';
import { bash, edit, type Step, view, write } from '../support/scripted-model.ts';
import { measureFlood, MAX_FLOOD_RATIO } from './flood.ts';
import { ABOUT_TEN, inTurns, median, type Row, times } from './row.ts';
import { timedRun } from './timed-run.ts';

const PAGE_LINES = 1000;

const source = (lines: number, word: (line: number) => string) =>
  times(lines, (line) => `const ${word(line)}${line} = ${line};\n`).join('');

/** Each makes the steps for a size, and names a word that the last result has if the work was done. */
const CASES: Record<
  string,
  { usual: number; unit: string; proof: RegExp; steps(place: Scratch, size: number): Step[] }
> = {
  'view and edit': {
    usual: 20_000,
    unit: 'lines',
    proof: /edited/i,
    steps(place, size) {
      place.write(
        'file.txt',
        source(size, () => 'old'),
      );
      return [view('file.txt', { offset: size - 10 }), edit('file.txt', `old${size - 1} `, 'last ')];
    },
  },
  'A diff of every fifth line': {
    usual: 2000,
    unit: 'lines',
    proof: /wrote|written/i,
    steps(place, size) {
      place.write(
        'file.txt',
        source(size, () => 'old'),
      );
      return [
        // Only lines that were shown can be written over.
        ...times(size / PAGE_LINES, (page) => view('file.txt', { offset: page * PAGE_LINES, limit: PAGE_LINES })),
        write(
          'file.txt',
          source(size, (line) => (line % 5 ? 'old' : 'new')),
        ),
      ];
    },
  },
  Output: { usual: 100_000, unit: 'lines', proof: /00000\s+Exit code 0/, steps: (_, size) => [bash(`seq ${size}`)] },
  'A reply': {
    usual: 1000,
    unit: 'deltas',
    proof: /const/,
    steps(place, size) {
      place.write(
        'file.txt',
        source(1, () => 'one'),
      );
      return [[...times(size, () => 'word '), view('file.txt')]];
    },
  },
  'A chat': {
    usual: 50,
    unit: 'steps',
    proof: /const/,
    steps(place, size) {
      place.write(
        'file.txt',
        source(size + 50, () => 'name'),
      );
      return times(size, (offset) => view('file.txt', { offset, limit: 50 }));
    },
  },
};

export async function measureScaling(place: Scratch): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, each] of Object.entries(CASES)) {
    const run = (size: number) => async () => {
      const { steps, peak, results } = await timedRun(place, each.steps(place, size));
      assert.match(results.at(-1) ?? '', each.proof);
      return { ms: steps.reduce((sum, step) => sum + step), MB: peak };
    };
    const [usual, tenfold] = await inTurns(7, [run(each.usual), run(each.usual * 10)]);
    for (const unit of ['ms', 'MB'] as const) {
      const [figure, baseline] = [tenfold, usual].map((runs) => median(runs.map((one) => one[unit])));
      const sized = (size: number) => `${size.toLocaleString('en')} ${each.unit}`;
      rows.push({
        name: `${name}: ${sized(each.usual * 10)}`,
        unit,
        figure,
        against: sized(each.usual),
        baseline,
        limit: ABOUT_TEN,
      });
    }
  }
  const { at50, at500 } = await measureFlood();
  const flood = { figure: at500.peakMegabytes, against: '50 MB', baseline: at50.peakMegabytes, limit: MAX_FLOOD_RATIO };
  return [...rows, { name: 'A flood of 500 MB', unit: 'MB', ...flood }];
}
