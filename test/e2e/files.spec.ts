import { rmSync } from 'node:fs';
import { filesTab } from '#test/support/files-tab.ts';
import { write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

test('the tree shows git’s status, follows the disk, and is worked by keys', async ({ place, launch }) => {
  place.write('.gitignore', 'dist\n');
  place.write('src/cart.txt', 'one\n');
  place.commitAll();
  place.write('dist/out.txt', '');
  const { page } = await launch();
  const { press, row, editor } = filesTab(page);
  await press('Ctrl+5');
  await expect(row('dist, ignored')).toBeVisible();
  await expect(page.getByRole('tree')).toBeFocused();

  await press('s', 'ArrowRight');
  await expect(row('cart.txt')).toBeVisible();
  place.write('src/cart.txt', 'two\n');
  place.write('src/new.txt', '');
  for (const name of ['src, modified', 'cart.txt, modified', 'new.txt, untracked'])
    await expect(row(name)).toBeVisible();
  await press('ArrowDown', 'Enter');
  await expect(editor('src/cart.txt')).toBeFocused();
});

test('a long folder draws only the rows in sight', async ({ place, launch }) => {
  for (let at = 1; at <= 1500; at++) place.write(`file${at}.txt`, '');
  const { page } = await launch();
  const { press, row } = filesTab(page);
  await press('Ctrl+5');
  await expect(page.getByRole('tree')).toBeFocused();
  await press('End');
  await expect(row('file1500.txt')).toBeInViewport();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100);
});

test('Ctrl+P and the palette find a file, and a line in it', async ({ place, launch }) => {
  place.write('src/shopping-cart.txt', 'line\n'.repeat(300));
  place.write('notes.txt', 'Remember\n');
  const { page } = await launch();
  const { find, open, press, cursorLine, lines } = filesTab(page);
  await find('shcart:200');
  await expect(cursorLine).toHaveText('200');
  await press('Ctrl+l');
  await open('src/shopping-cart.txt', 100);
  await find(':7');
  await expect(cursorLine).toHaveText('7');
  await press('Ctrl+k');
  await page.getByRole('textbox', { name: 'Command' }).fill('notes.t');
  await page.getByRole('option', { name: 'notes.txt' }).click();
  await expect(lines).toContainText('Remember');
});

test('Ctrl+P finds an ignored file by its whole path, and a link leads to a folder', async ({ place, launch }) => {
  place.write('.gitignore', 'dist\n');
  place.write('dist/out.md', '[Sources](../src/)\n');
  place.write('src/cart.txt', '');
  const { page } = await launch();
  const { find, panel, row } = filesTab(page);
  await find('dist/out.md');
  await panel.getByRole('link', { name: 'Sources' }).click();
  await expect(row('cart.txt')).toBeVisible();
  await expect(page.getByRole('tree')).toBeFocused();
});

test('a file has find, and its problems follow the typing', async ({ place, launch }) => {
  place.write('cart.ts', 'export const count = 1;\nexport const total: number = missing;\n');
  const { page } = await launch();
  const { open, press, panel, button } = filesTab(page);
  await open('cart.ts');
  await expect(button('1 problem')).toBeVisible();
  await press('F8');
  await expect(panel.getByText("Cannot find name 'missing'.")).toBeVisible();
  await press('Shift+End');
  await page.keyboard.type('count;');
  await expect(button('1 problem')).toBeHidden();
  await press('Ctrl+f');
  await expect(panel.locator('.matchesCount')).toBeVisible();
  await page.keyboard.type('export');
  await expect(panel.locator('.matchesCount')).toContainText('of 2');
});

test('F12 goes to the definition, and there is a way back', async ({ place, launch }) => {
  place.write('tax.ts', '// Rates\n\nexport const rate = 2;\n');
  place.write('cart.ts', "import { rate } from './tax';\nrate.toFixed();\n");
  const { page } = await launch();
  const { open, press, editor, cursorLine, button, panel } = filesTab(page);
  await open('cart.ts', 2);
  await press('F12');
  await expect(editor('tax.ts')).toBeFocused();
  await expect(cursorLine).toHaveText('3');
  await button('Back').click();
  await expect(editor('cart.ts')).toBeFocused();
  await expect(cursorLine).toHaveText('2');
  await panel.getByText('toFixed').click({ modifiers: ['ControlOrMeta'] });
  await expect(editor('lib.es5.d.ts')).toBeFocused();
  await expect(panel.getByText('Read-only')).toBeVisible();
});

test('Markdown and images show as such', async ({ place, launch }) => {
  place.write(
    'docs/guide.md',
    '# Guide\n\n![Logo](../logo.png) ![Spy](http://127.0.0.1:9/a.png) [The logo](../logo.png)\n',
  );
  place.write('logo.png', PIXEL);
  const { page } = await launch();
  const { find, panel, button, lines } = filesTab(page);
  await find('guide');
  await expect(panel.getByRole('heading', { name: 'Guide' })).toBeVisible();
  await expect(panel.locator('img')).toHaveAttribute('src', /^data:image\/png/);
  await panel.getByRole('link', { name: 'The logo' }).click();
  await expect(panel.getByText('1 × 1')).toBeVisible();
  await button('Back').click();
  await button('Show the source').click();
  await expect(lines).toContainText('# Guide');
});

