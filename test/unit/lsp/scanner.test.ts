import { relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DiskScanner } from '#electron/engine/lsp/scanner.ts';
import { scratch } from '#test/support/unit.ts';

async function scanning(mayWatch: boolean | undefined) {
  const place = scratch();
  for (const file of ['src/deep/a.ts', 'b.ts', 'out/c.ts']) place.write(file, '');
  place.write('.gitignore', 'out/\n');
  const spec = { name: 'any', filetypes: ['ts'], rootMarkers: [], programs: [], args: [] };
  const scanner = new DiskScanner({ spec, root: place.root }, place.root, mayWatch);
  onTestFinished(() => scanner.close());
  await scanner.start();
  return async (command: string) => {
    place.sh(command);
    const changes = await scanner.changes(performance.now());
    return changes.map(({ path, kind }) => `${kind} ${relative(place.root, path)}`).sort();
  };
}

test.each([undefined, false])('a change is seen by the very next scan (watching: %s)', async (mayWatch) => {
  const after = await scanning(mayWatch);
  expect(await after(':')).toEqual([]);
  expect(await after('echo 1 > src/deep/a.ts; echo 1 > notes.txt')).toEqual(['changed src/deep/a.ts']);
  expect(await after('mkdir -p empty/so/far node_modules/x; touch out/d.json node_modules/x/e.ts')).toEqual([]);
  expect(await after('touch empty/so/far/f.ts')).toEqual(['created empty/so/far/f.ts']);
  expect(await after('rm -r empty; mkdir -p empty/so/far')).toEqual(['deleted empty/so/far/f.ts']);
  expect(await after('touch empty/so/far/g.ts')).toEqual(['created empty/so/far/g.ts']);
  expect(await after('mv src ../old; mkdir -p src/deep; touch src/deep/h.ts')).toEqual([
    'created src/deep/h.ts',
    'deleted src/deep/a.ts',
  ]);
  expect(await after('echo 1 > src/deep/h.ts; ln -s . loop')).toEqual(['changed src/deep/h.ts']);
  expect(await after(': > .gitignore')).toEqual(['changed .gitignore', 'created out/d.json']);
  expect(await after('echo out > .gitignore')).toEqual(['changed .gitignore']);
  expect(await after('touch ../far.ts; ln -s ../far.ts link.ts')).toEqual(['created link.ts']);
  expect(await after('echo 1 > ../far.ts')).toEqual(['changed link.ts']);
});

test.each([undefined, false])('generated code is seen, within bounds (watching: %s)', async (mayWatch) => {
  const after = await scanning(mayWatch);
  expect(await after('echo 1 > out/c.ts')).toEqual(['changed out/c.ts']);
  expect(await after('mkdir out/cache; touch out/cache/{CACHEDIR.TAG,a.ts}')).toEqual([]);
  expect(await after('mkdir out/wide; touch out/wide/{1..2100}.ts')).toHaveLength(2000);
  expect(await after('rm out/c.ts')).toEqual(['deleted out/c.ts']);
});

test('a change is seen although more happened than the kernel queues', async () => {
  const after = await scanning(undefined);
  const flood = 'for i in {1..12000}; do echo >> one.log; echo >> two.log; done';
  expect(await after(`${flood}; echo 1 > src/deep/a.ts`)).toEqual(['changed src/deep/a.ts']);
  expect(await after('echo 1 > b.ts')).toEqual(['changed b.ts']);
});
