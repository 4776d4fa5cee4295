import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../scripts/lib/run.mjs';
import { button, finishChat, listenInBackground, messageBox, runFromPalette } from '../support/page.ts';
import { bash } from '../support/scripted-model.ts';
import { expect, killApp, test } from '../support/window.ts';

const titles = (app) =>
  app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .map((window) => window.getTitle())
      .sort(),
  );

test('the palette changes the theme, and Esc in a list of Settings closes only the list', async ({ launch }) => {
  const { page } = await launch();
  await runFromPalette(page, 'dark theme');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(24, 25, 28)');
  await runFromPalette(page, 'appearance');
  await page.getByRole('combobox', { name: 'Theme' }).click();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('combobox', { name: 'Theme' })).toHaveValue('dark');
  await page.keyboard.press('Escape');
});

test('the palette links the command', async ({ place, launch }) => {
  const { page } = await launch();
  await runFromPalette(page, 'PATH');
  await expect(page.getByText('to your PATH.')).toBeVisible();
  expect(fs.readlinkSync(place.path('../.local/bin/lathe'))).toBe(join(root, 'resources/bin/lathe'));
});

test('a pane keeps the width it was dragged to', async ({ launch }) => {
  const { page } = await launch();
  await page.getByRole('separator', { name: 'Resize the sidebar' }).hover();
  await page.mouse.down();
  await page.mouse.move(300, 300);
  await page.mouse.up();
  await page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight');
  await page.reload();
  await expect(page.getByRole('complementary', { name: 'Sidebar' })).toHaveCSS('width', '324px');
});

test('a folder that vanishes is named until it returns', async ({ place, launch }) => {
  const { page } = await launch();
  await expect(messageBox(page)).toBeVisible();
  fs.renameSync(place.root, `${place.root}-moved`);
  await expect(page.getByText('has been moved or deleted')).toBeVisible();
  fs.renameSync(`${place.root}-moved`, place.root);
  await expect(page.getByText('has been moved or deleted')).toBeHidden();
});

test('a damaged store and a missing folder are named, and another folder can be opened', async ({ place, launch }) => {
  place.write(join(place.dataDir, 'lathe.db'), 'This is no database. '.repeat(100));
  const { page, app } = await launch({ args: [place.path('../nowhere')] });
  await expect(page.getByText('The chat store was damaged')).toBeVisible();
  await expect(page.getByText('does not exist')).toBeVisible();

  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [folder] });
  }, place.root);
  await page.getByRole('button', { name: 'Open folder' }).click();
  await expect(messageBox(page)).toBeVisible();
});

test('each folder gets one window, however it is spelt', async ({ place, launch }) => {
  place.write('../blog/post.md', '');
  fs.symlinkSync(place.root, place.path('../shop-link'));
  const { app } = await launch();
  const env = { ...process.env, ...place.env };
  const second = spawn(join(root, 'resources/bin/lathe'), ['shop-link', 'blog'], {
    cwd: place.home,
    env,
    stdio: 'ignore',
  });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect.poll(() => titles(app)).toEqual(['blog — Lathe', 'shop — Lathe']);
});

test('a background window notifies of a question, and quitting asks about it', async ({ place, model, launch }) => {
  const { page, app, send } = await launch();
  const told = await listenInBackground(app);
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
    globalThis.agrees = true;
    electron.app.quit();
  });
  expect(await exited).toEqual([0, null]);
  expect(place.exists('made')).toBe(false);
});

test('the window and its theme come back after a restart', async ({ launch }) => {
  const first = await launch();
  await runFromPalette(first.page, 'dark theme');
  await expect(first.page.locator('body')).toHaveCSS('background-color', 'rgb(24, 25, 28)');
  await first.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1000, 700));
  await expect.poll(() => first.page.evaluate(() => outerWidth)).toBe(1000);
  await runFromPalette(first.page, 'sidebar');
  await expect(first.page.getByRole('complementary', { name: 'Sidebar' })).toHaveCount(0);
  await first.app.close();

  const { page } = await launch();
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeFocused();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(24, 25, 28)');
  await expect.poll(() => page.evaluate(() => outerWidth)).toBe(1000);
  await expect(page.getByRole('complementary', { name: 'Sidebar' })).toHaveCount(0);
});

test('with no folder, Lathe reopens the last project at its last chat', async ({ model, launch }) => {
  const first = await launch();
  await finishChat(first, model, 'Rounding');
  await finishChat(first, model, 'Coupons');
  await button(first.page, 'Rounding').click();
  await expect(first.page.getByRole('log')).toContainText('About Rounding.');
  await first.app.close();

  const { app, page } = await launch({ args: [] });
  await expect(page.getByRole('log')).toContainText('About Rounding.');
  expect(await titles(app)).toEqual(['shop — Lathe']);
});

test('if the last project is gone, Lathe says so and offers to open another', async ({ place, launch }) => {
  await (await launch()).app.close();
  fs.renameSync(place.root, `${place.root}-moved`);
  const { page } = await launch({ args: [] });
  await expect(page.getByText('does not exist')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Open folder' })).toBeVisible();
});

test('a newer store is refused untouched', async ({ place, launch }) => {
  await (await launch()).app.close();
  const store = join(place.dataDir, 'lathe.db');
  const bytes = fs.readFileSync(store);
  const USER_VERSION_OFFSET = 60;
  bytes.writeUInt32BE(999, USER_VERSION_OFFSET);
  fs.writeFileSync(store, bytes);
  const refused = spawn(join(root, 'resources/bin/lathe'), [place.root], {
    env: { ...process.env, ...place.env },
    detached: true,
  });
  try {
    const said: string[] = [];
    createInterface(refused.stderr).on('line', (line) => said.push(line));
    await expect.poll(() => said.join()).toContain('was written by a newer version of Lathe');
    expect(fs.readFileSync(store).equals(bytes)).toBe(true);
  } finally {
    // Its error box waits for a click.
    await killApp(refused);
  }
});
