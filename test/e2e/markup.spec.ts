// What a model, a tool or a file writes stays text, and the page can reach nothing.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { bash, view, write } from '#test/support/scripted-model.ts';
import { test as base, expect } from '#test/support/window.ts';

/** A server that no test may reach, and markup that tries to. */
const test = base.extend<{ trap: { url: string; markup: string } }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  trap: async ({}, provide) => {
    const fetched: unknown[] = [];
    const server = createServer((request, response) => response.end(String(fetched.push(request.url))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const markup = `<img src="${url}/tag" onerror="document.title='ran'"><script>document.title='ran'</script>`;
    await provide({ url, markup });
    server.close();
    expect(fetched).toEqual([]);
  },
});

const NAME = '<img src=x onerror=alert(1)>.md';
const liveIn = (page) => page.locator('#root img, #root script, #root iframe, a[href^="javascript"]');

test("markup is text in a message, a reply and a call's details", async ({ place, model, launch, trap }) => {
  place.write('<b>page.html', trap.markup);
  model.play(view('<b>page.html'), trap.markup);
  const { page, send } = await launch();
  const list = page.getByRole('log');
  await send(trap.markup);
  await expect(list.getByRole('article', { name: 'Reply' })).toContainText('<script>');
  await list.getByRole('button', { name: /View <b>page.html/ }).press('Enter');
  await expect(list.locator('.call-details')).toContainText('onerror');
  await expect(list.locator('img, script, b')).toHaveCount(0);
});

test('only web links lead out of the window, and no image is loaded', async ({ model, launch, trap }) => {
  const { url } = trap;
  model.play(`![chart](${url}/image) [script](javascript:alert(1)) [file](file:///nowhere) [docs](${url}/docs)`);
  const { page, app, send } = await launch();
  const list = page.getByRole('log');
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = (link) => Promise.resolve(void globalThis.opened.push(link));
  });
  await send('Show me.');
  await expect(list.getByRole('link')).toHaveText(['[image: chart]', 'file', 'docs']);
  await expect(list.getByRole('link', { name: 'file' })).toHaveAttribute('href', '#/nowhere');
  await expect(list.locator('img')).toHaveCount(0);
  await list.getByRole('link', { name: 'docs' }).click();
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual([`${url}/docs`]);
});

test("markup is text in a chat's title, a file's name and a diff", async ({ model, launch, trap }) => {
  model.aside = trap.markup;
  model.play(write(NAME, `${trap.markup}\n[link](javascript:alert(1))\n`));
  const { page, send, answer } = await launch();
  await send('Write it');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('<img');
  await expect(page.locator('#approval')).toContainText(NAME);
  await expect(page.locator('.editor.modified')).toContainText('<script>');
  await expect(liveIn(page)).toHaveCount(0);
  await answer('Allow');
  await expect(page.getByRole('tabpanel', { name: 'Changes' })).toContainText(NAME);
  await expect(liveIn(page)).toHaveCount(0);
  await expect(page).toHaveTitle('Lathe');
});

test("markup is text in a command's description, its output and a mention", async ({ place, model, launch, trap }) => {
  place.write(NAME, trap.markup);
  model.play(bash('cat *.md; touch seen', { description: trap.markup }));
  const { page, send, answer } = await launch();
  await send('Show it');
  await expect(page.locator('#approval')).toContainText('<script>');
  await expect(liveIn(page)).toHaveCount(0);
  await answer('Allow');
  await page.getByRole('button', { name: /^Done <img/ }).click();
  await expect(page.locator('.call pre').last()).toHaveText(trap.markup);
  await page.getByRole('textbox', { name: 'Message', exact: true }).pressSequentially('@onerror');
  await expect(page.getByRole('option', { name: NAME })).toBeVisible();
  await expect(liveIn(page)).toHaveCount(0);
  await expect(page).toHaveTitle('Lathe');
});

test('the page can neither fetch, notify nor start another app', async ({ launch, trap }) => {
  const { page } = await launch();
  const tryFetch = (address) =>
    fetch(address).then(
      () => 'reached',
      () => 'blocked',
    );
  expect(await page.evaluate(tryFetch, trap.url)).toBe('blocked');
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeVisible();
  await page.evaluate(() => void open('other-app://start'));
  await expect(page.getByText('Only http, https and mailto links can be opened.')).toBeVisible();
});

test('an unknown request and a malformed one are refused', async ({ launch }) => {
  const { page } = await launch();
  const ask = (name, input?) =>
    page.evaluate(([request, value]) => globalThis.lathe.invoke(request, value), [name, input]);
  expect(await ask('constructor')).toEqual({ ok: false, message: 'There is no such request.' });
  expect(await ask('app.setAppearance', { zoom: 9000 })).toMatchObject({ ok: false });
});

test('markup that got into the page all the same could neither run nor load anything', async ({ launch, trap }) => {
  const { page } = await launch();
  const refused = await page.evaluateHandle((html) => {
    const directives = new Set();
    addEventListener('securitypolicyviolation', (event) => directives.add(event.effectiveDirective));
    document.body.append(document.createRange().createContextualFragment(html));
    return directives;
  }, trap.markup);
  await expect
    .poll(() => refused.evaluate((directives) => [...directives]))
    .toEqual(expect.arrayContaining(['img-src', 'script-src-attr', 'script-src-elem']));
});

test('the page cannot navigate', async ({ launch, trap }) => {
  const { app, page } = await launch();
  const wasPrevented = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
          resolve(event.defaultPrevented),
        ),
      ),
  );
  await app.evaluate(() => {});
  await page.evaluate((address) => location.assign(address), trap.url);
  expect(await wasPrevented).toBe(true);
});
