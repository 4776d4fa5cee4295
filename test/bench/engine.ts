// What `lathe run` adds around an instant model, in a repository of 20,000 files.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';
import type { Scratch } from '../support/scratch.ts';
import { bash, call, edit, view } from '../support/scripted-model.ts';
import { inTurns, median, type Row, times } from './row.ts';
import { bareRun, timedRun } from './timed-run.ts';

const fileOf = (index: number) => `folder${index % 200}/${index}.txt`;

function timeOf(place: Scratch, program: string, ...args: string[]): number {
  const started = performance.now();
  execFileSync(program, args, { cwd: place.root, env: place.env, stdio: ['ignore', 'pipe', 'inherit'] });
  return performance.now() - started;
}

export async function measureEngine(place: Scratch): Promise<Row[]> {
  const lines = times(60, (line) => `const name${line} = lookUp(${line}, 'a few more words');\n`).join('');
  times(20_000, (index) => place.write(fileOf(index), `needle_${index}_end\n${lines}`));
  place.commitAll();

  const [starts, bares] = await inTurns(9, [() => timedRun(place, []), () => bareRun(place)]);
  const views = await timedRun(
    place,
    times(300, (index) => view(fileOf(index))),
  );
  const edits = await timedRun(place, [
    view(fileOf(0)),
    ...times(21, (line) => edit(fileOf(0), `name${line} =`, `other${line} =`)),
  ]);
  const commands = await timedRun(
    place,
    times(21, (index) => bash(`echo ${index} > folder0/out.txt`)),
  );
  const statuses = times(21, () => timeOf(place, 'git', 'status', '--porcelain'));
  const greps = await timedRun(
    place,
    times(21, (index) => call('grep', { pattern: `needle_${index}_end` })),
  );
  const searches = times(21, (index) => timeOf(place, rgPath, `needle_${index}_end`, '.'));

  assert.match(views.results[299], /needle_299_end/);
  assert.match(place.read(fileOf(0)), /other20 =/);
  assert.equal(place.read('folder0/out.txt'), '20\n');
  assert.match(greps.results[20], /20\.txt/);

  const bare = 'the bare runtime, making one request';
  const firstViews = median(views.steps.slice(0, 30));
  const startOf = (runs: typeof starts) => median(runs.map(({ start }) => start));
  return [
    {
      name: 'Start to the first request',
      unit: 'ms',
      figure: startOf(starts),
      against: bare,
      baseline: startOf(bares),
    },
    { name: 'Peak memory over 300 steps', unit: 'MB', figure: views.peak, against: bare, baseline: bares[0].peak },
    {
      name: 'view at step 300',
      unit: 'ms',
      figure: median(views.steps.slice(-30)),
      against: 'view in the first steps',
      baseline: firstViews,
    },
    {
      name: 'edit',
      unit: 'ms',
      figure: median(edits.steps.slice(1)),
      against: 'view in the first steps',
      baseline: firstViews,
    },
    {
      name: 'bash, with its snapshots',
      unit: 'ms',
      figure: median(commands.steps),
      against: 'git status',
      baseline: median(statuses),
    },
    {
      name: 'grep',
      unit: 'ms',
      figure: median(greps.steps),
      against: 'bare ripgrep',
      baseline: median(searches),
      limit: 1.3,
    },
  ];
}
