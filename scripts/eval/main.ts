// npm run eval -- [--model PROVIDER/MODEL] [--minutes N] [--transcripts DIR] [TASK…]
import { parseArgs, stripVTControlCharacters } from 'node:util';
import { messageOf } from '#shared/text.ts';
import { type Outcome, runTask } from './runner.ts';
import { TASKS } from './tasks.ts';

function printRow(name: string, ...cells: (string | number)[]): void {
  console.log(name.padEnd(14) + cells.map((cell) => String(cell).padStart(14)).join(''));
}

function printOutcomes(name: string, solved: string, outcomes: Outcome[]): void {
  const sum = (field: 'steps' | 'failedCalls' | 'tokens' | 'cost') =>
    outcomes.reduce((total, outcome) => total + (outcome[field] ?? Number.NaN), 0);
  const cost = Number.isNaN(sum('cost')) ? 'unknown' : `$${sum('cost').toFixed(4)}`;
  printRow(name, solved, sum('steps'), sum('failedCalls'), sum('tokens'), cost);
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { model: { type: 'string' }, minutes: { type: 'string', default: '10' }, transcripts: { type: 'string' } },
  });
  const minutes = Number(values.minutes);
  if (!Number.isInteger(minutes) || minutes < 1) throw new Error('--minutes takes a whole number above 0.');
  const names = TASKS.map(({ name }) => name);
  const unknown = positionals.find((name) => !names.includes(name));
  if (unknown) throw new Error(`There is no task "${unknown}". The tasks are ${names.join(', ')}.`);

  const outcomes: Outcome[] = [];
  printRow('task', 'solved', 'steps', 'failed calls', 'tokens', 'cost');
  for (const task of TASKS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
    const outcome = await runTask(task, { ...values, minutes, env: process.env });
    outcomes.push(outcome);
    printOutcomes(task.name, outcome.solved ? 'yes' : 'no', [outcome]);
    if (outcome.error) console.error(`${task.name}: ${stripVTControlCharacters(outcome.error)}`);
  }
  printOutcomes('total', `${outcomes.filter(({ solved }) => solved).length} of ${outcomes.length}`, outcomes);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
