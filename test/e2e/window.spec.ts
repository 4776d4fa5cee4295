import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../scripts/lib/run.mjs';
import { bash, sendDelta } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const messageBox = (page) => page.getByRole('textbox', { name: 'Message', exact: true });
const titles = (app) =>
  app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .map((window) => window.getTitle())
      .sort(),
  );

async function runFromPalette(page, words) {
  await page.getByRole('button', { name: 'Command palette' }).click();
  await page.getByRole('textbox', { name: 'Command', exact: true }).fill(words);
  await page.keyboard.press('Enter');
}

test('chats are found, renamed, exported and deleted', async ({ place, model, launch }) => {
  place.commitAll();
  const { page, app, send } = await launch();
  const chats = page.getByRole('navigation', { name: 'Chats' });
  for (const [title, reply] of [
    ['Rounding', 'The marmalade is rounded twice.'],
    ['Coupons', 'Coupons stack.'],
  ]) {
    model.aside = title;
    model.play(reply);
    await expect(messageBox(page)).toBeVisible();
    await page.keyboard.press('ControlOrMeta+n');
    await send('Have a look');
    await expect(page.getByRole('heading', { name: title })).toBeVisible();
    await expect(page.getByRole('log')).toContainText(reply);
  }
  await expect(chats.getByRole('heading')).toHaveText('Today');
  await expect(page.getByRole('contentinfo')).toContainText(/main.*context 1%.*price unknown/);

  await page.keyboard.press('ControlOrMeta+Shift+f');
  await expect(page.getByRole('textbox', { name: 'Search chats' })).toBeFocused();
  await page.keyboard.type('MARMALADE');
  await expect(chats.locator('mark')).toHaveText('marmalade');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('log')).toContainText('rounded twice');
  await page.getByRole('textbox', { name: 'Search chats' }).press('Escape');

  const act = async (title, action) => {
    await chats.getByRole('button', { name: title, exact: true }).click({ button: 'right' });
    await page.getByRole('menuitem', { name: action }).click();
  };
  await act('Rounding', 'Rename');
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused();
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'cen', selectionStart: 3, selectionEnd: 3 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await input.send('Input.insertText', { text: 'Cents' });
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Cents' })).toBeVisible();

  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath });
  }, place.path('../chat.md'));
  await act('Cents', 'Export');
  await expect(page.getByText('Saved')).toBeVisible();
  const [toast, transcript] = await Promise.all(
    [page.locator('.toast'), page.getByRole('log')].map((part) => part.boundingBox()),
  );
  expect(toast.y).toBeGreaterThanOrEqual(transcript.y + transcript.height);
  expect(place.read('../chat.md')).toContain('marmalade');

  await runFromPalette(page, 'cupons');
  await expect(page.getByRole('log')).toContainText('Coupons stack.');
  await expect(messageBox(page)).toBeFocused();
  await act('Coupons', 'Delete');
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(chats.locator('.chat-link')).toHaveText(['Cents']);

  await test.step('the palette changes the theme, and links the command', async () => {
    await runFromPalette(page, 'dark theme');
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(24, 25, 28)');
    await runFromPalette(page, 'PATH');
    await expect(page.getByText('to your PATH.')).toBeVisible();
    expect(fs.readlinkSync(place.path('../.local/bin/lathe'))).toBe(join(root, 'resources/bin/lathe'));
    await runFromPalette(page, 'appearance');
    await page.getByRole('combobox', { name: 'Theme' }).click();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('combobox', { name: 'Theme' })).toHaveValue('dark');
    await page.keyboard.press('Escape');
  });

  await test.step('a pane keeps the width it was dragged to', async () => {
    await page.getByRole('separator', { name: 'Resize the sidebar' }).hover();
    await page.mouse.down();
    await page.mouse.move(300, 300);
    await page.mouse.up();
    await page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight');
    await page.reload();
    await expect(page.getByRole('complementary', { name: 'Sidebar' })).toHaveCSS('width', '324px');
  });

  await test.step('a folder that vanishes is named until it returns', async () => {
    fs.renameSync(place.root, `${place.root}-moved`);
    await expect(page.getByText('has been moved or deleted')).toBeVisible();
    fs.renameSync(`${place.root}-moved`, place.root);
    await expect(page.getByText('has been moved or deleted')).toBeHidden();
  });
});

