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

const TWO_ENDS = `one\r\n${'same\r\n'.repeat(20)}two\r\n`;
const select = (page, name) => page.getByRole('list', { name: 'Files' }).getByRole('button', { name }).click();

test('F7 and F8 drop a hunk, typing revises the proposal, and both outlast a reload', async ({
  place,
  model,
  launch,
}) => {
  place.write('a.txt', TWO_ENDS);
  model.play(view('a.txt'), [edit('a.txt', 'one', 'ONE'), edit('a.txt', 'two', 'TWO'), write('b.txt', 'b\n')]);
  const { page, send, answer } = await launch();
  const diff = page.getByRole('group', { name: 'a.txt' });
  const proposal = diff.locator('.editor.modified');
  await send('Change them.');
  await expect(diff.getByRole('group', { name: 'Hunk 2' })).toBeVisible();
  await proposal.getByText('ONE', { exact: true }).click();
  for (const key of ['F7', 'F8']) await page.keyboard.press(key);
  await expect(diff.getByRole('group', { name: 'Dropped hunk' })).toBeVisible();
  await proposal.getByText('ONE', { exact: true }).click();
  await page.keyboard.press('End');
  await page.keyboard.type('\nmine');
  for (const name of ['b.txt', 'a.txt']) await select(page, name);
  await expect(proposal).toContainText('mine');

  await page.reload();
  await expect(proposal).toContainText('mine');
  await expect(diff.getByRole('group', { name: 'Dropped hunk' })).toBeVisible();
  await expect(proposal.getByText('two', { exact: true })).toBeVisible();
  await answer('Allow');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(place.read('a.txt')).toBe(TWO_ENDS.replace('one', 'ONE\r\nmine'));
});

test('the counts follow a file that is left out and a hunk that is dropped, as does Allow', async ({
  place,
  model,
  launch,
}) => {
  model.play([write('b.txt', 'b\n'), write('c.txt', 'c\n'), write('d.txt', 'd\n')]);
  const { page, send, answer } = await launch();
  await send('Write them.');
  await expect(page.locator('.stack-bar')).toContainText('3 files+3');
  await page.getByRole('checkbox', { name: 'Include c.txt' }).uncheck();
  await page.getByRole('group', { name: 'd.txt' }).getByRole('button', { name: 'Drop' }).click();
  await expect(page.locator('.stack-bar')).toContainText('2 of 3 files+1');
  await expect(page.locator('#approval').getByRole('heading')).toHaveText('Change 2 of 3 files');

  await page.reload();
  await expect(page.locator('.stack-bar')).toContainText('2 of 3 files+1');
  await answer('Allow');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(['b.txt', 'c.txt', 'd.txt'].filter((name) => place.exists(name))).toEqual(['b.txt']);
});

test('an empty new file is named as one, and written', async ({ place, model, launch }) => {
  model.play(write('empty.txt', ''));
  const { page, send, answer } = await launch();
  await send('Write it.');
  await expect(page.getByText('An empty file')).toBeVisible();
  await answer('Allow');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(place.read('empty.txt')).toBe('');
});

test('a file that is saved meanwhile holds Allow back until the user chooses, and can be kept', async ({
  place,
  model,
  launch,
}) => {
  place.write('b.txt', 'b\n');
  model.play(view('b.txt'), [edit('b.txt', 'b', 'B'), write('c.txt', 'c\n')]);
  const { page, send, answer } = await launch();
  await send('Change them.');
  await select(page, 'b.txt');
  place.write('b.txt', 'saved meanwhile\n');
  await expect(page.getByText('This file has changed on disk')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Allow', exact: true })).toBeDisabled();
  await page.getByRole('button', { name: 'Keep what is on disk' }).click();
  await expect(page.locator('#approval').getByRole('heading')).toHaveText('Change 1 of 2 files');
  await page.reload();
  await answer('Allow');
  await expect(page.getByText('All done.')).toBeVisible();
  expect([place.read('b.txt'), place.read('c.txt')]).toEqual(['saved meanwhile\n', 'c\n']);
});

test('pre-flight covers a caller that nobody opened', async ({ place, model, launch }) => {
  place.write('tsconfig.json', '{ "compilerOptions": { "strict": true } }');
  place.write('cart.ts', CART);
  place.write('till.ts', "import { fee } from './cart';\nexport const due = fee * 2;\n");
  model.play(view('cart.ts'), edit('cart.ts', 'fee = 1', 'fee = 5'));
  const { page, send } = await launch();
  await send('Raise the fee.');
  await expect(page.locator('.preflight')).toHaveText('adds no errors');
  await expect(page.getByText('Checked the change and its 1 dependent file.')).toBeVisible();
});

test('a save in other lines merges, and one in the same lines is settled hunk by hunk', async ({
  place,
  model,
  launch,
}) => {
  place.write('tsconfig.json', '{}');
  place.write('cart.ts', CART);
  model.play(view('cart.ts'), [edit('cart.ts', 'fee = 1', 'fee = 5'), write('fee.ts', 'export {};\n')]);
  const { page, send, answer } = await launch();
  await send('Raise the fee.');
  await expect(page.locator('.preflight')).toHaveText('adds no errors');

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

test('white space is dotted only where it is the change', async ({ place, model, launch }) => {
  place.write('a.txt', 'one two\nsame\nthree\n');
  model.play(view('a.txt'), write('a.txt', 'one and a half two\nsame\nthree  \n'));
  const { page, send } = await launch();
  await send('Change it.');
  await expect(page.locator('.editor.modified .view-line:has(.changed-whitespace)')).toHaveText([/^three/]);
});

test('a removed line has its syntax coloured, far down a file too', async ({ place, model, launch }) => {
  place.write('a.css', `${'a { top: 0; }\n'.repeat(1500)}b { color: red; }\n`);
  model.play(view('a.css'), edit('a.css', 'red', 'blue'));
  const { page, send } = await launch();
  await send('Change it.');
  const colorOfName = (line) =>
    page
      .locator(line)
      .getByText('color:')
      .first()
      .evaluate((name) => [name.textContent.trim(), getComputedStyle(name).color]);
  await expect
    .poll(async () => (await colorOfName('.editor.modified .view-lines:not(.line-delete)'))[0])
    .toBe('color:');
  const added = await colorOfName('.editor.modified .view-lines:not(.line-delete)');
  await expect.poll(() => colorOfName('.view-lines.line-delete')).toEqual(added);
});

test("the gutter beside an added line has that line's colour", async ({ place, model, launch }) => {
  place.write('a.txt', 'one\n');
  model.play(view('a.txt'), write('a.txt', 'one\ntwo\n'));
  const { page, send } = await launch();
  await send('Add to it.');
  const added = await page
    .locator('.line-insert')
    .first()
    .evaluate((line) => getComputedStyle(line).backgroundColor);
  await expect(page.locator('.original .margin-view-zones .gutter-delete')).toHaveCSS('background-color', added);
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
