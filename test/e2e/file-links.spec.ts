import { filesTab } from '#test/support/files-tab.ts';
import { bash, edit, view } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const NUMBERED = Array.from({ length: 60 }, (_, at) => `item ${at + 1}\n`).join('');

test('paths and relative links in a reply open in Files, and other words stay text', async ({
  place,
  model,
  launch,
}) => {
  place.write('src/cart.txt', NUMBERED);
  model.play('See cart.txt:41, `src/cart.txt:7` and [this](src/cart.txt#L20), not example.com:8080 or gone.txt:3.');
  const { page, send } = await launch();
  const { cursorLine } = filesTab(page);
  await send('Where?');
  const links = page.getByRole('article', { name: 'Reply' }).getByRole('link');
  await expect(links).toHaveText(['cart.txt:41', 'src/cart.txt:7', 'this']);
  for (const [at, line] of ['41', '7', '20'].entries()) {
    await links.nth(at).press('Enter');
    await expect(cursorLine).toHaveText(line);
  }
});

test('a name that fits two files lets the user choose', async ({ place, model, launch }) => {
  for (const folder of ['client', 'server']) place.write(`${folder}/index.txt`, NUMBERED);
  model.play('See index.txt:9.');
  const { page, send } = await launch();
  const { cursorLine, editor } = filesTab(page);
  await send('Where?');
  await page.getByRole('link', { name: 'index.txt:9' }).click();
  await page.getByRole('option', { name: 'server/' }).click();
  await expect(editor('server/index.txt')).toBeFocused();
  await expect(cursorLine).toHaveText('9');
});

test('a tool’s line and a command’s output lead to their files', async ({ place, model, launch }) => {
  place.write('cart.txt', NUMBERED);
  model.play(view('cart.txt', { offset: 29 }), bash('grep -Hn "item 12" cart.txt'), 'Done.');
  const { page, send } = await launch();
  const { cursorLine } = filesTab(page);
  await send('Look.');
  await expect(page.getByText('Done.')).toBeVisible();
  const calls = page.getByRole('main').getByRole('button', { expanded: false }).and(page.locator('.quiet-line'));
  while (await calls.count()) await calls.first().click();
  await page.getByRole('button', { name: 'Open in Files' }).click();
  await expect(cursorLine).toHaveText('30');
  await page.getByRole('link', { name: 'cart.txt:12' }).click();
  await expect(cursorLine).toHaveText('12');
});

test('a terminal’s paths open in Files, and its selection goes to the composer', async ({ place, launch }) => {
  place.write('src/cart.txt', NUMBERED);
  const { page } = await launch();
  const { press, cursorLine } = filesTab(page);
  await press('Ctrl+3');
  await expect(page.locator('.xterm textarea')).toBeFocused();
  await page.keyboard.type('clear; echo "src/cart.txt:$((6 * 7)):1"\n');
  const row = page.locator('.xterm-rows > div', { hasText: 'cart.txt:42' });
  await expect(row).toBeVisible();
  const { x, y, height } = (await row.boundingBox())!;
  await page.mouse.click(x + 250, y + height / 2, { clickCount: 3 });
  await press('Ctrl+Shift+l');
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText('Terminal, 1 line');
  await page.mouse.move(x + 30, y + height / 2);
  await expect(page.locator('.xterm-cursor-pointer')).toBeVisible();
  await page.mouse.click(x + 30, y + height / 2);
  await expect(cursorLine).toHaveText('42');
});

test('lines selected in a file go to the model with one key', async ({ place, model, launch }) => {
  place.write('cart.txt', NUMBERED);
  model.play('Seen.');
  const { page, send } = await launch();
  const { open, press } = filesTab(page);
  await open('cart.txt', 10);
  await press('Shift+ArrowDown', 'Shift+ArrowDown', 'Ctrl+Shift+l');
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText('cart.txt:10-11');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();
  await send('Explain.');
  await expect(page.getByText('Seen.')).toBeVisible();
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/cart.txt:10-11.*10\|item 10\\n11\|item 11\\n[^1]/);
});

test('so do the lines of a diff', async ({ place, model, launch }) => {
  place.write('cart.txt', NUMBERED);
  model.play(view('cart.txt'), edit('cart.txt', 'item 30', 'coupon'));
  const { page, send } = await launch();
  await send('Change it.');
  await page.locator('.editor.modified .view-line').getByText('coupon').dblclick();
  await filesTab(page).press('Ctrl+Shift+l');
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText('cart.txt:30 (proposed)');
});

test('@ completes lines and symbols', async ({ place, launch }) => {
  place.write(
    'src/cart.ts',
    'export class Cart {\n  total() {\n    return 1;\n  }\n}\nexport function applyCoupon() {}\n',
  );
  const { page } = await launch();
  const box = page.getByRole('textbox', { name: 'Message' });
  for (const [typed, option] of [
    ['@crt:2-4', 'cart.ts:2-4'],
    ['@crt#tot', 'Cart.total'],
    ['@#applyc', 'applyCoupon'],
  ]) {
    await box.pressSequentially(typed);
    await expect(page.getByRole('option', { name: option, selected: true })).toBeVisible();
    await box.press('Enter');
  }
  await expect(box).toHaveValue('@src/cart.ts:2-4 @src/cart.ts#Cart.total @src/cart.ts#applyCoupon ');
});

for (const word of ['@types/node', '@ted'])
  test(`Enter leaves ${word} alone`, async ({ place, model, launch }) => {
    place.write('src/types/node.ts', '');
    model.play('Done.');
    const { page } = await launch();
    await page.getByRole('textbox', { name: 'Message' }).pressSequentially(`Update ${word}`);
    await expect(page.getByRole('option', { name: 'node.ts' })).toBeVisible();
    await page.keyboard.press('Enter');
    await expect(page.getByText('Done.')).toBeVisible();
    await expect(page.getByRole('main').getByText(`Update ${word}`, { exact: true }).last()).toBeVisible();
  });

test('Problems fills by itself for the files that changed, and opens them', async ({ place, launch }) => {
  place.write('old.ts', 'export const old = unknown1;\n');
  place.commitAll();
  const { page } = await launch();
  const { press, cursorLine } = filesTab(page);
  await press('Ctrl+4');
  await expect(page.getByText('Nothing to show yet')).toBeVisible();
  place.write('src/new.ts', '\nexport const fresh = unknown2;\n');
  await expect(page.getByText('1 error in 1 checked file')).toBeVisible();
  await page.getByRole('button', { name: /unknown2/ }).click();
  await expect(cursorLine).toHaveText('2');
});

test('in a worktree, links, edits and problems are of the worktree’s files', async ({ place, model, launch }) => {
  place.write('notes.txt', 'one\n');
  place.commitAll();
  model.play(bash('echo "export const a = missing;" > made.ts'), 'See made.ts:1.');
  const { page, send, answer } = await launch();
  const { open, press, button, panel } = filesTab(page);
  await page.getByRole('button', { name: /^Works in/ }).click();
  await page.getByRole('menuitemradio', { name: /^Worktree/ }).click();
  await send('Make it.');
  await answer('Allow');
  await page.getByRole('link', { name: 'made.ts:1' }).last().click();
  await expect(panel.getByText("Cannot find name 'missing'.")).toBeVisible();

  await open('notes.txt');
  await page.keyboard.type('my ');
  await press('Ctrl+s');
  await expect(button('Save')).toBeHidden();
  await press('Ctrl+5');
  await expect(panel.getByRole('treeitem', { name: 'notes.txt, modified' })).toBeVisible();
  expect(place.read('notes.txt')).toBe('one\n');
});
