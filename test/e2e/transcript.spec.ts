import { bash, sendDelta, sendError, view } from '../support/scripted-model.ts';
import { ran, replied, said, storeChat, viewed } from '../support/stored-chat.ts';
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

/** Starts a reply of 150 lines, which the test goes on with. */
async function startCounting(model, launch) {
  const started = model.hold();
  const { page, send } = await launch();
  const line = (number) => page.getByText(`Line ${number}.`, { exact: true });
  await send('Count');
  const response = await started;
  const stream = async (from, to) => {
    sendDelta(response, { content: lines(from, to) });
    await expect(line(to - 1)).toBeAttached();
  };
  await stream(0, 150);
  await expect(line(149)).toBeInViewport();
  return { page, line, stream, end: () => sendDelta(response, {}, 'stop') };
}

async function openStored(place, launch, items) {
  storeChat(place, 'Long', items);
  const { page } = await launch();
  await page.getByRole('button', { name: 'Long', exact: true }).click();
  return { page, list: page.getByRole('log') };
}

const commands = (count) => Array.from({ length: count }, (_, n) => ran('true', '', `Step ${n}.`));

test('a reader who scrolls up is not moved, neither by more text nor by its end', async ({ model, launch }) => {
  const { page, line, stream, end } = await startCounting(model, launch);
  await wheel(page, page.getByRole('log'), -900);
  const before = await topOf(line(110));
  for (let from = 150; from < 250; from += 20) await stream(from, from + 20);
  expect(await topOf(line(110))).toBe(before);
  end();
  await expect(page.getByRole('button', { name: 'Stop', exact: true })).toBeHidden();
  expect(await topOf(line(110))).toBe(before);
});

test('"Jump to the end" follows the reply again, until the reader scrolls up once more', async ({ model, launch }) => {
  const { page, line, stream } = await startCounting(model, launch);
  await wheel(page, page.getByRole('log'), -900);
  await page.getByRole('button', { name: 'Jump to the end' }).click();
  await stream(150, 300);
  await expect(line(299)).toBeInViewport();
  await wheel(page, page.getByRole('log'), -900);
  const held = await topOf(line(260));
  await stream(300, 400);
  expect(await topOf(line(260))).toBe(held);
});

test('a long chat opens at its end, and draws few rows', async ({ place, launch }) => {
  const { page, list } = await openStored(place, launch, [said('Begin.'), ...commands(240), replied('The end.')]);
  await expect(page.getByText('The end.')).toBeInViewport();
  await expect.poll(() => distanceToEnd(list)).toBeLessThan(3);
  expect(await list.locator('.call').count()).toBeLessThan(90);
});

test('earlier rows load in place, back to the first', async ({ place, launch }) => {
  const { page, list } = await openStored(place, launch, [said('Begin.'), ...commands(240), replied('The end.')]);
  await expect(page.getByText('The end.')).toBeInViewport();
  await expect.poll(() => distanceToEnd(list)).toBeLessThan(3);
  // Until the reader steers, a scroll while rows are being measured is taken for the list's own, and is undone.
  await wheel(page, list, -200);
  await expect(page.getByRole('button', { name: 'Jump to the end' })).toBeVisible();
  await list.evaluate((box) => box.scrollTo({ top: 0 }));
  await expect.poll(() => list.evaluate((box) => box.scrollTop)).toBeGreaterThan(1000);
  await expect(page.getByText('Step 150.')).toBeInViewport();
  await expect(async () => {
    await list.evaluate((box) => box.scrollTo({ top: 0 }));
    await expect(list.getByText('Begin.')).toBeInViewport({ timeout: 500 });
  }).toPass();
});

test('pages of reads load until they fill the view, and an open run draws few of them', async ({ place, launch }) => {
  const reads = Array.from({ length: 340 }, (_, n) => viewed(`f${n}.txt`));
  const { list } = await openStored(place, launch, [said('Begin.'), ...reads, replied('The end.')]);
  await expect(list.getByText('Begin.')).toBeInViewport();
  await list.getByRole('button', { name: 'Read 340 files' }).click();
  await expect(list.getByText('f0.txt')).toBeInViewport();
  expect(await list.locator('.call').count()).toBeLessThan(90);
});

test('a reply keeps its line breaks, and its code is coloured and can be copied', async ({ model, launch }) => {
  model.play('One line\nand a second  \nand a third\n\n```js\nconst answer = 42;\n```');
  const { page, app, send } = await launch();
  await send('Answer.');
  await expect(page.locator('.hljs-keyword')).toHaveText('const');
  await expect(page.getByText('One line')).toHaveText(/^One line\nand a second\nand a third$/, { useInnerText: true });
  await page.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('const answer = 42;');
});

test('reasoning, and why a call was allowed, show on demand', async ({ place, model, launch }) => {
  place.write('a.txt', 'one\n');
  model.play(
    (response) => (sendDelta(response, { reasoning_content: 'Private musing.' }), [view('a.txt'), bash('ls')]),
  );
  const { page, send } = await launch();
  const list = page.getByRole('log');
  await send('Look.');
  await expect(list.getByRole('button', { name: 'Run a command' })).toContainText('read-only');
  await expect(list).not.toContainText('Private musing.');
  await list.getByRole('button', { name: 'Reasoning' }).click();
  await expect(list).toContainText('Private musing.');
  await list.getByRole('button', { name: /View a.txt/ }).press('Enter');
  await expect(list.locator('.call-details')).toContainText('Allowed.');
});

test('a busy provider is counted down until Stop', async ({ model, launch }) => {
  model.play((response) => sendError(response, 429, { message: 'Slow down' }, { 'retry-after': '50' }));
  const { page, send } = await launch();
  await send('Go.');
  await expect(page.getByRole('log')).toContainText(/Trying again in \d+ s/);
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(page.getByRole('log')).not.toContainText('Trying again');
});

test('a failed turn offers Retry', async ({ model, launch }) => {
  model.play((response) => sendError(response, 401, { message: 'Bad key' }), 'Recovered.');
  const { page, send } = await launch();
  await send('Go.');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect(page.getByRole('log')).toContainText('Recovered.');
});

test('the chat keeps its width beside the sidebar and the side panel', async ({ launch }) => {
  const { app, page, send } = await launch();
  await send('Hello.');
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1360, 700));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1360);
  await page.getByRole('button', { name: 'Toggle side panel' }).click();
  await expect(page.getByRole('complementary', { name: 'Side panel' })).toBeVisible();
  expect((await page.getByRole('article', { name: 'Your message' }).boundingBox())!.width).toBeGreaterThan(580);
});

test('a line that is opened at the foot of the view shows what it holds', async ({ place, launch }) => {
  const { page, list } = await openStored(place, launch, [
    said('Begin.'),
    ...commands(60),
    ran('make', lines(0, 40), 'Build it.'),
  ]);
  await expect.poll(() => distanceToEnd(list)).toBeLessThan(3);
  const line = page.getByRole('button', { name: 'Build it.' });
  await line.click();
  await expect(list.locator('.call').last()).toContainText('Line 39.');
  await expect(list.locator('.call').last()).toBeInViewport({ ratio: 1 });
});
