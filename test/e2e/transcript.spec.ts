import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { bash, sendDelta, sendError, view, write } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const lines = (from, to) => Array.from({ length: to - from }, (_, index) => `Line ${from + index}.\n\n`).join('');
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
const distanceToEnd = (list) => list.evaluate((box) => box.scrollHeight - box.clientHeight - box.scrollTop);

async function wheel(page, list, deltaY) {
  const ended = await list.evaluateHandle((box) => ({
    promise: new Promise((resolve) => box.addEventListener('scrollend', resolve)),
  }));
  await list.hover();
  await page.mouse.wheel(0, deltaY);
  await ended.evaluate(({ promise }) => promise.then(() => {}));
}

test('the transcript follows a reply only while the reader is at its end', async ({ model, launch }) => {
  const started = model.hold();
  const { page, send } = await launch();
  const list = page.getByRole('log');
  const line = (number) => page.getByText(`Line ${number}.`, { exact: true });
  await send('Count');
  const response = await started;
  const stream = async (from, to) => {
    sendDelta(response, { content: lines(from, to) });
    await expect(line(to - 1)).toBeAttached();
  };

  await stream(0, 150);
  await expect(line(149)).toBeInViewport();
  await wheel(page, list, -900);
  const before = await topOf(line(110));
  for (let from = 150; from < 250; from += 20) await stream(from, from + 20);
  expect(await topOf(line(110))).toBe(before);

  await page.getByRole('button', { name: 'Jump to the end' }).click();
  await stream(250, 300);
  await expect(line(299)).toBeInViewport();

  await wheel(page, list, -900);
  const held = await topOf(line(260));
  await stream(300, 400);
  sendDelta(response, {}, 'stop');
  await expect(page.getByRole('button', { name: 'Stop', exact: true })).toBeHidden();
  expect(await topOf(line(260))).toBe(held);
});

test('a long chat opens at its end, draws few rows, and loads earlier ones in place', async ({
  place,
  model,
  launch,
}) => {
  for (let number = 0; number < 240; number++) place.write(`f${number}.txt`, 'x\n');
  const views = (from) => Array.from({ length: 40 }, (_, index) => view(`f${from + index}.txt`));
  model.play(...[0, 40, 80, 120, 160, 200].map(views), 'Read them all.');
  const { page, send } = await launch();
  const list = page.getByRole('log');
  await send('Read everything');
  await expect(page.getByText('Read them all.')).toBeInViewport();
  await page.reload();
  await expect(page.getByText('Read them all.')).toBeInViewport();
  await expect.poll(() => distanceToEnd(list)).toBeLessThan(3);
  expect(await list.locator('.call').count()).toBeLessThan(90);

  await list.evaluate((box) => box.scrollTo({ top: 0 }));
  await expect.poll(() => list.evaluate((box) => box.scrollTop)).toBeGreaterThan(1000);
  await expect(page.getByText('f150.txt')).toBeInViewport();
  await expect(async () => {
    await list.evaluate((box) => box.scrollTo({ top: 0 }));
    await expect(list.getByText('Read everything')).toBeInViewport({ timeout: 500 });
  }).toPass();
});

test('a search result opens its chat at the words that were found', async ({ place, model, launch }) => {
  for (let number = 0; number < 240; number++) place.write(`f${number}.txt`, 'x\n');
  const views = (from) => Array.from({ length: 80 }, (_, index) => view(`f${from + index}.txt`));
  model.play(
    [`${lines(0, 90)}The marmalade is late.\n\n${lines(90, 180)}`, ...views(0)],
    views(80),
    views(160),
    'The end.',
  );
  const { page, send } = await launch();
  const list = page.getByRole('log');
  const marked = () => page.evaluate(() => [...(CSS.highlights.get('found') ?? [])].map(String));
  const find = async (query) => {
    await page.getByRole('textbox', { name: 'Search chats' }).fill(query);
    await page.locator('.search-results mark', { hasText: query }).click();
  };
  await send(`${lines(500, 540)}Mind the quince.`);
  await expect(list.getByText('The end.')).toBeInViewport();
  await page.keyboard.press('ControlOrMeta+n');

  await find('MARMALADE');
  await expect(list.getByText('The marmalade is late.')).toBeInViewport();
  expect(await marked()).toEqual(['marmalade']);
  await page.getByRole('button', { name: 'Jump to the end' }).click();
  await expect(list.getByText('The end.')).toBeInViewport();
  await find('quince');
  await expect.poll(marked).toEqual(['quince']);
  await expect(list.getByRole('button', { name: 'Show less' })).toBeInViewport();
});

