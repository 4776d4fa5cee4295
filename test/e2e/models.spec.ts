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

test('from no model to a chat, then a second provider, a switch and a restart', async ({ launch, place }) => {
  const lathe = await launch({ config: false, env: { DEEPSEEK_API_KEY: 'noticed-but-never-used' } });
  const { app, page } = lathe;
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const key = page.getByRole('textbox', { name: 'API key' });
  async function enter(service: StrictService, typedKey: string) {
    await button(/^Other endpoint/).click();
    await page.getByRole('textbox', { name: 'Base URL' }).fill(service.url);
    await page.getByRole('combobox', { name: 'Protocol' }).selectOption(service.dialect.type);
    await key.fill(typedKey);
    await key.press('Enter');
  }

  await expect(button(/^DeepSeek/)).toContainText('Key found');
  await enter(claude, 'a-mistyped-key');
  await expect(page.getByRole('alert')).toContainText('did not accept the API key');
  await key.fill(` ${KEY} `);
  await button('Continue').click();
  await expect(page.getByRole('option')).toHaveText([/Claude Opus 5.6/]);
  await page.keyboard.press('Enter');
  await expect(button('Model: Claude Opus 5.6')).toBeVisible();
  claude.play({ text: 'Hello from Claude.' });
  await lathe.send('Hello?');
  await expect(page.getByText('Hello from Claude.')).toBeVisible();

  await button(/^Model:/).click();
  await button('Providers').click();
  await button('Add provider').click();
  await enter(gpt, KEY);
  await page.getByRole('option', { name: responses.model }).click();
  await button(`Test ${new URL(gpt.url).host}`).click();
  await expect(page.getByText(`${responses.model} answered.`)).toBeVisible();
  await button(/^Small model:/).click();
  await page.getByRole('option', { name: responses.model }).click();
  await expect(button(`Small model: ${responses.model}`)).toBeFocused();
  await page.keyboard.press('Escape');

  await button(/^Model:/).click();
  await page.getByRole('combobox', { name: 'Reasoning effort' }).selectOption('high');
  await expect(button('Model: Claude Opus 5.6 high')).toBeVisible();
  await page.getByRole('combobox', { name: 'Model', exact: true }).fill('gpt');
  await page.keyboard.press('Enter');
  await expect(button(`Model: ${responses.model} high`)).toBeVisible();
  gpt.play({ text: 'Hello from GPT.' });
  await lathe.send('And you?');
  await expect(page.getByText('Hello from GPT.')).toBeVisible();
  expect(gpt.requests.at(-1).reasoning.effort).toBe('high');

  const overview = await page.evaluate('window.lathe.invoke("models.providers")');
  expect(JSON.stringify(overview)).toContain('"store"');
  expect(JSON.stringify(overview)).not.toMatch(new RegExp(`${KEY}|noticed`));
  await app.close();
  expect(place.sh(`grep -rlF ${KEY} ~ || true`)).toBe('');

  // The command line has no display, and reads the saved key all the same. On macOS, Playwright mocks the keychain.
  if (process.platform !== 'darwin') {
    claude.play({ text: 'Hello from the terminal.' });
    const env = { ...place.env, DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
    const printed = await promisify(execFile)(`${process.cwd()}/resources/bin/lathe`, ['run', 'Hello?'], {
      cwd: place.root,
      env,
    });
    expect(printed).toEqual({ stdout: 'Hello from the terminal.\n', stderr: '' });
  }

  const again = await launch({ config: false });
  for (const service of [claude, gpt]) service.play({ text: 'The key still works.' });
  await again.send('Still there?');
  await expect(again.page.getByText('The key still works.')).toBeVisible();
  await again.page.getByRole('button', { name: /^Model:/ }).click();
  for (const name of ['Providers', `Remove ${new URL(gpt.url).host}`, 'Remove'])
    await again.page.getByRole('button', { name, exact: true }).click();
  await expect.poll(() => place.read(place.userConfig)).not.toContain(responses.model);
  expect([...claude.rejections, ...gpt.rejections]).toEqual([]);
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
