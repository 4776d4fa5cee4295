import { relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DependentsFinder } from '#electron/engine/lsp/dependents/dependents.ts';
import { never } from '#test/support/language-servers.ts';
import { scratch } from '#test/support/unit.ts';

function project(files: Record<string, string>) {
  const place = scratch();
  for (const [file, text] of Object.entries(files)) place.write(file, text);
  const finder = new DependentsFinder(place.root);
  onTestFinished(() => finder.close());
  const find = (file: string, after: string, waitMs = 1e5) =>
    finder.find([{ path: place.path(file), before: files[file], after }], () => true, waitMs, never);
  const affected = async (file: string, after: string) =>
    (await find(file, after)).paths
      .map((path) => relative(place.root, path))
      .sort()
      .join(' ');
  return { place, find, affected };
}

const A = 'export const a = 1;\nexport const other = 2;\n';

// `b` imports from `a`, and `c` from `b`.
test.each([
  ["import { other } from './a';\nexport const b = other;", ''],
  ["import { a } from './a';\nexport const b = 1;\nconsole.log(a);", 'b.ts'],
  ["import { a } from './a';\nexport function b(): number { return a; }", 'b.ts'],
  ["import { a } from './a';\nexport class b { get(): number { return a; } }", 'b.ts'],
  ["import { a } from './a';\nexport function b() { return a; }", 'b.ts c.ts'],
  ["import { a } from './a';\nexport function b(n = a): void {}", 'b.ts c.ts'],
  ["import { a as x } from './a.js';\nconst y = x;\nexport { y as b };", 'b.ts c.ts'],
  ["import { a } from './a';\nexport const { b } = { b: a };", 'b.ts c.ts'],
  ["import { a } from './a';\nexport function b(): void {}\nb.limit = a;", 'b.ts c.ts'],
  ["import type { a } from './a';\nexport interface b { a: typeof a }", 'b.ts c.ts'],
  ["import * as all from './a';\nexport const b = all;", 'b.ts c.ts'],
  ["export { a as b } from './a';", 'b.ts c.ts'],
  ["export * as b from './a';", 'b.ts c.ts'],
  ["export * from './a';\nexport const b = 1;", 'b.ts'],
  ["export const b = () => import(/* lazy */ './a');", 'b.ts c.ts'],
  ["export type b = typeof import('./a');", 'b.ts c.ts'],
  ["import all = require('./a');\nexport const b = all;", 'b.ts c.ts'],
  ["import { a } from './a';\nexport const b = ((;", 'b.ts c.ts'],
  ["import { a } from './a';\ndeclare global { var g: typeof a }", 'b.ts c.ts d.ts'],
])('TypeScript: %s', async (b, expected) => {
  const { affected } = project({ 'a.ts': A, 'b.ts': b, 'c.ts': "import { b } from './b';", 'd.ts': 'export {};' });
  expect(await affected('a.ts', A.replace('1', "'1'"))).toBe(expected);
});

test.each([
  ['from a import other\nb = other\n', ''],
  ['from a import a\ndef b(\n  n,\n) -> int:\n    """\nnot code\n"""\n    return a\n', 'b.py'],
  ['from a import a\ndef b():\n    """\nnot code\n"""\n    return a\n', 'b.py c.py'],
  ['from a import a\nclass b:\n    def __init__(self) -> None:\n        self.n = a\n', 'b.py c.py'],
  ['from a import a\n@a\ndef b() -> None: ...\n', 'b.py c.py'],
  ['from a import (\r\n  other,  # why\r\n  a as b,\r\n)\r\n', 'b.py c.py'],
  ['import os, a as m\nif m.a:\n    b = 1\n', 'b.py c.py'],
  ['from . import a as b\n', 'b.py c.py'],
  ['from a import *\nb = a\n', 'b.py c.py'],
  ['def b():\n    from a import a\n    return a\n', 'b.py c.py'],
])('Python: %j', async (b, expected) => {
  const { affected } = project({ 'a.py': 'a = 1\nother = 2\n', 'b.py': b, 'c.py': 'from b import b\n' });
  expect(await affected('a.py', "a = '1'\nother = 2\n")).toBe(expected);
});

test.each([
  ['@/a', 'src/a.ts', { 'tsconfig.json': '{"compilerOptions":{"paths":{"@/*":["./src/*"]}}, // note\n}' }],
  ['core', 'src/main.ts', { 'tsconfig.base.json': '{"compilerOptions":{"paths":{"core":["src/main.ts"]}}}' }],
  ['lib/a', 'src/lib/a.ts', {}],
  ['$lib/a', 'src/lib/a.ts', {}],
  ['#a', 'src/main.ts', { 'package.json': '{"imports":{"#a":{"types":"./dist/main.d.ts"}}}' }],
  ['@shop/core', 'core/src/index.ts', { 'core/package.json': '{"name":"@shop/core"}' }],
  ['core', 'core/src/main.ts', { 'core/package.json': '{"name":"core","exports":{".":"./dist/main.js"}}' }],
  ['core/tax', 'core/src/vat.ts', { 'core/package.json': '{"name":"core","exports":{"./tax":"./dist/vat.js"}}' }],
  ['./lib/', 'lib/index.tsx', {}],
  ['.', 'index.mts', {}],
])('%s leads to %s', async (specifier, file, manifests) => {
  const { affected } = project({ ...manifests, [file]: A, 'use.ts': `import { a } from '${specifier}';` });
  expect(await affected(file, 'export {};')).toBe('use.ts');
});

test('the index follows the disk, and leaves out ignored files', async () => {
  const { place, affected } = project({ 'a.ts': A, '.gitignore': 'out\n', 'out/b.ts': "export * from '../a';" });
  expect(await affected('a.ts', '')).toBe('');
  place.write('new/c.js', "// @ts-check\nconst { a } = require('../a');");
  expect(await affected('a.ts', '')).toBe('new/c.js');
  place.sh('rm -r new');
  expect(await affected('a.ts', '')).toBe('');
});

test('JavaScript that is not type-checked is not vouched for', async () => {
  const { place, find } = project({ 'a.js': A, 'b.js': "import { a } from './a.js';" });
  expect(await find('a.js', '')).toMatchObject({ paths: [], doubts: [expect.stringContaining('Without checkJs, 1 ')] });
  place.write('jsconfig.json', '{"compilerOptions":{"checkJs":true}}');
  expect(await find('a.js', '')).toMatchObject({ paths: [place.path('b.js')], doubts: [] });
});

test('a search that runs out of time says so', async () => {
  const { find } = project({ 'a.ts': A, 'b.ts': "export * from './a';" });
  expect((await find('a.ts', '', 0)).doubts).toEqual([expect.stringContaining('in time')]);
});
