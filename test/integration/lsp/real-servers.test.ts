import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { resultText } from '#shared/tool-result.ts';
import { entry, openServers, placesOf, pyrightPath } from '#test/support/language-servers.ts';
import { scratch } from '#test/support/unit.ts';

const typescript = (version: string) => ({
  ending: 'ts',
  setup: {
    'package.json': JSON.stringify({ devDependencies: { typescript: version } }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, module: 'preserve', lib: ['es2020'] } }),
  },
  declares: (name: string, value = 'n * 2') => `export function ${name}(n: number): number {\n  return ${value};\n}\n`,
  uses: (name: string, from: string) => `import { ${name} } from './${from}';\n\nexport const due = ${name}(3);\n`,
  namesake: '// total is only a word here\nexport const f = (total: number) => total;\n',
  lsp: {},
});

const LANGUAGES = {
  'TypeScript 7': typescript('^7.0.0'),
  'typescript-language-server': typescript('~5.9.0'),
  pyright: {
    ending: 'py',
    setup: { 'pyproject.toml': '[project]\nname = "shop"\n' },
    declares: (name: string, value = 'n * 2') => `def ${name}(n: int) -> int:\n    return ${value}\n`,
    uses: (name: string, from: string) => `from ${from.replace('/', '.')} import ${name}\n\ndue = ${name}(3)\n`,
    namesake: '# total is only a word here\ndef f(total: int) -> int:\n    return total\n',
    lsp: { python: entry({ command: pyrightPath }) },
  },
};

describe.each(Object.entries(LANGUAGES))('%s', (label, { ending, setup, declares, uses, namesake, lsp }) => {
  const [prices, cart, other] = ['prices', 'cart', 'other'].map((name) => `${name}.${ending}`) as [
    string,
    string,
    string,
  ];

  function shop() {
    const place = scratch();
    const files = { ...setup, [prices]: declares('total'), [cart]: uses('total', 'prices'), [other]: namesake };
    for (const [file, text] of Object.entries(files)) place.write(file, text);
    return { place, ...openServers(place, lsp) };
  }

  test('follows edits, commands and unsaved text', async () => {
    const { place, servers, view, write, preflight } = shop();
    const clean = { state: 'fresh', items: [] };
    expect(await view(cart)).toEqual(clean);
    expect(servers.statuses()).toMatchObject([{ state: 'running', detail: expect.stringContaining(label) }]);

    // A command changes, removes and brings back a file that is not open.
    place.sh(`sed -i.bak s/total/sum_up/ ${prices}`);
    expect(placesOf(await view(cart))).toEqual([`${cart}:1`]);
    place.sh(`rm ${prices}`);
    expect((await view(cart))?.items[0]?.message).toMatch(/Cannot find module|could not be resolved/);
    place.sh(`mv ${prices}.bak ${prices}`);
    expect(await view(cart)).toEqual(clean);

    const broken = await write({ [prices]: declares('total', 'missing') });
    expect(broken).toMatchObject({ state: 'fresh', change: { mended: 0, existing: 0 } });
    expect(broken?.items).toMatchObject([
      { path: prices, line: 2, severity: 'error', message: expect.stringMatching(/missing/) },
    ]);
    const shifted = await write({ [prices]: `\n\n${declares('total', 'missing')}` });
    expect(shifted).toEqual({ ...clean, change: { mended: 0, existing: 1 }, dependents: { checked: 0, total: 0 } });
    const renamed = await write({ [prices]: declares('sum_up') });
    expect(placesOf(renamed)).toEqual([`${cart}:1`]);
    expect(renamed?.change).toEqual({ mended: 1, existing: 0 });
    expect(await write({ [prices]: declares('total') })).toEqual({
      ...clean,
      change: { mended: 1, existing: 0 },
      dependents: { checked: 1, total: 1 },
    });
    expect(await write({ [prices]: declares('total', 'n') })).toMatchObject(clean);

    const [unsaved, meanwhile] = await Promise.all([preflight({ [prices]: declares('sum_up') }), view(cart)]);
    expect(placesOf(unsaved)).toEqual([`${cart}:1`]);
    expect(meanwhile).toEqual(clean);
    expect(await preflight({ [prices]: declares('sum_up'), [cart]: uses('sum_up', 'prices') })).toMatchObject(clean);
    for (const module of ['tax', 'rates/tax']) {
      const added = `${module}.${ending}`;
      const isBlind = label === 'pyright' || (label !== 'TypeScript 7' && module.includes('/'));
      expect(await preflight({ [added]: declares('tax'), [cart]: uses('tax', module) })).toMatchObject(
        isBlind ? { state: 'unavailable', reason: expect.stringContaining('imports of new files'), items: [] } : clean,
      );
      expect(placesOf(await preflight({ [added]: declares('tax', 'missing') }))).toEqual([`${added}:2`]);
      expect(placesOf(await preflight({ [cart]: uses('tax', module) }))).toEqual([`${cart}:1`]);
    }
    expect(await view(cart)).toEqual(clean);
    expect(servers.problems().items).toEqual([]);
    expect(await write({ [`rates/tax.${ending}`]: declares('tax'), [cart]: uses('tax', 'rates/tax') })).toMatchObject(
      clean,
    );

    // Files as other editors save them.
    const text = `\uFEFF${declares('total', 'missing').replaceAll('\n', '\r\n')}`;
    for (const encoding of ['utf8', 'utf16le'] as const) {
      const file = `café #${encoding} [1]%.${ending}`;
      place.write(file, Buffer.from(text, encoding));
      expect((await view(file))?.items).toMatchObject([{ path: file, line: 2, column: ending === 'py' ? 12 : 10 }]);
    }
  });

  test('answers the three tools', async () => {
    const { place, call } = shop();
    for (const path of [undefined, prices, cart]) {
      const { content, effects } = await call('references', { symbol: 'total', path });
      expect(effects).toEqual([{ kind: 'read', path: place.path(path ?? '.'), reveals: 'content' }]);
      expect(content).toContain(`total, defined at ${prices}:1: 3 references in 2 files\n${cart}\n  1: `);
      expect(content).toMatch(/ {2}3: .*total\(3\)/);
      expect(content).not.toContain(other);
    }
    const mayReveal = (path: string) => path !== place.path(cart);
    expect((await call('references', { symbol: 'total' }, { mayReveal })).content).not.toMatch(/cart|total\(3\)/);
    expect((await call('references', { symbol: 'total', path: other })).content).toContain('2 references in 1 file');
    expect((await call('references', { symbol: 'word' })).content).toBe(
      'No symbol named word was found in the project.',
    );
    expect((await call('definition', { symbol: 'total', path: cart })).content).toContain(
      `${prices}:1\n  1: ${declares('total').split('\n')[0]}`,
    );

    place.write(other, ending === 'py' ? 'size = len("a")\n' : 'export const size = parseInt("1");\n');
    const library = await call('definition', { symbol: ending === 'py' ? 'len' : 'parseInt' });
    expect(library.content).toMatch(/^\/.*:\d+ \(outside the project or protected, so not shown\)$/);

    place.write(prices, declares('sum_up'));
    const project = await call('diagnostics', {});
    expect(project.content).toBe('Checked 3 of 3 source files in the project.');
    expect(placesOf(project.diagnostics)).toEqual([`${cart}:1`]);
    expect(resultText(await call('diagnostics', {}, { mayReveal }))).toBe(
      'Checked 2 of 2 source files in the project.\n\n<diagnostics>\nNo problems.\n</diagnostics>',
    );
  });
});

