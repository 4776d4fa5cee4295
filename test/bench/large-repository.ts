import type { Scratch } from '../support/scratch.ts';
import { times } from './row.ts';

export const FILES = 30_000;

export function writeLargeRepository(place: Scratch): void {
  for (let n = 0; n < FILES; n++) {
    const text = times(60, (line) => `export const value${line} = ${n};\n`).join('');
    place.write(`packages/p${n % 50}/src/d${n % 1500}/f${n}.ts`, text);
  }
  place.write('.gitignore', 'node_modules/\ndist/\n.env\n');
  // Packed, as a clone is, and old enough for git to trust its index.
  place.sh('sleep 2; git init -q; git -c core.bigFileThreshold=1 add -A; git -c gc.auto=0 commit -qm first');
}
