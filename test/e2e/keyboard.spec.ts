import { button, finishChat, messageBox, shortcut } from '../support/page.ts';
import { bash, write } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

test('the keyboard alone gets a change made, and never loses its place', async ({ model, launch }) => {
  model.play(write('a.txt', 'marmalade\n'), 'I wrote marmalade.');
  const { page } = await launch();
  await expect(messageBox(page)).toBeFocused();
  await page.keyboard.type('Write it\n');
  await expect(button(page, 'Allow')).toBeEnabled();
  await shortcut(page, '1');
  await expect(page.getByRole('tab', { name: 'Review' })).toBeFocused();
  await shortcut(page, 'Shift+a');
  await expect(button(page, 'Allow')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page.getByText('I wrote marmalade.')).toBeVisible();
  await expect(messageBox(page)).toBeFocused();
});

test('what is typed after going to the terminal reaches the shell, and not the model', async ({ place, launch }) => {
  place.write('a.txt', '');
  const { page } = await launch();
  await shortcut(page, '3');
  await expect(page.getByRole('textbox', { name: /^Your shell/ })).toBeFocused();
  await page.keyboard.type('mv a.txt b.txt\n');
  await expect.poll(() => place.exists('b.txt')).toBe(true);
});

test('a pane that closes hands the focus to the composer', async ({ launch }) => {
  const { page } = await launch();
  await shortcut(page, '2');
  await expect(page.getByRole('tab', { name: 'Changes' })).toBeFocused();
  await shortcut(page, 'j');
  await expect(messageBox(page)).toBeFocused();
});

test('a shortcut leads out of Settings and the palette', async ({ launch }) => {
  const { page } = await launch();
  for (const key of [',', 'k']) {
    await shortcut(page, key);
    await expect(page.getByRole('dialog')).toBeVisible();
    await shortcut(page, 'Shift+f');
    await expect(page.getByRole('textbox', { name: 'Search chats' })).toBeFocused();
    await shortcut(page, 'n');
    await expect(messageBox(page)).toBeFocused();
  }
});

test('Enter opens the first search result', async ({ model, launch }) => {
  const lathe = await launch();
  const { page } = lathe;
  await finishChat(lathe, model, 'Jam', 'I wrote marmalade.');
  await button(page, 'New chat').click();
  await shortcut(page, 'Shift+f');
  await expect(page.getByRole('textbox', { name: 'Search chats' })).toBeFocused();
  await page.keyboard.type('marmalade');
  await expect(page.locator('.search-results mark')).toHaveText('marmalade');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('log')).toContainText('I wrote marmalade.');
});

test('the plus key zooms in, also where it needs Shift', async ({ launch }) => {
  const { page } = await launch();
  await shortcut(page, 'Shift++');
  await expect.poll(() => page.evaluate(() => devicePixelRatio)).toBeGreaterThan(1);
});

test('in the smallest window at 200%, a question is whole, and each pane leads back to it', async ({
  place,
  model,
  launch,
}) => {
  place.write('crush.json', JSON.stringify({ allow: { write: ['generated'] } }));
  place.write('build', '#!/bin/sh\n', 0o755);
  model.play(bash('./build'), write('a.txt', 'text\n'));
  const { app, page, send, answer } = await launch();
  await expect(button(page, 'Review settings')).toBeVisible();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(760, 560));
  await page.evaluate(() => globalThis.lathe.invoke('app.setAppearance', { zoom: 200 }));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThanOrEqual(380);

  await send('Build it');
  const command = page.getByRole('region', { name: 'Command', exact: true });
  for (const part of [
    command,
    messageBox(page),
    ...['Allow', 'Deny', 'Stop', 'Toggle sidebar'].map((name) => button(page, name)),
  ]) {
    await expect(part).toBeInViewport({ ratio: 0.95 });
  }
  await answer('Allow');

  await page.getByText('Show diff').click();
  await expect(page.getByRole('tab', { name: 'Review' })).toBeFocused();
  await page.getByRole('button', { name: 'Go to the question' }).click();
  await expect(button(page, 'Allow')).toBeFocused();

  await page.keyboard.press('ControlOrMeta+1');
  await page.keyboard.press('ControlOrMeta+Shift+f');
  await page.getByRole('textbox', { name: 'Search chats' }).click();
  await page.keyboard.press('ControlOrMeta+b');
  await expect(messageBox(page)).toBeFocused();
});