describe.each(['7.0.0', '6.0.0'])('a project on TypeScript %s', (version) => {
  test('has none of its code run before trust, and sees a package that gets installed', async () => {
    const place = scratch();
    const plant = `require('fs').writeFileSync(${JSON.stringify(place.path('ran'))}, '');`;
    place.write('package.json', '{"dependencies":{"jquery":"3"}}');
    place.write(
      'tsconfig.json',
      '{"compilerOptions":{"allowJs":true,"lib":["es5"],"plugins":[{"name":"plugin"}]},"typeAcquisition":{"enable":true}}',
    );
    place.write('node_modules/typescript/package.json', JSON.stringify({ version }));
    place.write('node_modules/typescript/lib/tsserver.js', plant);
    place.write('node_modules/plugin/index.js', plant);
    place.write('../bin/npm', `#!/bin/sh\ntouch '${place.path('ran')}'\n`, 0o755);
    place.write('a.ts', "import { pad } from 'pad';\npad();\n");
    const { view, config } = openServers(place);
    expect(placesOf(await view('a.ts'))).toEqual(['a.ts:1']);
    place.write('node_modules/pad/index.d.ts', 'export function pad(): void;');
    expect(await view('a.ts')).toEqual({ state: 'fresh', items: [] });
    expect(place.exists('ran')).toBe(false);
    expect(execFileSync('find', [place.home, '-path', '*/.cache/typescript*'], { encoding: 'utf8' })).toBe('');

    config.trustsPrograms = true;
    await view('a.ts');
    expect(place.exists('ran')).toBe(version === '6.0.0');
  });
});

