import { bash } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

async function open(model, launch) {
  const { page, send, answer } = await launch();
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const tester = page.getByRole('region', { name: 'Try a call' });
  let turns = 0;
  await expect(button(/^Sandbox (on|off)$/)).toBeVisible();
  return {
    page,
    button,
    tester,
    tryCall: (text: string) => tester.getByRole('textbox').fill(text),
    openSettings: async (tab: string) => {
      await button('Settings').click();
      await page.getByRole('tab', { name: tab }).click();
    },
    closeSettings: () => page.getByRole('dialog', { name: 'Settings' }).getByRole('button', { name: 'Close' }).click(),
    allowCommand: async (pattern: string) => {
      await button('Add allow rule').click();
      await page.getByRole('combobox', { name: 'Applies to' }).selectOption('command');
      await page.getByRole('textbox', { name: 'Command', exact: true }).fill(pattern);
      await page.keyboard.press('Enter');
      await expect(button(/^Remove/)).toBeVisible();
    },
    turn: async (command: string, choice?: string) => {
      const ending = `Turn ${++turns} is over.`;
      model.play(bash(command), ending);
      await send('Go on.');
      if (choice) await answer(choice);
      await expect(page.getByRole('log').getByText(ending)).toBeVisible();
    },
  };
}

test('the tester marks what asks, and picks up a new rule', async ({ launch, model }) => {
  const { tester, tryCall, openSettings, allowCommand } = await open(model, launch);
  await openSettings('Permissions');
  await tryCall('ls && touch one');
  await expect(tester).toContainText('Asks first');
  await expect(tester.locator('mark')).toHaveText('touch one');
  await allowCommand('touch *');
  await expect(tester).toContainText('Runs unasked');
});

test('the log leads to the rule that allowed a call, where the keyboard edits and removes it', async ({
  launch,
  model,
  place,
}) => {
  const { page, button, openSettings, closeSettings, allowCommand, turn } = await open(model, launch);
  const { keyboard } = page;
  await openSettings('Permissions');
  await allowCommand('touch *');
  await closeSettings();
  await turn('touch one');

  await openSettings('Activity');
  await page
    .getByRole('listitem')
    .filter({ hasText: 'Allowed by rule' })
    .getByRole('button', { name: 'Show rule' })
    .click();
  await expect(page.locator(':focus')).toHaveText(/^Run touch \*/);
  for (const key of ['Tab', 'Enter']) await keyboard.press(key);
  await page.getByRole('textbox', { name: 'Command', exact: true }).fill('touch -c *');
  await keyboard.press('Enter');
  await expect(page.locator(':focus')).toHaveText(/^Run touch -c \*/);
  for (const key of ['Tab', 'Tab', 'Enter']) await keyboard.press(key);
  await expect(button(/^Remove/)).toBeHidden();
  await keyboard.press('Tab');
  await expect(button('Add allow rule')).toBeFocused();
  await closeSettings();
  await turn('touch two', 'Deny');
  expect([place.exists('one'), place.exists('two')]).toEqual([true, false]);
});

test('a grant can be reworded, though only to one simple command', async ({ launch, model, place }) => {
  const { page, button, openSettings, closeSettings, turn } = await open(model, launch);
  await turn('mkdir three', 'Allow all');
  await openSettings('Permissions');
  await button(/^Edit mkdir/).click();
  await page.keyboard.type('mkdir | sh\n');
  await expect(page.getByRole('alert')).toContainText('one simple command');
  await page.getByRole('textbox', { name: 'What the grant covers' }).fill('mkdir -p *');
  await page.keyboard.press('Enter');
  await expect(button('Revoke mkdir -p *')).toBeVisible();
  await closeSettings();
  await turn('mkdir -p four');
  expect(place.exists('four')).toBe(true);
});

test('the log says who decided each call, and leads to a grant, which can be revoked', async ({
  launch,
  model,
  place,
}) => {
  const { page, button, openSettings, closeSettings, turn } = await open(model, launch);
  await turn('touch two', 'Deny');
  await turn('mkdir three', 'Allow all');
  await turn('mkdir four');
  await openSettings('Activity');
  await expect(page.getByRole('region', { name: 'Recent calls' }).locator('.badge')).toHaveText([
    'Allowed by rule',
    'You allowed',
    'You denied',
  ]);
  await button('Show grant').click();
  await expect(page.locator('[data-target]')).toBeFocused();
  await button(/^Revoke mkdir/).click();
  await expect(page.getByText('That grant has been revoked.')).toBeVisible();
  await closeSettings();
  await turn('mkdir five', 'Deny');
  expect(place.exists('five')).toBe(false);
});

test('a ban is saved, and holds behind a wrapper', async ({ launch, model, place }) => {
  const { page, button, tester, tryCall, openSettings } = await open(model, launch);
  await openSettings('Permissions');
  await page.getByRole('textbox', { name: 'Command to ban or lift' }).fill('terraform destroy');
  await button('Ban').click();
  await expect(button('Remove terraform destroy')).toBeVisible();
  expect(JSON.parse(place.read(place.userConfig)).lathe.bans.add).toEqual(['terraform destroy']);
  await tryCall('env terraform destroy');
  await expect(tester).toContainText('Refused');
});

test('the default mode is chosen in Settings, and a new chat starts in it', async ({ launch, model, place }) => {
  model.play(bash('touch made'));
  const { page, send } = await launch();
  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await page.getByRole('tab', { name: 'Permissions' }).click();
  await page.getByRole('combobox', { name: 'Default mode' }).selectOption('Plan');
  await expect(page.getByRole('combobox', { name: 'Default mode' })).toHaveValue('plan');
  await page.getByRole('dialog', { name: 'Settings' }).getByRole('button', { name: 'Close' }).click();
  await expect(page.getByRole('button', { name: 'Mode: Plan' })).toBeVisible();
  await send('Go.');
  await expect(page.getByText('All done.')).toBeVisible();
  expect([place.exists('made'), model.results[0]]).toEqual([false, expect.stringContaining('Plan mode')]);
});
