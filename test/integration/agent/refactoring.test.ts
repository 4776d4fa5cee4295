// rename, move and delete, and what a command broke: through the whole engine, with real language servers.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { WAITS } from '#electron/engine/lsp/language-servers.ts';
import { treeOf } from '#test/support/checkpoints.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { pyrightPath } from '#test/support/language-servers.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, call, edit, type Step, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

// A busy machine must fail no test.
Object.assign(WAITS, { view: 1e5, write: 1e5, asked: 1e5 });

const rename = (symbol: string, new_name: string, path?: string) => call('rename', { symbol, new_name, path });
const move = (source: string, destination: string) => call('move', { source, destination });
const remove = (path: string) => call('delete', { path });

function furnished(files: Record<string, string>) {
  const place = scratch();
  for (const [file, text] of Object.entries(files)) place.write(file, text);
  return place;
}

async function open(place: Scratch, steps: Step[], { config = {}, yolo = true } = {}) {
  const model = await serve(place, steps, config);
  return { model, ...(await openEngine(place, { yolo })) };
}

async function play(...args: Parameters<typeof open>) {
  const engine = await open(...args);
  await engine.turn();
  return { ...engine, results: engine.model.results };
}

const CART =
  "\uFEFFimport { price } from './shop/price.js';\r\n// The price is final.\r\nexport const café = price(3);\r\n";

describe.each(['7.0.0', '5.9.0'])('TypeScript %s', (version) => {
  const shop = () =>
    furnished({
      'package.json': JSON.stringify({ type: 'module', devDependencies: { typescript: version } }),
      'tsconfig.json': '{"compilerOptions":{"strict":true,"module":"nodenext","lib":["es5"]}}',
      'rate.ts': 'export const rate = 2;\n',
      'shop/round.ts': 'export const round = Math.round;\n',
      'shop/price.ts':
        "import { rate } from '../rate.js';\nimport { round } from './round.js';\nexport const price = (n: number) => round(n * rate);\n",
      'cart.ts': CART,
    });

  test('rename changes the symbol and not the word, after one review, and views nothing', async () => {
    const place = shop();
    const steps = [rename('price', 'cost', 'cart.ts'), write('cart.ts', '')];
    const { send, answer, chat, model } = await open(place, steps, { yolo: false });
    send();
    await expect
      .poll(() => chat.approvals.list().length + model.results.length, { timeout: 100_000 })
      .toBeGreaterThan(0);
    expect(model.results).toEqual([]);
    expect((await answer()).subject).toMatchObject({ files: [{ status: 'changed' }, { status: 'changed' }] });
    await chat.outcome;
    expect(place.read('cart.ts')).toBe(CART.replace('{ price', '{ cost').replace('price(', 'cost('));
    expect(place.read('shop/price.ts')).toContain('export const cost');
    expect(model.results[0]).toMatch(/^Renamed price to cost in .* still occurs in cart.ts[^]*adds no problems/);
    expect(model.results[1]).toContain('exists already. Nothing was changed.');
  });

  test('move mends the imports of a file and of a folder, which stay viewed, and all of it rewinds', async () => {
    const place = shop();
    const original = treeOf(place.root);
    const { results, request, chat, chatId } = await play(place, [
      view('rate.ts'),
      [move('rate.ts', 'lib/'), move('shop', 'lib/store')],
      edit('lib/rate.ts', '2', '3'),
    ]);
    expect(results[1]).toMatch(
      /^Moved rate.ts to lib\/rate.ts. Mended the imports in shop\/price.ts.[^]*adds no problems/,
    );
    expect(results[2]).toContain('adds no problems');
    expect(place.read('cart.ts')).toBe(CART.replace('./shop/', './lib/store/'));
    expect(place.read('lib/store/price.ts')).toMatch(/'..\/rate.js'[^]*'.\/round.js'/);
    expect([place.exists('shop'), place.read('lib/rate.ts')]).toEqual([false, 'export const rate = 3;\n']);
    await request('changes.rewind', { chatId, turnId: chat.turns()[0].id, restore: 'files', overwrite: [] });
    expect(treeOf(place.root)).toEqual(original);
  });

  test('a command names what it broke and mended, and is silent otherwise', async () => {
    const { results } = await play(shop(), [
      bash('mv rate.ts old.ts'),
      bash('mv old.ts rate.ts'),
      bash("echo '// Two.' >> rate.ts"),
      bash("echo 'export const rate = true;' > rate.ts"),
    ]);
    expect(results[0]).toMatch(/adds 1 problem:\nshop\/price.ts:1:\d+ error: Cannot find module/);
    expect(results[1]).toContain('Errors mended: 1');
    expect(results[2]).not.toContain('<diagnostics>');
    expect(results[3]).toMatch(/adds 1 problem:\nshop\/price.ts:3:/);
  });
});