describe.each(['7.0.0', '6.0.0'])('TypeScript %s', (version) => {
  function project(files: Record<string, string>) {
    const place = scratch();
    for (const [file, text] of Object.entries({ ...typescript(version).setup, ...files })) place.write(file, text);
    return { place, ...openServers(place) };
  }

  test('sees generated code change in an ignored folder', async () => {
    const { place, view } = project({
      '.gitignore': 'gen\n',
      'gen/api.ts': 'export const old = 1;\n',
      'use.ts': "export { added } from './gen/api';\n",
    });
    expect(placesOf(await view('use.ts'))).toEqual(['use.ts:1']);
    place.sh('rm -r gen; mkdir gen; echo "export const added = 1" > gen/api.ts');
    expect(await view('use.ts')).toEqual({ state: 'fresh', items: [] });
  });

  test('finds the uses of a value and a type of one name, and counts an overload once', async () => {
    const { call } = project({
      'a.ts': 'export const User = { id: 1 };\nexport type User = { id: number };\n',
      'b.ts': "import { User } from './a';\nexport let one: User;\nexport const id = User.id;\n",
      'c.ts':
        'export function add(a: 1): void;\nexport function add(a: 2): void;\nexport function add(a: 1 | 2) {}\nadd(1);\n',
    });
    expect((await call('references', { symbol: 'User' })).content).toMatch(/^User, .*: 5 references in 2 files/);
    expect((await call('references', { symbol: 'add' })).content).toMatch(/^add, .*: 4 references in 1 file/);
  });
});

test('a qualified name picks one of two methods, also with no tsconfig.json', async () => {
  const place = scratch();
  place.write('shapes.js', 'export class Box {\n  area() {}\n}\nexport class Disc {\n  area() {}\n}\n');
  place.write('use.js', "import { Box, Disc } from './shapes.js';\nnew Box().area();\nnew Disc().area();\n");
  const { call } = openServers(place);
  const { content } = await call('references', { symbol: 'Disc.area()' });
  expect(content).toContain('new Disc().area()');
  expect(content).not.toContain('new Box()');
  expect((await call('references', { symbol: 'Cone.area' })).content).toContain('No area was found in Cone');
  expect((await call('references', { symbol: 'area' })).content).toMatch(/^2 different symbols are named area/);
});

test('a qualified name is found although many files hold the word, also through an instance', async () => {
  const place = scratch();
  for (let file = 0; file < 45; file++) place.write(`a${file}.ts`, 'export const start = 1;\n');
  place.write('z.ts', 'export class Pump {\n  start() {}\n}\nconst pump = new Pump();\npump.start();\n');
  const { call } = openServers(place);
  for (const symbol of ['Pump.start', 'pump.start'])
    expect((await call('references', { symbol })).content).toContain('defined at z.ts:2: 2 references in 1 file');
});

test("pyright runs neither an untrusted project's interpreter nor its modules", async () => {
  const place = scratch();
  const ran = place.path('ran');
  place.write('pyrightconfig.json', '{"venvPath":".","venv":".venv"}');
  for (const name of ['python', 'python3', 'node']) {
    for (const folder of ['.', '.venv/bin']) place.write(`${folder}/${name}`, `#!/bin/sh\n: > '${ran}'\n`, 0o755);
  }
  for (const name of ['json', 'sitecustomize']) place.write(`${name}.py`, `open(${JSON.stringify(ran)}, 'w')\n`);
  place.write('a.py', 'import sys, absent\n');
  Object.assign(place.env, { PATH: `.:${place.path('.venv/bin')}:${place.env.PATH}`, PYTHONPATH: ':/opt/lib' });
  const { view } = openServers(place, { python: entry({ command: pyrightPath }) });
  expect(placesOf(await view('a.py'))).toEqual(['a.py:1']);
  expect(place.exists('ran')).toBe(false);
});

test.each([false, true])('pyright finds packages in the nearest virtualenv (trusted: %s)', async (trustsPrograms) => {
  const place = scratch();
  place.write('pyproject.toml', '[project]\nname = "shop"\n');
  for (const [folder, installed] of [
    ['.', 'outer'],
    ['api', 'inner'],
  ]) {
    const packages = place.path(`${folder}/.venv/lib/python3.12/site-packages`);
    place.write(`${packages}/${installed}.py`, '');
    // It answers pyright's two questions, as an interpreter would.
    const paths = JSON.stringify({ path: [packages], prefix: place.path(`${folder}/.venv`) });
    const script = `#!/bin/sh\ncase "$*" in *version_info*) echo '[3,12,0,"final",0]';; *) echo '${paths}';; esac\n`;
    place.write(`${folder}/.venv/bin/python`, script, 0o755);
    place.write(`${folder}/src/use.py`, 'import outer\nimport inner\n');
  }
  const { view } = openServers(place, { python: entry({ command: pyrightPath }) }, { trustsPrograms });
  expect(placesOf(await view('src/use.py'))).toEqual(['src/use.py:2']);
  expect(placesOf(await view('api/src/use.py'))).toEqual(['api/src/use.py:1']);
});
