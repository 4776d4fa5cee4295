// The window over 200 turns in a large repository, and at rest afterwards.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { expect } from '@playwright/test';
import type { Scratch } from '../../support/scratch.ts';
import { bash, edit, ScriptedModel, view } from '../../support/scripted-model.ts';
import { controlsOf, killApp, type Lathe, startApp } from '../../support/window.ts';
import { writeLargeRepository } from '../large-repository.ts';
import { median, percentile, type Row, times, TWO_FRAMES } from '../row.ts';
import { reply } from './chats.ts';
import { watchMainProcess } from './main-process.ts';
import { ownTicks, residentMegabytes, treeTicks, untilIdle } from './process-tree.ts';

const TURNS = 200;
const TABS = ['Review', 'Changes', 'Files', 'Terminal', 'Problems'];
const REST_MS = 20_000;
/** For about this long after their last work, V8 and TypeScript's server collect garbage. */
const SETTLE_MS = 60_000;
const MS_PER_TICK = 10;
const ONE_CORE = { unit: 'ms', against: 'one core', baseline: REST_MS };

/** Each reads and edits a file, and every tenth runs a command too. */
async function playTurns(lathe: Lathe, model: ScriptedModel) {
  const turns = [];
  for (let turn = 1; turn <= TURNS; turn++) {
    const command = turn % 10 === 0 ? [bash(`echo ${turn} > count.txt`)] : [];
    const change = edit('notes.txt', `note ${turn}.`, `Note ${turn}.`);
    model.play(view('notes.txt'), change, ...command, `${reply('notes.txt')}That was turn ${turn}.`);
    const longestPause = await watchMainProcess(lathe);
    await lathe.send('Mend the next note.');
    await expect(lathe.page.getByText(`That was turn ${turn}.`)).toBeVisible({ timeout: 60_000 });
    turns.push({ pause: await longestPause(), MB: residentMegabytes(lathe.app.process().pid!) });
    model.requests.fill(undefined);
  }
  return turns;
}

/** The processor time with the busiest of the tabs open: of the app alone, and with its servers. */
async function restingMs({ page, app }: Lathe) {
  const pid = app.process().pid!;
  const open = (name: string) => page.getByRole('tab', { name }).first().click();
  for (const name of TABS) await open(name);
  await setTimeout(SETTLE_MS);
  const costs = [];
  for (const name of TABS) {
    await open(name);
    await setTimeout(1000);
    await untilIdle(pid);
    const before = { own: ownTicks(pid), all: treeTicks(pid) };
    await setTimeout(REST_MS);
    costs.push({ own: ownTicks(pid) - before.own, all: treeTicks(pid) - before.all });
  }
  return {
    own: Math.max(...costs.map(({ own }) => own)) * MS_PER_TICK,
    all: Math.max(...costs.map(({ all }) => all)) * MS_PER_TICK,
  };
}

export async function measureLongDay(place: Scratch): Promise<Row[]> {
  place.write('notes.txt', times(TURNS, (n) => `note ${n + 1}.\n`).join(''));
  writeLargeRepository(place);
  const model = await ScriptedModel.start();
  place.configure({ ...model.config({ context_window: 10_000_000 }), lathe: { default_mode: 'sandboxed-auto' } });
  const app = await startApp(place);
  try {
    const lathe = { app, ...controlsOf(await app.firstWindow()) };
    const turns = await playTurns(lathe, model);
    assert.ok(place.read('notes.txt').endsWith(`Note ${TURNS}.\n`));
    // So that a language server runs, and Problems has a file to follow.
    model.play(view('packages/p0/src/d0/f0.ts'), edit('packages/p0/src/d0/f0.ts', 'shared0', 'renamed'));
    await lathe.send('Rename it.');
    await expect(lathe.page.getByText('All done.')).toBeVisible({ timeout: 60_000 });
    await lathe.page.keyboard.press('ControlOrMeta+1');
    const resting = await restingMs(lathe);
    const memoryUpTo = (turn: number) => median(turns.slice(turn - 20, turn).map(({ MB }) => MB));
    const pauses = turns.map(({ pause }) => pause);
    return [
      {
        name: `The main process's memory at turn ${TURNS}`,
        unit: 'MB',
        figure: memoryUpTo(TURNS),
        against: 'turn 50',
        baseline: memoryUpTo(50),
        limit: 1.1,
      },
      { name: 'Its longest pause in a turn, median', figure: median(pauses), ...TWO_FRAMES },
      { name: 'The same, at worst', figure: percentile(pauses, 1), ...TWO_FRAMES },
      { name: 'Processor time at rest', figure: resting.own, ...ONE_CORE, limit: 0.01 },
      { name: 'The same, with the language server', figure: resting.all, ...ONE_CORE },
    ];
  } finally {
    await killApp(app.process());
    model.close();
  }
}
