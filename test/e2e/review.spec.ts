import { call, edit, view, write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const filler = (name: string) =>
  Array.from({ length: 12 }, (_, index) => `export const ${name}${index} = ${index};\n`).join('');
const CART = `export const fee = 1;\n${filler('a')}export const tax: number = 2;\n${filler('b')}export const tip = 3;\n`;
const threeHunks = call('multiedit', {
  file_path: 'cart.ts',
  edits: [
    { old_string: 'fee = 1', new_string: 'fee = 10' },
    { old_string: 'number = 2', new_string: "number = 'twenty'" },
    { old_string: 'tip = 3', new_string: 'tip = 30' },
  ],
});

test('pre-flight follows the hunks: drop the one with the error, and the other two land', async ({
  place,
  model,
  launch,
}) => {
  place.write('tsconfig.json', '{ "compilerOptions": { "strict": true } }');
  place.write('cart.ts', CART);
  model.play(view('cart.ts'), threeHunks);
  const { page, send, answer } = await launch();
  await send('Raise them.');
  const preflight = page.locator('.preflight');
  const drop = () => page.getByRole('group', { name: 'Hunk 2' }).getByRole('button', { name: 'Drop' }).click();

  await expect(preflight).toHaveText('adds 1 error');
  await expect(page.locator('.squiggly-error')).toBeVisible();
  expect(place.read('cart.ts')).toBe(CART);
  await drop();
  await expect(preflight).toHaveText('adds no errors');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await page.getByRole('button', { name: 'Keep' }).click();
  await expect(preflight).toHaveText('adds 1 error');
  await expect(page.getByRole('group', { name: 'Hunk 3' })).toBeVisible();
  await drop();
  await expect(preflight).toHaveText('adds no errors');
  await answer('Allow');

  await expect(page.getByText('All done.')).toBeVisible();
  expect(place.read('cart.ts')).toBe(CART.replace('fee = 1', 'fee = 10').replace('tip = 3', 'tip = 30'));
  expect(model.results[1]).toMatch(/dropped or changed[^]*-export const tax: number = 'twenty'/);
});

test('errors and comments go back to the model in one click', async ({ place, model, launch }) => {
  place.write('tsconfig.json', '{}');
  place.write('cart.ts', CART);
  model.play(view('cart.ts'), threeHunks);
  const { page, send } = await launch();
  await send('Raise them.');
  await expect(page.locator('.preflight')).toHaveText('adds 1 error');
  await page.getByRole('group', { name: 'Hunk 1' }).getByRole('button', { name: 'Comment' }).click();
  await expect(page.getByRole('textbox', { name: 'Comment on line 1' })).toBeFocused();
  await page.keyboard.type('Too steep.\n');
  await page.reload();
  await expect(page.locator('.preflight')).toHaveText('adds 1 error');
  await page.getByRole('button', { name: 'Send back' }).click();
  await expect(page.getByText('All done.')).toBeVisible();
  expect(model.results[1]).toMatch(/cart.ts:14:14 error[^]*cart.ts:1\n> export const fee = 10;\nToo steep./);
  expect(place.read('cart.ts')).toBe(CART);
});

test('one review of several files: keys and typing, a file left out, and one saved meanwhile', async ({
  place,
  model,
  launch,
}) => {
  place.write('a.txt', `one\r\n${'same\r\n'.repeat(20)}two\r\n`);
  place.write('b.txt', 'b\n');
  model.play(
    [view('a.txt'), view('b.txt')],
    [
      edit('a.txt', 'one', 'ONE'),
      edit('a.txt', 'two', 'TWO'),
      edit('b.txt', 'b', 'B'),
      write('c.txt', 'c\n'),
      write('d.txt', 'd\n'),
      write('empty.txt', ''),
    ],
  );
  const { page, send, answer } = await launch();
  await send('Change them.');
  const select = (name: string) => page.getByRole('list', { name: 'Files' }).getByRole('button', { name }).click();

  await expect(page.getByRole('group', { name: 'Hunk 2' })).toBeVisible();
  await page.locator('.editor.modified').getByText('ONE', { exact: true }).click();
  await page.keyboard.press('F7');
  await page.keyboard.press('F8');
  await expect(page.getByRole('group', { name: 'Dropped hunk' })).toBeVisible();
  await page.locator('.editor.modified').getByText('ONE', { exact: true }).click();
  await page.keyboard.press('End');
  await page.keyboard.type('\nmine');

  await page.getByRole('checkbox', { name: 'Include c.txt' }).uncheck();
  await select('d.txt');
  await page.getByRole('group', { name: 'd.txt' }).getByRole('button', { name: 'Drop' }).click();
  await expect(page.locator('.stack-bar')).toContainText('4 of 5 files+3−2');
  await select('empty.txt');
  await expect(page.getByText('An empty file')).toBeVisible();
  await select('b.txt');
  place.write('b.txt', 'saved meanwhile\n');
  await expect(page.getByText('This file has changed on disk')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Allow', exact: true })).toBeDisabled();
  await page.getByRole('button', { name: 'Keep what is on disk' }).click();
  await select('a.txt');
  const first = page.getByRole('group', { name: 'a.txt' });
  await expect(first.locator('.editor.modified')).toContainText('mine');
  await page.reload();
  await select('a.txt');
  await expect(first.locator('.editor.modified')).toContainText('mine');
  await expect(first.getByRole('group', { name: 'Dropped hunk' })).toBeVisible();
  await answer('Allow');

  await expect(page.getByText('All done.')).toBeVisible();
  expect(place.read('a.txt')).toBe(`ONE\r\nmine\r\n${'same\r\n'.repeat(20)}two\r\n`);
  expect([place.read('b.txt'), place.exists('c.txt') || place.exists('d.txt'), place.read('empty.txt')]).toEqual([
    'saved meanwhile\n',
    false,
    '',
  ]);
});

test('pre-flight covers a caller that nobody opened, and follows what the user saves meanwhile', async ({
  place,
  model,
  launch,
}) => {
  place.write('tsconfig.json', '{ "compilerOptions": { "strict": true } }');
  place.write('cart.ts', CART);
  place.write('till.ts', "import { fee } from './cart';\nexport const due = fee * 2;\n");
  model.play(view('cart.ts'), [edit('cart.ts', 'fee = 1', 'fee = 5'), write('fee.ts', 'export {};\n')]);
  const { page, send, answer } = await launch();
  await send('Raise the fee.');
  await expect(page.locator('.preflight')).toHaveText('adds no errors');
  await expect(page.getByText('Checked the change and its 1 dependent file.')).toBeVisible();

  const tipped = CART.replace('tip = 3', 'tip = 4');
  place.write('cart.ts', tipped);
  await expect(page.getByText('merges with your save')).toBeVisible();
  place.write('cart.ts', tipped.replace('fee = 1', 'fee = 2'));
  await expect(page.getByText('No file is written until you choose.')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Hunk 2' })).toBeVisible();
  await page.getByRole('button', { name: 'Use the proposal' }).click();
  await page.getByRole('group', { name: 'Hunk 2' }).getByRole('button', { name: 'Drop' }).click();
  await expect(page.locator('.preflight')).toHaveText('adds no errors');
  await answer('Allow');
  await expect(page.getByText('All done.')).toBeVisible();
  expect([place.read('cart.ts'), place.exists('fee.ts')]).toEqual([tipped.replace('fee = 1', 'fee = 5'), true]);
});

test('a narrow window leads to the diff and back, and a change of line ends is named', async ({
  place,
  model,
  launch,
}) => {
  place.write('a.txt', 'one\n');
  model.play(view('a.txt'), write('a.txt', 'one\r\n'));
  const { app, page, send, answer } = await launch();
  const sidebar = page.getByRole('complementary', { name: 'Sidebar' });
  await expect(sidebar).toBeVisible();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(780, 560));
  await expect(sidebar).toBeHidden();
  await send('Convert it.');
  await page.getByRole('button', { name: 'Show diff' }).click();
  await expect(page.getByText('Line ends change from LF to CRLF.')).toBeVisible();
  await page.getByRole('button', { name: 'Go to the question' }).click();
  await answer('Allow');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(place.read('a.txt')).toBe('one\r\n');
});
