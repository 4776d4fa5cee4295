import { execFile } from 'node:child_process';
import fs from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { ElectronApplication } from '@playwright/test';
import { bash, sendDelta, write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';
import { root } from '../../scripts/lib/run.mjs';

/** Playwright gives up a page whose renderer has crashed, so these go through the main process. */
const inPage = (app: ElectronApplication, script: string) =>
  app.evaluate(({ BrowserWindow }, code) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return webContents.isCrashed() || webContents.isLoading() ? '' : webContents.executeJavaScript(code);
  }, script);

const crash = (app: ElectronApplication) =>
  app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const reloaded = new Promise<void>((done) => webContents.once('did-finish-load', () => done()));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return reloaded;
  });

test('a stream and a review come back after a reload, and after a crash of the renderer', async ({
  place,
  model,
  launch,
}) => {
  let stream!: ServerResponse;
  model.play((response) => sendDelta((stream = response), { content: 'One ' }), write('b.txt', 'proposed text\n'));
  const { app, page, send } = await launch();
  const shown = () => inPage(app, 'document.body.innerText.replace(/\\s+/g, " ")');
  const finishWithWrite = () => {
    const call = { name: 'write', arguments: JSON.stringify({ file_path: 'a.txt', content: 'first text\n' }) };
    sendDelta(stream, { tool_calls: [{ index: 0, id: 'a', function: call }] }, 'tool_calls');
  };

  await send('Go.');
  await expect(page.getByText('One')).toBeVisible();
  await page.reload();
  sendDelta(stream, { content: 'two.' });
  await expect(page.getByText('One two.')).toBeVisible();
  finishWithWrite();
  await expect(page.locator('.editor.modified')).toContainText('first text');
  await page.reload();
  await expect(page.locator('.editor.modified')).toContainText('first text');
  await page.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(page.locator('.editor.modified')).toContainText('proposed text');

  model.play((response) => sendDelta((stream = response), { content: 'Three ' }));
  await crash(app);
  await expect.poll(shown).toContain('proposed text');
  const allow = `document.querySelector('#approval [data-variant=primary][aria-disabled=false]')`;
  await expect.poll(() => inPage(app, `Boolean(${allow})`)).toBe(true);
  await inPage(app, `${allow}.click()`);
  await expect.poll(shown).toContain('Three');
  await crash(app);
  sendDelta(stream, { content: 'four.' }, 'stop');
  await expect.poll(shown).toContain('Three four.');
  expect([place.read('a.txt'), place.read('b.txt')]).toEqual(['first text\n', 'proposed text\n']);
});

test('the window and lathe run share one store, and never write to one chat at once', async ({
  place,
  model,
  launch,
}) => {
  model.play(bash('touch a'), 'Said in the terminal.', 'Said in the window.', 'Added in the terminal.', 'The end.');
  const { page, send, answer } = await launch();
  const run = (...args: string[]) =>
    promisify(execFile)(join(root, 'resources/bin/lathe'), ['run', ...args], { cwd: place.root, env: place.env });

  await send('From the window.');
  await expect(page.getByRole('button', { name: 'Deny' })).toBeVisible();
  await expect(run('--continue', 'Let me in.')).rejects.toThrow(/Another Lathe process/);
  expect((await run('From the terminal.')).stdout).toBe('Said in the terminal.\n');
  await answer('Allow');
  await expect(page.getByText('Said in the window.')).toBeVisible();
  await expect(page.getByRole('button', { name: /^From the terminal/ })).toBeVisible();

  await expect(page.getByRole('button', { name: 'Stop', exact: true })).toHaveCount(0);
  const chats = await page.evaluate(() => window.lathe.invoke('chats.list', undefined));
  await run('--chat', chats.value.at(-1).id, 'Me again.');
  await send('And back.');
  await expect(page.getByRole('log')).toContainText(/Me again[^]*Added in the terminal[^]*And back[^]*The end/);
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/From the window[^]*Me again[^]*And back/);
});

test('damaged compiled code is passed over, and an AppImage leaves none', async ({ place, model, launch }) => {
  const compiled = join(place.dataDir, 'compiled');
  async function chat(reply: string, env?: Record<string, string>) {
    model.play(reply);
    const { app, page, send } = await launch({ env });
    await send('Hello');
    await expect(page.getByRole('log')).toContainText(reply);
    await app.close();
  }
  await chat('First.', { APPIMAGE: '/opt/lathe.AppImage' });
  expect(fs.existsSync(compiled)).toBe(false);

  await chat('Second.');
  const files = fs
    .readdirSync(compiled, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  expect(files).not.toEqual([]);
  for (const file of files) fs.writeFileSync(file, fs.readFileSync(file).fill('damage', 100));
  await chat('Third.');
});
