import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { write } from '#test/support/scripted-model.ts';
import { anthropic } from '#test/support/strict/anthropic.ts';
import { responses } from '#test/support/strict/responses.ts';
import { KEY, StrictService } from '#test/support/strict/service.ts';
import { expect, test } from '#test/support/window.ts';

const claude = new StrictService(anthropic);
const gpt = new StrictService(responses);
test.beforeAll(() => Promise.all([claude.start(), gpt.start()]));
test.afterAll(() => [claude, gpt].forEach((service) => service.close()));
test.afterEach(() => expect([...claude.rejections, ...gpt.rejections]).toEqual([]));

const button = (page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const keyField = (page) => page.getByRole('textbox', { name: 'API key' });

async function enter(page, service: StrictService, typedKey: string) {
  await button(page, /^Other endpoint/).click();
  await page.getByRole('textbox', { name: 'Base URL' }).fill(service.url);
  await page.getByRole('combobox', { name: 'Protocol' }).selectOption(service.dialect.type);
  await keyField(page).fill(typedKey);
  await keyField(page).press('Enter');
}

async function startWithClaude(launch) {
  const lathe = await launch({ config: false, env: { DEEPSEEK_API_KEY: 'noticed-but-never-used' } });
  await enter(lathe.page, claude, KEY);
  await lathe.page.getByRole('option', { name: /Claude Opus 5.6/ }).click();
  await expect(button(lathe.page, 'Model: Claude Opus 5.6')).toBeVisible();
  return lathe;
}

/** Leaves Settings open. */
async function addGpt(page) {
  for (const name of [/^Model:/, 'Providers', 'Add provider']) await button(page, name).click();
  await enter(page, gpt, KEY);
  await page.getByRole('option', { name: responses.model }).click();
}

test('from no model to a chat, past a mistyped key', async ({ launch }) => {
  const { page, send } = await launch({ config: false, env: { DEEPSEEK_API_KEY: 'noticed-but-never-used' } });
  await expect(button(page, /^DeepSeek/)).toContainText('Key found');
  await enter(page, claude, 'a-mistyped-key');
  await expect(page.getByRole('alert')).toContainText('did not accept the API key');
  await keyField(page).fill(` ${KEY} `);
  await button(page, 'Continue').click();
  await expect(page.getByRole('option')).toHaveText([/Claude Opus 5.6/]);
  await page.keyboard.press('Enter');
  await expect(button(page, 'Model: Claude Opus 5.6')).toBeVisible();
  claude.play({ text: 'Hello from Claude.' });
  await send('Hello?');
  await expect(page.getByText('Hello from Claude.')).toBeVisible();
});

test('a second provider is tested, gives the small model, and is removed with it', async ({ launch, place }) => {
  const { page } = await startWithClaude(launch);
  await addGpt(page);
  await button(page, `Test ${new URL(gpt.url).host}`).click();
  await expect(page.getByText(`${responses.model} answered.`)).toBeVisible();
  await button(page, /^Small model:/).click();
  await page.getByRole('option', { name: responses.model }).click();
  await expect(button(page, `Small model: ${responses.model}`)).toBeFocused();
  for (const name of [`Remove ${new URL(gpt.url).host}`, 'Remove']) await button(page, name).click();
  await expect.poll(() => place.read(place.userConfig)).not.toContain(responses.model);
});

test('a chat switches to another provider, and keeps its reasoning effort', async ({ launch }) => {
  const { page, send } = await startWithClaude(launch);
  claude.play({ text: 'Hello from Claude.' });
  await send('Hello?');
  await expect(page.getByText('Hello from Claude.')).toBeVisible();
  await addGpt(page);
  await button(page, 'Close').click();
  await button(page, /^Model:/).click();
  await page.getByRole('combobox', { name: 'Reasoning effort' }).selectOption('high');
  await expect(button(page, 'Model: Claude Opus 5.6 high')).toBeVisible();
  await page.getByRole('combobox', { name: 'Model', exact: true }).fill('gpt');
  await page.keyboard.press('Enter');
  await expect(button(page, `Model: ${responses.model} high`)).toBeVisible();
  gpt.play({ text: 'Hello from GPT.' });
  await send('And you?');
  await expect(page.getByText('Hello from GPT.')).toBeVisible();
  expect(gpt.requests.at(-1).reasoning.effort).toBe('high');
});

test('a saved key is never in the page or plain on disk, and works after a restart', async ({ launch, place }) => {
  const { app, page, send } = await startWithClaude(launch);
  claude.play({ text: 'Hello from Claude.' });
  await send('Hello?');
  await expect(page.getByText('Hello from Claude.')).toBeVisible();
  const overview = JSON.stringify(await page.evaluate('window.lathe.invoke("models.providers")'));
  expect(overview).toContain('"store"');
  expect(overview).not.toMatch(new RegExp(`${KEY}|noticed`));
  await app.close();
  expect(place.sh(`grep -rlF ${KEY} ~ || true`)).toBe('');

  const again = await launch({ config: false });
  claude.play({ text: 'The key still works.' });
  await again.send('Still there?');
  await expect(again.page.getByText('The key still works.')).toBeVisible();
});

test('the command line has no display, and reads a saved key all the same', async ({ launch, place }) => {
  test.skip(process.platform === 'darwin', 'Playwright mocks the keychain.');
  await (await startWithClaude(launch)).app.close();
  claude.play({ text: 'Hello from the terminal.' });
  const env = { ...place.env, DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  const printed = await promisify(execFile)(`${process.cwd()}/resources/bin/lathe`, ['run', 'Hello?'], {
    cwd: place.root,
    env,
  });
  expect(printed).toEqual({ stdout: 'Hello from the terminal.\n', stderr: '' });
});

test('/init has the model draft an AGENTS.md, which the next turn follows', async ({ launch, model, place }) => {
  model.play(write('AGENTS.md', 'Run make check.\n'), 'Drafted.');
  const { page, send, answer } = await launch();
  await send('/init');
  await answer('Allow');
  await expect(page.getByText('Drafted.')).toBeVisible();
  expect(model.requests[0].messages[1].content).toContain('Draft `AGENTS.md`');
  expect(place.read('AGENTS.md')).toBe('Run make check.\n');
  await send('Test it.');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(model.requests.at(-1).messages[0].content).toContain('Run make check.');
});
