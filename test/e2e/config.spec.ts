import type { Page } from '@playwright/test';
import { button } from '#test/support/page.ts';
import { call, write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

async function openSettings(page: Page, name: string) {
  await button(page, 'Settings').click();
  await page.getByRole('tab', { name, exact: true }).click();
}

const closeSettings = (page: Page) =>
  page
    .getByRole('dialog', { name: 'Settings' })
    .getByRole('button', { name: /^Close/ })
    .click();

const saveProjectFile = (place, marker: string) =>
  place.write(
    'crush.json',
    JSON.stringify({ allow: { write: ['.'] }, mcp: { x: { command: 'touch', args: [place.path(marker)] } } }),
  );

test('a rule added in Settings lets a call run unasked', async ({ launch, place, model }) => {
  place.write(place.userConfig, `// mine\n${JSON.stringify(model.config(), null, 2)}`);
  const { app, page, send } = await launch({ config: false });
  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [folder] });
  }, place.path('out'));

  await openSettings(page, 'Permissions');
  await button(page, 'Add allow rule').click();
  const form = page.getByRole('dialog', { name: 'Add an allow rule' });
  await form.getByRole('combobox', { name: 'Tool', exact: true }).selectOption('write');
  await form.getByRole('textbox').fill('out/*.txt');
  await expect(form).toContainText('Never matches');
  await form.getByText('Choose…').click();
  await expect(form.getByRole('textbox')).toHaveValue('~/shop/out');
  await form.getByRole('textbox').press('Enter');
  await expect(page.getByRole('region', { name: 'Allow rules' })).toContainText('~/.config/crush/crush.json');
  expect(place.read(place.userConfig)).toMatch(/^\/\/ mine\n.*"write": \[\s+"~\/shop\/out"/s);
  await closeSettings(page);

  model.play(write('out/a.txt', 'a'), 'First done.');
  await send('Write one.');
  await expect(page.getByRole('log')).toContainText('First done.');
  expect(place.read('out/a.txt')).toBe('a');
});

test('a rule removed in Settings no longer does', async ({ launch, place, model }) => {
  const { page, send, answer } = await launch({ config: { allow: { write: ['~/shop/out'] } } });
  await openSettings(page, 'Permissions');
  await button(page, 'Remove: write in ~/shop/out').click();
  await expect(page.getByRole('region', { name: 'Allow rules' })).toContainText('None yet');
  await closeSettings(page);

  model.play(write('out/b.txt', 'b'), 'Second done.');
  await send('Write another.');
  await answer('Deny');
  await expect(page.getByRole('log')).toContainText('Second done.');
  expect(place.exists('out/b.txt')).toBe(false);
});

test('a tool switched off in Settings is not run', async ({ launch, place, model }) => {
  place.write('a.txt', 'a');
  const { page, send } = await launch();
  await openSettings(page, 'Tools');
  await page.getByRole('switch', { name: 'ls', exact: true }).click();
  await expect(page.getByText('Switched off in')).toBeVisible();
  await closeSettings(page);

  model.play(call('ls'));
  await send('List the files.');
  await expect(page.getByRole('log')).toContainText('All done.');
  expect(model.results[0]).not.toContain('a.txt');
});

test('a project’s file waits for trust', async ({ launch, place, model }) => {
  saveProjectFile(place, 'started');
  const { page, send, answer } = await launch();
  await expect(page.getByText('2 settings that Lathe won’t use')).toBeVisible();
  model.play(write('a.txt', 'a'), 'First done.');
  await send('Write one.');
  await answer('Deny');
  await expect(page.getByRole('log')).toContainText('First done.');
  expect([place.exists('a.txt'), place.exists('started')]).toEqual([false, false]);

  await button(page, 'Review settings').click();
  await expect(page.getByText(`x: touch ${place.path('started')}`)).toBeVisible();
  await button(page, 'Trust all').click();
  await expect.poll(() => place.exists('started')).toBe(true);
  await closeSettings(page);
  await expect(button(page, 'Review settings')).toBeHidden();
});

test('what changes in a trusted file waits again, and trust can be revoked', async ({ launch, place, model }) => {
  saveProjectFile(place, 'started');
  const { page, send } = await launch();
  await button(page, 'Review settings').click();
  await button(page, 'Trust all').click();
  await expect.poll(() => place.exists('started')).toBe(true);
  await closeSettings(page);

  saveProjectFile(place, 'changed');
  await expect(page.getByText('1 setting that Lathe won’t use')).toBeVisible();
  model.play(write('a.txt', 'a'), 'Second done.');
  await send('Try again.');
  await expect(page.getByRole('log')).toContainText('Second done.');
  expect([place.exists('a.txt'), place.exists('changed')]).toEqual([true, false]);

  await button(page, 'Review settings').click();
  await button(page, 'Revoke all').click();
  await closeSettings(page);
  await expect(page.getByText('2 settings that Lathe won’t use')).toBeVisible();
});

test('a file that breaks is named, with the line', async ({ launch, place }) => {
  saveProjectFile(place, 'started');
  const { page } = await launch();
  await expect(button(page, 'Review settings')).toBeVisible();
  place.write('crush.json', '{\n  "allow": {}\n  "mcp": {}\n}');
  await expect(page.getByRole('alert').filter({ hasText: 'crush.json, line 3' })).toContainText('A comma is missing');
});

test("a tool that the team's file switches off is switched on only by saving there", async ({ launch, place }) => {
  place.write('crush.json', '{ "disabled_tools": ["ls"] }');
  const { page } = await launch();
  const tool = page.getByRole('switch', { name: 'ls', exact: true });
  await openSettings(page, 'Tools');
  await tool.click();
  await expect(page.getByText('which your team shares')).toBeVisible();
  expect(place.read('crush.json')).toContain('"ls"');
  await page.getByRole('combobox', { name: 'Save in' }).selectOption('This project');
  await tool.click();
  await expect(tool).toBeChecked();
  expect(place.read('crush.json')).not.toContain('"ls"');
});
