import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '#test/support/window.ts';

test('errors of the main process and of the page are logged without secrets, and the app goes on', async ({
  place,
  model,
  launch,
}) => {
  model.play('Still here.');
  const { app, page, send } = await launch({ env: { SHOP_TOKEN: 'not-for-the-log' } });
  const file = join(place.dataDir, 'logs/lathe.log');
  const log = () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeVisible();
  expect(log()).toBe('');

  await app.evaluate(() => {
    void Promise.reject(new Error('rejected'));
    setTimeout(() => {
      throw new Error(`thrown with ${process.env.SHOP_TOKEN}`);
    });
  });
  await expect(page.getByText('Lathe hit an unexpected error.')).toBeVisible();
  // The fixture fails a test whose page throws.
  await page.removeAllListeners('pageerror', { behavior: 'wait' });
  await page.evaluate(() => {
    setTimeout(() => {
      void Promise.reject(new Error('page rejected'));
      throw new Error('page threw');
    });
  });
  await expect.poll(log).toContain('Unhandled rejection: Error: rejected');
  await expect.poll(log).toContain('Uncaught exception: Error: thrown with [secret]');
  await expect.poll(log).toMatch(/The page: .*page threw/);
  await expect.poll(log).toMatch(/The page: .*page rejected/);
  await send('Hello?');
  await expect(page.getByText('Still here.')).toBeVisible();

  await app.evaluate(({ shell, Menu }) => {
    globalThis.opened = [];
    shell.openPath = async (path) => (globalThis.opened.push(path), '');
    Menu.getApplicationMenu()!.getMenuItemById('show-log')!.click();
  });
  await page.keyboard.press('ControlOrMeta+K');
  await page.keyboard.type('Show log');
  await page.keyboard.press('Enter');
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual([file, file]);
});
