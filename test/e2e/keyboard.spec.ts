import { bash, write } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const messageBox = (page) => page.getByRole('textbox', { name: 'Message', exact: true });

test('the keyboard alone does the main job, and never loses its place', async ({ place, model, launch }) => {
  model.play(write('a.txt', 'marmalade\n'), 'I wrote marmalade.');
  const { page } = await launch();
  const { keyboard } = page;
  const press = (key: string) => keyboard.press(`ControlOrMeta+${key}`);
  const allow = page.getByRole('button', { name: 'Allow', exact: true });

  await expect(messageBox(page)).toBeFocused();
  await keyboard.type('Write it\n');
  await expect(allow).toBeEnabled();
  await press('1');
  await expect(page.getByRole('tab', { name: 'Review' })).toBeFocused();
  await press('Shift+a');
  await expect(allow).toBeFocused();
  await keyboard.press('Enter');
  await expect(page.getByText('I wrote marmalade.')).toBeVisible();
  await expect(messageBox(page)).toBeFocused();

  await test.step('what is typed after going to the terminal reaches the shell, and not the model', async () => {
    await press('3');
    await expect(page.getByRole('textbox', { name: /^Your shell/ })).toBeFocused();
    await keyboard.type('mv a.txt b.txt\n');
    await expect.poll(() => place.exists('b.txt')).toBe(true);
  });

  await test.step('a pane that closes hands the focus to the composer', async () => {
    await press('2');
    await expect(page.getByRole('tab', { name: 'Changes' })).toBeFocused();
    await press('j');
    await expect(messageBox(page)).toBeFocused();
  });

  await test.step('a shortcut leads out of Settings and the palette', async () => {
    for (const key of [',', 'k']) {
      await press(key);
      await expect(page.getByRole('dialog')).toBeVisible();
      await press('Shift+f');
      await expect(page.getByRole('textbox', { name: 'Search chats' })).toBeFocused();
      await press('n');
      await expect(messageBox(page)).toBeFocused();
    }
  });

  await test.step('Enter opens the first search result', async () => {
    await press('Shift+f');
    await expect(page.getByRole('textbox', { name: 'Search chats' })).toBeFocused();
    await keyboard.type('marmalade');
    await expect(page.locator('.search-results mark')).toHaveText('marmalade');
    await keyboard.press('Enter');
    await expect(page.getByRole('log')).toContainText('I wrote marmalade.');
  });

  await press('Shift++');
  await expect.poll(() => page.evaluate(() => devicePixelRatio)).toBeGreaterThan(1);
});

test('in the smallest window at 200%, a question is whole, and each pane leads back to it', async ({
  place,
  model,
  launch,
}) => {
  place.write('crush.json', JSON.stringify({ allow: { write: ['generated'] } }));
  model.play(bash('touch built'), write('a.txt', 'text\n'));
  const { app, page, send, answer } = await launch();
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  await expect(button('Review settings')).toBeVisible();
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(760, 560));
  await page.evaluate(() => globalThis.lathe.invoke('app.setAppearance', { zoom: 200 }));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThanOrEqual(380);

  await send('Build it');
  const command = page.getByRole('region', { name: 'Command', exact: true });
  for (const part of [command, messageBox(page), ...['Allow', 'Deny', 'Stop', 'Toggle sidebar'].map(button)]) {
    await expect(part).toBeInViewport({ ratio: 0.95 });
  }
  await answer('Allow');

  await page.getByText('Show diff').click();
  await expect(page.getByRole('tab', { name: 'Review' })).toBeFocused();
  await page.getByRole('button', { name: 'Go to the question' }).click();
  await expect(button('Allow')).toBeFocused();

  await page.keyboard.press('ControlOrMeta+1');
  await page.keyboard.press('ControlOrMeta+Shift+f');
  await page.getByRole('textbox', { name: 'Search chats' }).click();
  await page.keyboard.press('ControlOrMeta+b');
  await expect(messageBox(page)).toBeFocused();
});
