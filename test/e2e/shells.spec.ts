import { once } from 'node:events';
import { button, listenInBackground, runFromPalette, shortcut } from '../support/page.ts';
import { expect, test } from '../support/window.ts';

const shell = (page, name = 'Your shell') => page.getByRole('textbox', { name: `${name}. Shift+Tab` });
const screen = (page) => page.locator('.terminal-view[data-kind=own]');

async function typeIn(page, name: string, line: string) {
  await expect(shell(page, name)).toBeFocused();
  await page.keyboard.type(`${line}\n`);
}

test('the user’s shell pastes, copies, opens links and lets the focus go', async ({ launch }) => {
  const { app, page } = await launch();
  await button(page, 'Toggle side panel').click();
  await page.getByRole('tab', { name: /Terminal/ }).click();
  const own = screen(page);
  await expect(own).toContainText('shop');
  await expect(shell(page)).not.toBeFocused();
  await own.click();
  await app.evaluate(({ clipboard, shell }) => {
    shell.openExternal = async (url) => clipboard.writeText(`opened ${url}`);
    return clipboard.writeText('clear; echo http://localhost:$((4000+1))/; echo word$((6*7))');
  });
  const clipboard = () => app.evaluate(({ clipboard }) => clipboard.readText());
  await shortcut(page, 'v');
  await expect(own).toContainText('clear; echo');
  await page.keyboard.press('Enter');
  await own.getByText('word42').dblclick({ force: true, position: { x: 10, y: 5 } });
  await shortcut(page, 'c');
  await expect.poll(clipboard).toBe('word42');
  await expect(async () => {
    await own.getByText('localhost:4001').click({ force: true });
    expect(await clipboard()).toBe('opened http://localhost:4001/');
  }).toPass();
  await page.keyboard.press('Shift+Tab');
  await expect(shell(page)).not.toBeFocused();
});

test('each of several shells keeps its own state, also over a reload', async ({ launch }) => {
  const { page } = await launch();
  await runFromPalette(page, 'new shell');
  await typeIn(page, 'Your shell', 'word=first');
  await button(page, 'New shell').click();
  await typeIn(page, 'Your shell 2', 'echo "<$word>"');
  await expect(screen(page)).toContainText('<>');
  await page.reload();
  await runFromPalette(page, 'show terminal');
  await expect(page.getByRole('list', { name: 'Terminals' }).getByRole('listitem')).toHaveCount(2);
  await button(page, 'Your shell').click();
  await typeIn(page, 'Your shell', 'echo "<$word>"');
  await expect(screen(page)).toContainText('<first>');
});

test('a shell that has ended stays readable until the next is started', async ({ launch }) => {
  const { page } = await launch();
  await shortcut(page, '3');
  await typeIn(page, 'Your shell', 'echo $((6*7)); exit');
  await expect(page.getByText('The shell has ended.')).toBeVisible();
  await expect(screen(page)).toContainText('42');
  await button(page, 'New shell').click();
  await expect(page.getByText('The model does not see this shell.')).toBeVisible();
  await expect(shell(page)).toBeFocused();
});

test('closing a busy shell asks first', async ({ launch }) => {
  const { page } = await launch();
  await shortcut(page, '3');
  await typeIn(page, 'Your shell', 'sleep 600');
  await button(page, 'New shell').click();
  await expect(button(page, 'Your shell sleep')).toBeVisible();
  await button(page, 'Close your shell').click();
  await expect(page.getByRole('dialog')).toContainText('That ends sleep');
  await button(page, 'Close shell').click();
  await expect(page.getByRole('list', { name: 'Terminals' })).toHaveCount(0);
  await expect(shell(page, 'Your shell 2')).toBeFocused();
});

test('quitting asks about a shell that is busy, and not about one at its prompt', async ({ launch }) => {
  const { app, page } = await launch();
  const told = await listenInBackground(app);
  await shortcut(page, '3');
  await typeIn(page, 'Your shell', 'sleep 600');
  await button(page, 'New shell').click();
  await button(page, 'Your shell sleep').click();
  await app.evaluate((electron) => electron.app.quit());
  await expect.poll(told).toEqual(['shop: sleep in your shell still running.']);

  await expect(shell(page)).toBeFocused();
  await page.keyboard.press('Control+c');
  await expect(button(page, 'Your shell')).toBeVisible();
  const exited = once(app.process(), 'exit');
  await app.evaluate((electron) => electron.app.quit());
  expect(await exited).toEqual([0, null]);
});
