// The first snapshot of a large repository, against git's own look at it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { Scanner } from '#electron/engine/checkpoints/scanner.ts';
import { SnapshotStore } from '#electron/engine/checkpoints/snapshot-store.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import type { Scratch } from '../support/scratch.ts';
import { FILES, writeLargeRepository } from './large-repository.ts';
import { inTurns, median, type Row } from './row.ts';

const MS_PER_TICK = 10;

/** Of this process and of its children that have ended. */
function processorMs(): number {
  const ticks = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(11, 15);
  return ticks.reduce((sum, count) => sum + Number(count), 0) * MS_PER_TICK;
}

async function cost(work: () => unknown) {
  const [clock, processor] = [performance.now(), processorMs()];
  await work();
  return { clock: performance.now() - clock, processor: processorMs() - processor };
}

export async function measureSnapshot(place: Scratch): Promise<Row[]> {
  writeLargeRepository(place);

  const { root, dataDir, env } = place;
  const warn = (message: string) => assert.fail(message);
  const database = openDatabase(dataDir, warn);
  const environment = () => Promise.resolve(env);
  const context = { root, projectRoot: root, dataDir, database, environment, capabilities: {}, emit() {}, warn };
  const store = new SnapshotStore(context);
  let scanner!: Scanner;
  const [status, first, later] = await inTurns(7, [
    () => cost(() => execFileSync('git', ['status', '--porcelain'], { cwd: root, env })),
    () => {
      rmSync(store.folder, { recursive: true, force: true });
      scanner = new Scanner(context, store);
      return cost(() => scanner.look());
    },
    () => cost(() => scanner.look()),
  ]);
  place.sh('rm packages/p0/src/d0/f0.ts');
  assert.equal((await scanner.look(Date.now())).changes.length, 1);
  await scanner.close();
  database.close();

  const row = (name: string, runs: typeof first, kind: 'clock' | 'processor', limit?: number): Row => {
    const [figure, baseline] = [runs, status].map((all) => median(all.map((one) => one[kind])));
    return { name, unit: 'ms', figure, against: '`git status`', baseline, limit };
  };
  return [
    row(`The first snapshot of ${FILES.toLocaleString('en')} files`, first, 'clock', 5),
    row('Its processor time', first, 'processor'),
    row('A later snapshot', later, 'clock'),
    row('Its processor time', later, 'processor'),
  ];
}
