// What `lathe run` and `crush run` each add around an instant model, in a repository of 20,000 files.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';
import which from 'which';
import type { Scratch } from '../support/scratch.ts';
import { bash, call, edit, type Step, view } from '../support/scripted-model.ts';
import { median, type Row, times } from './row.ts';
import { LATHE, timedRun } from './timed-run.ts';

const OFFLINE = { CRUSH_DISABLE_PROVIDER_AUTO_UPDATE: '1', CRUSH_DISABLE_DEFAULT_PROVIDERS: '1', DO_NOT_TRACK: '1' };

const fileOf = (index: number) => `folder${index % 200}/${index}.txt`;
const commands = times(15, (index) => bash(`echo ${index} > folder0/out${index}.txt`));

async function measure(place: Scratch, program: string[]) {
  const play = (steps: Step[]) => timedRun(place, steps, () => [...program, 'Do the task.']);
  const starts = [];
  for (let round = 0; round < 7; round++) starts.push(await play([]));
  const views = await play(times(300, (index) => view(fileOf(index))));
  const edits = await play([
    view(fileOf(0)),
    ...times(15, (line) => edit(fileOf(0), `name${line} =`, `other${line} =`)),
  ]);
  const ran = await play(commands);
  const greps = await play(times(15, (index) => call('grep', { pattern: `needle_${index}_end` })));
  const reply = await play([[...times(10_000, () => 'word '), view(fileOf(1))]]);

  assert.match(views.results[299], /needle_299_end/);
  assert.match(place.read(fileOf(0)), /other14 =/);
  assert.equal(place.read('folder0/out14.txt'), '14\n');
  assert.match(greps.results[14], /14\.txt/);
  place.sh('git checkout -q .; git clean -fdq');
  return {
    start: median(starts.map(({ start }) => start)),
    view: median(views.steps.slice(0, 30)),
    lateView: median(views.steps.slice(-30)),
    edit: median(edits.steps.slice(1)),
    firstCommand: ran.steps[0],
    command: median(ran.steps),
    grep: median(greps.steps),
    reply: reply.steps[0],
    peak: views.peak,
    request: starts[0].firstRequestBytes / 1000,
  };
}

function timeSearch({ root, env }: Scratch, index: number): number {
  const started = performance.now();
  execFileSync(rgPath, [`needle_${index}_end`, '.'], { cwd: root, env, stdio: ['ignore', 'pipe', 'inherit'] });
  return performance.now() - started;
}

export async function measureAgainstCrush(place: Scratch): Promise<Row[]> {
  const program = which.sync('crush', { nothrow: true });
  if (!program) {
    console.log('Skipped: there is no `crush` on the PATH.');
    return [];
  }
  Object.assign(place.env, OFFLINE);
  const lines = times(60, (line) => `const name${line} = lookUp(${line}, 'a few more words');\n`).join('');
  times(20_000, (index) => place.write(fileOf(index), `needle_${index}_end\n${lines}`));
  place.sh('sleep 2; git init -q; git -c core.bigFileThreshold=1 add -A; git -c gc.auto=0 commit -qm first');

  const lathe = await measure(place, LATHE);
  const sandboxed = await timedRun(place, commands, () => [
    LATHE[0],
    'run',
    '--mode',
    'sandboxed-auto',
    'Do the task.',
  ]);
  assert.equal(place.read('folder0/out14.txt'), '14\n');
  place.sh('git clean -fdq');
  const ripgrep = median(times(15, (index) => timeSearch(place, index)));
  const crush = await measure(place, [program, 'run', '--quiet']);

  const row = (name: string, key: keyof typeof lathe, limit: number, more: Partial<Row> = {}): Row => {
    return { name, unit: 'ms', figure: lathe[key], against: 'Crush', baseline: crush[key], limit, ...more };
  };
  return [
    row('Start to the first request', 'start', 1.75),
    row('`view`', 'view', 0.85),
    row('`view` at step 300', 'lateView', 0.35),
    row('`edit`', 'edit', 1.5),
    row('The first writing command', 'firstCommand', 5, { baseline: crush.command }),
    row('A later one', 'command', 1.1),
    row('The same, in the sandbox', 'command', 1.25, { figure: median(sandboxed.steps) }),
    row('`grep`', 'grep', 1.3, { against: 'bare ripgrep', baseline: ripgrep }),
    row('A reply of 10,000 deltas', 'reply', 0.05),
    row('Peak memory over 300 steps', 'peak', 1.5, { unit: 'MB' }),
    row('The first request', 'request', 0.25, { unit: 'kB' }),
  ];
}
