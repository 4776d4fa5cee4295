import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ignoreFilter } from '#electron/engine/files/ignore-rules.ts';
import { listFiles } from '#electron/engine/files/list-files.ts';
import { scratch } from '#test/support/unit.ts';

test.for([
  ['foo/**\n!foo/keep.txt', ['b1.log', 'bx.log', 'foo/keep.txt']],
  ['b[!0-9].log', ['b1.log', 'foo/drop.txt', 'foo/keep.txt']],
  ['\uFEFF./foo\r\nB1.log\r\n', ['b1.log', 'bx.log']],
] as const)('a .crushignore of %j', async ([rules, shown]) => {
  const place = scratch();
  for (const file of ['b1.log', 'bx.log', 'foo/drop.txt', 'foo/keep.txt']) place.write(file, '');
  place.write('.crushignore', rules);
  expect(await listFiles(place.root)).toEqual(['.crushignore', ...shown]);
});

test('an ignored folder that is asked for shows its files, less those that are ignored themselves', () => {
  const place = scratch();
  place.write('.crushignore', 'dist/\n*.map\n');
  const isIgnored = ignoreFilter(place.root, place.path('dist'), ['.crushignore']);
  expect(['dist/a.js', 'dist/lib/a.js', 'dist/a.map'].map((file) => isIgnored(place.path(file)))).toEqual([
    false,
    false,
    true,
  ]);
});

test('random rules in nested files hide just what git hides', { timeout: 120_000 }, () => {
  const names = ['keep.txt', 'b1.log', 'bx.log', 'C1.LOG', '.env', 'a b', '(x)', '#c'];
  const files = ['', 'foo/', 'foo/bar/', 'foo/bar/foo/', 'bar/'].flatMap((folder) =>
    names.map((name) => folder + name),
  );
  const segment = fc.constantFrom(
    ...names,
    'foo',
    'foo',
    'bar',
    'bar',
    '*',
    '**',
    '*.log',
    'b?.log',
    'b[!0-9].log',
    'b[^x].log',
    '[a-f]*',
    '\\#c',
    '{foo,bar}',
  );
  const rule = fc
    .tuple(
      fc.constantFrom('', '', '!'),
      fc.constantFrom('', '', '/'),
      fc.array(segment, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', '', '/', ' '),
    )
    .map(([not, start, segments, end]) => not + start + segments.join('/') + end);
  const rules = fc.array(rule, { maxLength: 6 }).map((lines) => lines.join('\n'));

  const place = scratch();
  for (const file of files) place.write(file, '');
  place.sh('git init -q && git config core.ignorecase false');
  fc.assert(
    fc.property(rules, rules, (top, nested) => {
      place.write('.gitignore', top);
      place.write('foo/.gitignore', nested);
      const listed = place.sh('git ls-files -z --others --exclude-standard').split('\0');
      const isIgnored = ignoreFilter(place.root, place.root, ['.gitignore']);
      expect(files.filter((file) => !isIgnored(place.path(file)))).toEqual(
        files.filter((file) => listed.includes(file)),
      );
    }),
    { seed: 20_261_229, numRuns: 300 },
  );
});