test('an edit is saved with the file’s own encoding and line ends', async ({ place, launch }) => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  place.write('notes.txt', utf16('one\r\ntwo\r\n'));
  const { page } = await launch();
  const { open, press, button } = filesTab(page);
  await open('notes.txt', 2);
  await page.keyboard.type('é\n');
  await press('Ctrl+s');
  await expect(button('Save')).toBeHidden();
  expect(place.bytes('notes.txt')).toEqual(utf16('one\r\né\r\ntwo\r\n'));
});

test('an open file follows the disk, and a save keeps what changed there', async ({ place, launch }) => {
  place.write('notes.txt', 'one\ntwo\nthree\n');
  const { page } = await launch();
  const { open, lines, panel, button } = filesTab(page);
  await open('notes.txt');
  place.write('notes.txt', 'one\ntwo\nthree\nfour\n');
  await expect(lines).toContainText('four');
  await page.keyboard.type('my ');
  place.write('notes.txt', 'one\ntwo\nthree\nfive\n');
  await expect(panel.getByText('This file has changed on disk.')).toBeVisible();
  await button('Save').click();
  await expect(lines).toContainText('five');
  expect(place.read('notes.txt')).toBe('my one\ntwo\nthree\nfive\n');
});

test('when the same lines changed on disk, the user chooses', async ({ place, launch }) => {
  place.write('notes.txt', 'one\n');
  const { page } = await launch();
  const { open, press, lines, panel, button } = filesTab(page);
  await open('notes.txt');
  await page.keyboard.type('my ');
  place.write('notes.txt', 'theirs\n');
  await press('Ctrl+s');
  await button('Compare').click();
  await expect(panel.locator('.monaco-diff-editor')).toContainText('theirs');
  await button('Take the disk’s').click();
  await expect(lines).toHaveText('theirs');
  await page.getByRole('button', { name: 'Bring back' }).click();
  await button('Save').click();
  await expect(button('Keep mine')).toBeVisible();
  expect(place.read('notes.txt')).toBe('theirs\n');
  await button('Keep mine').click();
  await expect.poll(() => place.read('notes.txt')).toBe('my one\n');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => place.read('notes.txt')).toBe('theirs\n');
});

test('an edit that is proposed does not take the file from under the user’s typing', async ({
  place,
  model,
  launch,
}) => {
  place.write('notes.txt', 'one\n');
  let propose!: () => void;
  const typing = new Promise<void>((resolve) => (propose = resolve));
  model.play(() => typing.then(() => write('new.txt', 'new\n')));
  const { page, send } = await launch();
  const { open, lines } = filesTab(page);
  await send('Write it.');
  await open('notes.txt');
  propose();
  await expect(page.getByRole('button', { name: 'Allow', exact: true })).toBeVisible();
  await page.keyboard.type('my ');
  await expect(lines).toHaveText('my one');
});

test('a document’s HTML is shown, but runs and loads nothing', async ({ place, launch }) => {
  place.write('logo.png', PIXEL);
  const html = '<h1 onclick="x()">Shop</h1><img src="logo.png" onerror="x()"><img src="//127.0.0.1:9/a.png">';
  place.write('README.md', `${html}<a href="javascript:x()">Buy</a><script>x()</script><!-- x() -->\n`);
  const { page } = await launch();
  const { find, panel } = filesTab(page);
  await find('README');
  await expect(panel.getByRole('heading', { name: 'Shop' })).toBeVisible();
  await expect(panel.locator('img')).toHaveAttribute('src', /^data:/);
  expect(await panel.locator('.markdown').innerHTML()).not.toMatch(/x\(\)|127/);
});

test('unsaved text outlasts a reload, and the file’s deletion', async ({ place, launch }) => {
  place.write('notes.txt', 'one\n');
  const { page } = await launch();
  const { open, press, panel, button } = filesTab(page);
  await open('notes.txt');
  await page.keyboard.type('my ');
  rmSync(place.path('notes.txt'));
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();
  await press('Ctrl+5');
  await panel.getByRole('button', { name: 'notes.txt unsaved' }).click();
  await button('Save it anew').click();
  await expect.poll(() => place.exists('notes.txt') && place.read('notes.txt')).toBe('my one\n');
});

test('Settings opens the project’s crush.json, which is written only when it is saved', async ({ place, launch }) => {
  const { page } = await launch();
  const { press, editor } = filesTab(page);
  await press('Ctrl+,');
  await page.getByRole('button', { name: 'Open crush.json' }).click();
  await page.getByRole('menuitem', { name: 'The project’s' }).click();
  await expect(editor('crush.json')).toBeFocused();
  expect(place.exists('crush.json')).toBe(false);
  await page.keyboard.insertText('"allow": {"write": ["dist"]}');
  await press('Ctrl+s');
  await expect(page.getByRole('button', { name: 'Review settings' })).toBeVisible();
});