test('what a model or a tool writes stays inert, and each row explains itself', async ({ place, model, launch }) => {
  const fetched: unknown[] = [];
  const server = createServer((request, response) => response.end(String(fetched.push(request.url))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const markup = `<img src="${url}/tag" onerror="document.title='ran'"><script>document.title='ran'</script>`;
  place.write('<b>page.html', markup);
  model.play(
    (response) => (sendDelta(response, { reasoning_content: 'Private musing.' }), [view('<b>page.html'), bash('ls')]),
    `${markup}\n\n![chart](${url}/image) [script](javascript:alert(1)) [file](file:///nowhere) [docs](${url}/docs)\n\nOne line\nand a second  \nand a third\n\n\`\`\`js\nconst answer = 42;\n\`\`\``,
  );
  const { page, app, send, answer } = await launch();
  const list = page.getByRole('log');
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = (link) => Promise.resolve(void globalThis.opened.push(link));
  });
  await send(markup);
  await expect(list.locator('.hljs-keyword')).toHaveText('const');
  await page.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('const answer = 42;');

  await expect(list.getByText('One line')).toHaveText(/^One line\nand a second\nand a third$/, { useInnerText: true });

  await expect(list).not.toContainText('Private musing.');
  await page.getByRole('button', { name: 'Reasoning' }).click();
  await expect(list).toContainText('Private musing.');
  await expect(page.getByRole('button', { name: 'Bash ls' })).toContainText('read-only');
  await page.getByRole('button', { name: 'View <b>page.html' }).click();
  await expect(list.locator('.call-details')).toContainText('onerror');
  await expect(list.locator('.call-details')).toContainText('Allowed.');

  await expect(list.locator('img, script, b')).toHaveCount(0);
  await expect(list.getByRole('link')).toHaveText(['[image: chart]', 'docs']);
  await list.getByRole('link', { name: 'docs' }).click();
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual([`${url}/docs`]);

  await test.step('nor does markup come alive in a title, a file name, a diff or the output of a command', async () => {
    const name = '<img src=x onerror=alert(1)>.md';
    const live = page.locator('#root img, #root script, #root iframe, a[href^="javascript"]');
    model.aside = markup;
    model.play(
      write(name, `${markup}\n[link](javascript:alert(1))\n`),
      bash(`cat *.md; touch seen`, { description: markup }),
      'Written.',
    );
    await page.keyboard.press('ControlOrMeta+n');
    await send('Write it');
    await expect(page.getByRole('heading', { level: 1 })).toContainText('<img');
    await expect(page.locator('#approval')).toContainText(name);
    await expect(page.locator('.editor.modified')).toContainText('<script>');
    await expect(live).toHaveCount(0);
    await answer('Allow');
    await expect(page.locator('#approval')).toContainText('<script>');
    await expect(page.getByRole('tabpanel', { name: 'Changes' })).toContainText(name);
    await expect(live).toHaveCount(0);
    await answer('Allow');
    await expect(list).toContainText(/<script>[^]*Written/);
    await page.keyboard.press('ControlOrMeta+l');
    await page.getByRole('textbox', { name: 'Message', exact: true }).pressSequentially('@onerror');
    await expect(page.getByRole('option', { name })).toBeVisible();
    await expect(live).toHaveCount(0);
    await expect(page).toHaveTitle('Lathe');
  });

  await test.step('the page itself can reach nothing', async () => {
    expect(
      await page.evaluate(
        (address) =>
          fetch(address).then(
            () => 'reached',
            () => 'blocked',
          ),
        url,
      ),
    ).toBe('blocked');
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
    await page.evaluate(() => void open('other-app://start'));
    await expect(page.getByText('Only http, https and mailto links can be opened.')).toBeVisible();
    const ask = (name, input?) =>
      page.evaluate(([request, value]) => globalThis.lathe.invoke(request, value), [name, input]);
    expect(await ask('constructor')).toEqual({ ok: false, message: 'There is no such request.' });
    expect(await ask('app.setAppearance', { zoom: 9000 })).toMatchObject({ ok: false });
  });

  await test.step('a failure counts down, then offers Retry', async () => {
    model.play((response) => sendError(response, 429, { message: 'Slow down' }, { 'retry-after': '50' }));
    await send('Again');
    await expect(list).toContainText(/Trying again in \d+ s/);
    await page.getByRole('button', { name: 'Stop', exact: true }).click();
    await expect(list).not.toContainText('Trying again');
    model.play((response) => sendError(response, 401, { message: 'Bad key' }), 'Recovered.');
    await send('Once more');
    await page.getByRole('button', { name: 'Retry' }).click();
    await expect(list).toContainText('Recovered.');
  });

  await test.step('markup that got into the page all the same could neither run nor load anything', async () => {
    const refused = await page.evaluateHandle((html) => {
      const directives = new Set();
      addEventListener('securitypolicyviolation', (event) => directives.add(event.effectiveDirective));
      document.body.append(document.createRange().createContextualFragment(html));
      return directives;
    }, markup);
    await expect
      .poll(() => refused.evaluate((directives) => [...directives]))
      .toEqual(expect.arrayContaining(['img-src', 'script-src-attr', 'script-src-elem']));
  });

  const wasPrevented = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
          resolve(event.defaultPrevented),
        ),
      ),
  );
  await app.evaluate(() => {});
  await page.evaluate((address) => location.assign(address), url);
  expect(await wasPrevented).toBe(true);
  expect(fetched).toEqual([]);
  server.close();
});
