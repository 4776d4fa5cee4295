import { resolve } from 'node:path';
import { view } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';
import { electronPath } from '../../scripts/lib/electron.mjs';

test('problems are listed, opened, sent to be fixed, and follow the disk', async ({ place, model, launch }) => {
  place.write('tsconfig.json', '{"compilerOptions":{"strict":true}}');
  place.write('src/cart.ts', 'export const count = 1;\nexport const total: number = "<b>none</b>";\n');
  place.write('src/tax.ts', 'export const rate = missing;\n');
  place.write('tool.lua', '');

  model.play([view('src/cart.ts'), view('tool.lua')], 'I have read them.');
  const lathe = await launch({ config: { lsp: { lua: { command: 'no-such-server' } } } });
  const { page } = lathe;
  await lathe.send('Read the cart.');
  await expect(page.getByText('I have read them.')).toBeVisible();

  await page.getByRole('button', { name: 'LSP lua not installed' }).click();
  const servers = page.getByRole('dialog', { name: 'Language servers' });
  await expect(servers).toContainText('no-such-server is not installed.');
  await expect(servers).toContainText('TypeScript 7');
  await servers.getByRole('button', { name: 'Restart typescript' }).click();
  await servers.getByRole('button', { name: 'Show the log of typescript' }).click();
  await expect(page.getByRole('log', { name: 'Server log' })).toContainText(/Starting [^]*Starting /);
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: /^LSP/ }).click();
  await servers.getByRole('button', { name: 'Show problems' }).click();
  const wrongType = page.getByRole('button', { name: /Type 'string' is not assignable/ });
  await expect(wrongType).toContainText('2:14');
  await page.getByRole('button', { name: 'Check project' }).click();
  await expect(page.getByText('2 errors in 2 checked files')).toBeVisible();
  await expect(page.getByText(/The project check covered 2 of 3 files/)).toBeVisible();

  model.play('I will mend it.');
  await page.getByRole('button', { name: 'Ask to fix line 1' }).click();
  await expect(page.getByText('I will mend it.')).toBeVisible();
  expect(JSON.stringify(model.requests.at(-1).messages.at(-1))).toContain(
    "src/tax.ts:1:21 error: Cannot find name 'missing'.",
  );

  place.write('src/tax.ts', 'export const rate = 2;\n');
  await expect(page.getByText('1 error in 2 checked files')).toBeVisible();
  await wrongType.click();
  await expect(page.locator('.monaco-editor').getByText('<b>none</b>')).toBeVisible();
});

test('a server of the project starts once it is trusted, and a missing one can be installed', async ({
  place,
  model,
  launch,
}) => {
  const pyright = resolve(import.meta.dirname, '../../node_modules/.bin/pyright-langserver');
  const start = `ELECTRON_RUN_AS_NODE=1 PATH='${process.env.PATH}' exec '${electronPath()}' '${pyright}' --stdio`;
  place.write('.venv/bin/pyright-langserver', `#!/bin/sh\n: > ran\n${start}\n`, 0o755);
  place.write('cart.py', 'print(missing)\n');
  place.write('main.go', 'package main\n');
  model.play([view('cart.py'), view('main.go')], 'I have read them.');
  // Whatever the machine has installed stays out of sight.
  const env = { PATH: place.path('../bin') };
  const lathe = await launch({ config: { lsp: { gopls: { env }, pyright: { env } } } });
  const { app, page } = lathe;
  await lathe.send('Read the cart.');
  await expect(page.getByText('I have read them.')).toBeVisible();
  expect(place.exists('ran')).toBe(false);

  await page.getByRole('button', { name: 'LSP pyright waits for trust' }).click();
  await page.getByRole('button', { name: 'Copy the install command' }).click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toMatch(/^go install/);
  await page.getByRole('button', { name: 'Review trust' }).click();
  await page.getByRole('switch', { name: 'Trust this project’s programs' }).click();
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'LSP gopls not installed' }).click();
  await page.getByRole('button', { name: 'Show problems' }).click();
  await expect(page.getByRole('button', { name: /"missing" is not defined/ })).toBeVisible();
});
