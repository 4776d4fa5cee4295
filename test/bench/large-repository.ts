import type { Scratch } from '../support/scratch.ts';
import { times } from './row.ts';

export const FILES = 30_000;
export const FOLDERS = 1500;

/** The first file of each folder exports a name that the others import. */
export function writeLargeRepository(place: Scratch): void {
  for (let n = 0; n < FILES; n++) {
    const folder = n % FOLDERS;
    const head =
      n === folder
        ? `export const shared${n} = 1;\n`
        : `import { shared${folder} } from './f${folder}';\nexport const total = shared${folder} + 1;\n`;
    const text = times(40, (line) => `export const value${line} = ${n};\n`).join('');
    place.write(`packages/p${n % 50}/src/d${folder}/f${n}.ts`, head + text);
  }
  place.write('tsconfig.json', JSON.stringify({ compilerOptions: { strict: true, module: 'preserve' } }));
  place.write('.gitignore', 'node_modules/\ndist/\n.env\n');
  // Packed, as a clone is, and old enough for git to trust its index.
  place.sh('sleep 2; git init -q; git -c core.bigFileThreshold=1 add -A; git -c gc.auto=0 commit -qm first');
}