test('pyright renames, and names what a move or a command broke', async () => {
  const cart = '\uFEFFfrom prices import price\ndue = price(3)\n';
  const place = furnished({ 'prices.py': 'def price(n):\n    return n\n', 'cart.py': cart });
  const steps = [
    rename('price', 'cost'),
    move('prices.py', 'costs.py'),
    bash('mv costs.py prices.py'),
    bash('rm prices.py'),
  ];
  const { results } = await play(place, steps, { config: { lsp: { python: { command: pyrightPath } } } });
  expect(results[0]).toMatch(/^Renamed/);
  expect(place.read('cart.py')).toBe(cart.replaceAll(/price\b/g, 'cost'));
  expect(results[1]).toMatch(/python cannot mend imports[^]*cart.py:1/);
  expect(results[3]).toMatch(/adds 1 problem:\ncart.py:1/);
});

test('rename guesses at nothing', async () => {
  const place = furnished({ 'a.ts': 'export const fee = parseInt("1");\n', 'b.ts': 'export const fee = 2;\n' });
  const original = treeOf(place.root);
  const { results } = await play(place, [
    [rename('fee', 'tax'), rename('none', 'tax'), rename('parseInt', 'tax'), rename('fee', 'a b', 'a.ts')],
  ]);
  expect(results).toEqual([
    '2 symbols are named fee: a.ts:1, b.ts:1. Pass path, or qualify the name.',
    'No symbol named none was found.',
    expect.stringContaining('outside the project'),
    expect.stringContaining('plain name'),
  ]);
  expect(treeOf(place.root)).toEqual(original);
});

test('a folder moves and is deleted whole, with its empty folders and its mode', async () => {
  const place = furnished({ 'keys/a.txt': 'a', 'old/deep/b.txt': 'b' });
  place.sh('mkdir keys/empty old/empty; chmod 700 keys');
  const { results } = await play(place, [[write('keys/new.txt', 'new'), move('keys', 'safe'), remove('old')]]);
  expect(results.slice(1)).toEqual(['Moved keys to safe, with 2 files.', 'Deleted old, with 1 file.']);
  expect(fs.readdirSync(place.root).filter((name) => name !== 'crush.json')).toEqual(['safe']);
  expect(fs.readdirSync(place.path('safe'))).toEqual(['a.txt', 'empty', 'new.txt']);
  expect(fs.statSync(place.path('safe')).mode & 0o777).toBe(0o700);
});

test('nothing is replaced, no link is followed, and nothing outside the project is touched', async () => {
  const place = furnished({ 'a.txt': 'a', 'b.txt': 'b', 'dir/c.txt': 'c', '../out.txt': 'out' });
  place.sh('ln -s a.txt link; ln -s .. up');
  const refused: [Step, RegExp][] = [
    [move('a.txt', 'b.txt'), /b.txt exists already/],
    [move('dir', 'dir/inner'), /into itself/],
    [move('link', 'other'), /symbolic link/],
    [move('a.txt', '../a.txt'), /not inside the project/],
    [move('absent', 'other'), /does not exist/],
    [remove('link'), /symbolic link/],
    [remove('up/'), /symbolic link/],
    [remove('up/out.txt'), /not inside the project/],
    [remove('.'), /not inside the project/],
    [remove('dir/..'), /not inside the project/],
  ];
  const { results } = await play(
    place,
    refused.map(([step]) => step),
  );
  expect(results).toEqual(refused.map(([, message]) => expect.stringMatching(message)));
  expect(['a.txt', 'b.txt', 'dir/c.txt', '../out.txt'].map((file) => place.read(file))).toEqual(['a', 'b', 'c', 'out']);
});

describe.each(['edit', 'write'])('what is set for %s', (tool) => {
  const steps = [move('a.txt', 'b.txt'), remove('c.txt')];
  const files = { 'a.txt': 'a', 'c.txt': 'c', '.env': 'KEY=1' };

  test('allows them, but not to move a secret', async () => {
    const place = furnished(files);
    const config = { permissions: { allowed_tools: [tool] } };
    const { send, answer, chat } = await open(place, [...steps, move('.env', 'plain')], { config, yolo: false });
    send();
    expect((await answer({ kind: 'deny' })).reason).toContain('secrets');
    await chat.outcome;
    expect(['b.txt', 'c.txt', 'plain'].map((file) => place.exists(file))).toEqual([true, false, false]);
  });

  test('takes them away', async () => {
    const place = furnished(files);
    const { calls, items } = await play(place, steps, { config: { disabled_tools: [tool] } });
    expect(calls().map(({ verdict }) => verdict?.basis)).toEqual(['disabled', 'disabled']);
    const offered = items().flatMap((item) => (item.kind === 'epoch' ? item.tools.map(({ name }) => name) : []));
    expect(offered.filter((name) => /^(view|rename|move|delete)$/.test(name))).toEqual(['view']);
  });
});

test("Crush's lsp_rename means rename in the settings", async () => {
  const { project } = await open(scratch(), [], { config: { disabled_tools: ['lsp_rename'] } });
  expect(project.config.current.disabledTools).toEqual(['rename']);
});

test('a missing server is named once, and again to a model that asks', async () => {
  const place = furnished({ 'a.zig': 'a' });
  const steps = [view('a.zig'), edit('a.zig', 'a', 'b'), view('a.zig'), call('diagnostics', { file_path: 'a.zig' })];
  const { results } = await play(place, steps, { config: { lsp: { zig: { command: 'absent-server' } } } });
  expect(results.map((text) => text.includes('not installed'))).toEqual([true, false, false, true]);
});