test('chats run side by side, and one that waits is never out of sight', async ({ place, model, launch }) => {
  const held = model.hold();
  model.play(bash('touch made'));
  const { page, send, answer } = await launch();
  const chats = page.getByRole('navigation', { name: 'Chats' });
  await send('Think it over');
  const slow = await held;
  sendDelta(slow, { content: 'Slowly' });
  await page.keyboard.press('ControlOrMeta+n');
  await send('Make it');
  await expect(chats.getByRole('img', { name: 'Working' })).toHaveCount(1);
  await expect(chats.getByRole('img', { name: 'Waiting for you' })).toHaveCount(1);

  sendDelta(slow, { content: ' but surely.' });
  await page.keyboard.press('ControlOrMeta+PageDown');
  await expect(page.getByRole('log')).toContainText('Slowly but surely.');
  await expect(page.locator('#approval')).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+b');
  await page.getByRole('button', { name: 'Another chat waits' }).click();
  await answer('Allow');
  await expect(page.getByRole('log')).toContainText(/Make it[^]*All done/);
  expect(place.exists('made')).toBe(true);
});

test('each folder gets one window, and closing asks about unfinished work', async ({ place, model, launch }) => {
  place.write(join(place.dataDir, 'lathe.db'), 'This is no database. '.repeat(100));
  place.write('../blog/post.md', '');
  fs.symlinkSync(place.root, place.path('../shop-link'));
  const { page, app, send } = await launch({ args: [place.path('../nowhere')] });
  await expect(page.getByText('The chat store was damaged')).toBeVisible();
  await expect(page.getByText('does not exist')).toBeVisible();

  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [folder] });
  }, place.root);
  await page.getByRole('button', { name: 'Open folder' }).click();
  await expect(messageBox(page)).toBeVisible();

  const env = { ...process.env, ...place.env };
  const second = spawn(join(root, 'resources/bin/lathe'), ['shop-link', 'blog'], {
    cwd: place.home,
    env,
    stdio: 'ignore',
  });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect.poll(() => titles(app)).toEqual(['blog — Lathe', 'shop — Lathe']);

  await app.evaluate(({ dialog, BrowserWindow, Notification }) => {
    Object.assign(globalThis, { told: [], response: 0 });
    for (const window of BrowserWindow.getAllWindows()) window.isFocused = () => false;
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      globalThis.told.push(this.body);
    };
    dialog.showMessageBox = (options) => {
      globalThis.told.push(options.detail);
      return Promise.resolve({ response: globalThis.response, checkboxChecked: false });
    };
  });
  const told = () => app.evaluate(() => globalThis.told);
  model.play(bash('touch made'));
  await send('Make it');
  await expect(page.getByRole('img', { name: 'Waiting for you' })).toBeVisible();
  await expect.poll(told).toEqual(['Lathe is waiting for you.']);

  await app.evaluate((electron) => electron.app.quit());
  await expect.poll(told).toContain('shop: 1 chat still running.');
  await page.reload();
  await expect(page.getByRole('button', { name: 'Allow', exact: true })).toBeVisible();

  const exited = once(app.process(), 'exit');
  await app.evaluate((electron) => {
    globalThis.response = 1;
    electron.app.quit();
  });
  expect(await exited).toEqual([0, null]);
  expect(place.exists('made')).toBe(false);
});

test('the window and its theme come back after a restart, and a newer store is refused untouched', async ({
  place,
  launch,
}) => {
  const first = await launch();
  await runFromPalette(first.page, 'dark theme');
  await expect(first.page.locator('body')).toHaveCSS('background-color', 'rgb(24, 25, 28)');
  await first.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1000, 700));
  await expect.poll(() => first.page.evaluate(() => outerWidth)).toBe(1000);
  await runFromPalette(first.page, 'sidebar');
  await expect(first.page.getByRole('complementary', { name: 'Sidebar' })).toHaveCount(0);
  await first.app.close();

  const { app, page } = await launch();
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeFocused();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(24, 25, 28)');
  await expect.poll(() => page.evaluate(() => outerWidth)).toBe(1000);
  await expect(page.getByRole('complementary', { name: 'Sidebar' })).toHaveCount(0);
  await app.close();

  const store = join(place.dataDir, 'lathe.db');
  const bytes = fs.readFileSync(store);
  const USER_VERSION_OFFSET = 60;
  bytes.writeUInt32BE(999, USER_VERSION_OFFSET);
  fs.writeFileSync(store, bytes);
  const refused = spawn(join(root, 'resources/bin/lathe'), [place.root], { env: { ...process.env, ...place.env } });
  try {
    const said: string[] = [];
    createInterface(refused.stderr).on('line', (line) => said.push(line));
    await expect.poll(() => said.join()).toContain('was written by a newer version of Lathe');
    expect(fs.readFileSync(store).equals(bytes)).toBe(true);
  } finally {
    // Its error box waits for a click.
    if (refused.kill('SIGKILL')) await once(refused, 'exit');
  }
});
