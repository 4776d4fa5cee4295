import { oddServer } from '../support/mcp-programs.ts';
import { call } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const choices = [{ label: 'Postgres', description: 'Needs a server' }, { label: 'SQLite' }];
const QUESTIONS = call('question', {
  questions: [
    { type: 'single_choice', question: 'Which store?', choices },
    { type: 'multi_choice', question: 'Test on?', choices },
    { type: 'free_text', question: 'Its name?' },
  ],
});
const ANSWERS = 'The user answered:\n\nWhich store?\n- SQLite\n\nTest on?\n- Postgres\n- SQLite\n\nIts name?\n- shop';
const config = { mcp: { shop: oddServer('asking') }, permissions: { allowed_tools: ['mcp_shop_elicit'] } };

test('questions are answered by mouse, across a reload', async ({ model, launch }) => {
  model.play(QUESTIONS);
  const { page, send, answer } = await launch();
  await send('Go.');
  await page.getByRole('radio', { name: 'SQLite' }).click();
  for (const name of ['Postgres', 'SQLite']) await page.getByRole('checkbox', { name }).click();
  await page.getByRole('textbox', { name: 'Its name?' }).fill('shop');
  await page.reload();
  await answer('Answer');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(model.results).toEqual([ANSWERS]);
});

test('questions are answered by keyboard', async ({ model, launch }) => {
  model.play(QUESTIONS);
  const { page, send } = await launch();
  await send('Go.');
  await expect(page.getByRole('heading', { name: '3 questions' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+a');
  await expect(page.getByRole('radio', { name: 'Postgres' })).toBeFocused();
  await page.keyboard.type('2\n12\nshop\n');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(model.results).toEqual([ANSWERS]);
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeFocused();
});

test('a question that was left out is pointed to once', async ({ model, launch }) => {
  model.play(QUESTIONS);
  const { page, send, answer } = await launch();
  await send('Go.');
  await page.getByRole('radio', { name: 'SQLite' }).click();
  await answer('Answer');
  await expect(page.getByRole('checkbox', { name: 'Postgres' })).toBeFocused();
  await answer('Answer');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(model.results[0]).toContain('Test on?\n(not answered)');
});

test('typing in the composer answers no question, and Stop keeps what was typed in one', async ({ model, launch }) => {
  model.play(QUESTIONS);
  const { page, send, answer } = await launch();
  const message = page.getByRole('textbox', { name: 'Message', exact: true });
  await send('Go.');
  await expect(page.getByRole('radio')).toHaveCount(2);
  await page.keyboard.type('1 2');
  await expect(message).toHaveValue('1 2');
  await expect(page.getByRole('radio', { checked: true })).toHaveCount(0);
  await page.getByRole('textbox', { name: 'Its name?' }).fill('shop');
  await answer('Stop');
  await expect(message).toHaveValue('1 2\n\nIts name?\nshop');
});

test('an MCP server’s form says what is wrong, and sends typed values', async ({ model, launch }) => {
  const properties = { age: { type: 'integer', title: 'Age', minimum: 18 }, news: { type: 'boolean', default: false } };
  model.play(call('mcp_shop_elicit', { message: 'About <b>you</b>', requestedSchema: { type: 'object', properties } }));
  const { page, send } = await launch({ config });
  await send('Go.');
  const card = page.getByRole('region', { name: '“shop” asks' });
  await expect(card).toContainText('About <b>you</b>');
  await card.getByRole('textbox', { name: 'Age' }).fill('17');
  await card.getByRole('button', { name: 'Send' }).click();
  await expect(card.getByRole('alert')).toHaveText('Enter at least 18.');
  await card.getByRole('textbox', { name: 'Age' }).fill('18');
  await card.getByRole('button', { name: 'Send' }).click();
  await expect(page.getByText('All done.')).toBeVisible();
  expect(JSON.parse(model.results[0])).toEqual({ action: 'accept', content: { age: 18, news: false } });
});

test('an MCP server’s page opens only when the user says so', async ({ model, launch }) => {
  const url = 'https://shop.example/pay?order=1';
  model.play(call('mcp_shop_elicit', { mode: 'url', elicitationId: 'a', message: 'Pay first.', url }));
  const { app, page, send, answer } = await launch({ config });
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = (link) => Promise.resolve(void globalThis.opened.push(link));
  });
  const opened = () => app.evaluate(() => globalThis.opened);
  await send('Go.');
  await expect(page.locator('#approval')).toContainText(url);
  expect(await opened()).toEqual([]);
  await answer('Open in browser');
  await expect.poll(opened).toEqual([url]);
});
