// No test here opens a file first: a verdict must not depend on that.
import { describe, expect, test } from 'vitest';
import { entry, never, openServers, placesOf, pyrightPath } from '#test/support/language-servers.ts';
import { scratch } from '#test/support/unit.ts';

const typescript = (version: string) => ({
  lsp: {},
  price: 'shop/price.ts',
  files: {
    'package.json': JSON.stringify({ devDependencies: { typescript: version } }),
    'tsconfig.json':
      '{"compilerOptions":{"strict":true,"module":"preserve","lib":["es5"],"paths":{"@shop":["./shop/index.ts"]}}}',
    'shop/price.ts': 'export function price(n: number): number {\n  return n;\n}\n',
    'shop/index.ts': "export * from './price';\nexport const open = true;\n",
    'cart.ts': "import { price } from '@shop';\nexport const due = price(3);\n",
    'till.ts': "import { due } from './cart';\nexport const twice = due * 2;\nexport const old: string = 1;\n",
    'door.ts': "import { open } from '@shop';\nexport const shut = !open;\n",
    'setup.ts': 'export {};\n',
    'main.ts': "import './setup';\n",
  },
  returnsText: 'export function price(n: number): string {\n  return `${n}`;\n}\n',
  otherBody: 'export function price(n: number): number {\n  return n + 1;\n}\n',
});

const LANGUAGES = {
  'TypeScript 7': typescript('^7.0.0'),
  'typescript-language-server': typescript('~5.9.0'),
  pyright: {
    lsp: { python: entry({ command: pyrightPath }) },
    price: 'shop/prices.py',
    files: {
      'shop/prices.py': 'def price(n: int) -> int:\n    return n\n',
      'shop/__init__.py': 'from .prices import *\nopen = True\n',
      'cart.py': 'from shop import price\ndue = price(3)\n',
      'till.py': 'from cart import due\nhalf = due / 2\nold: str = 1\n',
      'door.py': 'from shop import open\nshut = not open\n',
      'tools.py': '',
      'main.py': 'import tools\n',
    },
    returnsText: 'def price(n: int) -> str:\n    return str(n)\n',
    otherBody: 'def price(n: int) -> int:\n    return n + 1\n',
  },
};

describe.each(Object.entries(LANGUAGES))('%s', (_, { lsp, price, files, returnsText, otherBody }) => {
  const ending = price.split('.')[1];
  function shop() {
    const place = scratch();
    for (const [file, text] of Object.entries(files)) place.write(file, text);
    return { place, ...openServers(place, lsp) };
  }

  test('finds what an edit breaks behind a re-export and an inferred type, before the write and after', async () => {
    const { place, servers, preflight, write } = shop();
    const broken = {
      state: 'fresh',
      items: [{ path: `till.${ending}`, line: 2 }],
      change: { mended: 0, existing: 1 },
      dependents: { checked: 3, total: 3 },
    };
    expect(await preflight({ [price]: returnsText })).toMatchObject(broken);
    expect(await preflight({ [price]: otherBody })).toMatchObject({ state: 'fresh', dependents: { total: 0 } });

    const change = { path: place.path(price), before: place.bytes(price), after: Buffer.from(returnsText) };
    const mayReveal = (path: string) => !path.includes('till');
    const guarded = await servers.preflight([change], { signal: never, mayReveal });
    expect(guarded).toMatchObject({ state: 'partial', items: [], dependents: { checked: 2, total: 3 } });

    expect(await write({ [price]: returnsText })).toMatchObject(broken);
    expect(await write({ [price]: otherBody })).toMatchObject({ items: [], change: { mended: 1, existing: 1 } });
  });

  test('finds what a move or a deletion breaks, and a moved problem is not new', async () => {
    const { place, preflight, write, view } = shop();
    const [cart, till, main] = ['cart', 'till', 'main'].map((name) => `${name}.${ending}`);
    for (const check of [preflight, write]) {
      const moved = await check({ [`desk.${ending}`]: { from: till } });
      expect(moved).toMatchObject({ state: 'fresh', items: [], change: { mended: 0, existing: 1 } });
    }
    const text = place.read(cart);
    if (ending === 'ts')
      expect((await preflight({ [cart]: null }))?.items).toMatchObject([
        { message: 'It imports cart.ts, which will be gone.' },
      ]);
    for (const check of [preflight, write])
      expect(placesOf(await check({ [cart]: null }))).toEqual([`desk.${ending}:1`]);
    expect(placesOf(await view(`desk.${ending}`))).toEqual([`desk.${ending}:1`, `desk.${ending}:3`]);
    expect((await preflight({ [cart]: text }))?.items).toEqual([]);
    expect(await write({ [cart]: text })).toMatchObject({ items: [], change: { mended: 1, existing: 1 } });
    expect(placesOf(await view(`desk.${ending}`))).toEqual([`desk.${ending}:3`]);

    const bare = { [ending === 'py' ? 'tools.py' : 'setup.ts']: null };
    expect(await preflight(bare)).toMatchObject({
      state: 'partial',
      reason: `${main} may still import a file that will be gone.`,
    });
    expect(placesOf(await write(bare))).toEqual([`${main}:1`]);
  });
});

test('a file that two projects share is checked in both, and a change of settings is not vouched for', async () => {
  const place = scratch();
  place.write('shared/fee.ts', 'export const fee = 1;\n');
  for (const name of ['web', 'api']) {
    place.write(`${name}/tsconfig.json`, '{}');
    place.write(`${name}/use.ts`, "import { fee } from '../shared/fee';\nexport const due = fee * 2;\n");
  }
  const { preflight, write } = openServers(place);
  expect(await preflight({ 'web/tsconfig.json': '{ }', 'web/new.ts': 'export {};' })).toMatchObject({
    state: 'partial',
    reason: expect.stringContaining('web/tsconfig.json'),
  });
  for (const check of [preflight, write])
    expect(placesOf(await check({ 'shared/fee.ts': "export const fee = '1';\n" }))).toEqual([
      'api/use.ts:2',
      'web/use.ts:2',
    ]);
});
