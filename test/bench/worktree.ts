// The wait for a worktree chat's first request, against git's own making of a worktree.
import { join } from 'node:path';
import type { Scratch } from '../support/scratch.ts';
import { FILES, writeLargeRepository } from './large-repository.ts';
import { inTurns, median, type Row } from './row.ts';
import { LATHE, timedRun } from './timed-run.ts';

export async function measureWorktree(place: Scratch): Promise<Row[]> {
  writeLargeRepository(place);
  place.sh('echo changed >> packages/p0/src/d0/f0.ts; echo new > new.ts');
  for (let n = 0; n < 2000; n++) place.write(`node_modules/m${n % 200}/f${n}.js`, 'module.exports = 1;\n');
  const tidy = () => place.sh(`rm -rf ../plain ${place.dataDir}-worktrees; git worktree prune`);
  const [git, lathe] = await inTurns(3, [
    () => {
      tidy();
      const started = performance.now();
      place.sh(`git worktree add -q --detach ${join(place.home, 'plain')}`);
      return performance.now() - started;
    },
    async () => {
      tidy();
      return (await timedRun(place, [], () => [...LATHE, '--worktree', 'Do the task.'])).start;
    },
  ]);
  const name = `A worktree chat's first request, with ${FILES.toLocaleString('en')} files`;
  return [
    { name, unit: 'ms', figure: median(lathe), against: '`git worktree add`', baseline: median(git), limit: 1.5 },
  ];
}
