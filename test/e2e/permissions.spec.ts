import { bash } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

test('a rule or a grant lets a call run unasked until it is removed, and Settings explains each verdict', async ({
  launch,
  model,
  place,
}) => {
  const lathe = await launch();
  const { page } = lathe;
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const openSettings = async (tab: string) => {
    await button('Settings').click();
    await page.getByRole('tab', { name: tab }).click();
  };
  const closeSettings = () =>
    page.getByRole('dialog', { name: 'Settings' }).getByRole('button', { name: 'Close' }).click();
  let turns = 0;
  const turn = async (command: string, answer?: string) => {
    const ending = `Turn ${++turns} is over.`;
    model.play(bash(command), ending);
    await lathe.send('Go on.');
    if (answer) await lathe.answer(answer);
    await expect(page.getByRole('log').getByText(ending)).toBeVisible();
  };
  const tester = page.getByRole('region', { name: 'Try a call' });
  const tryCall = (text: string) => tester.getByRole('textbox').fill(text);
  await expect(button(/^Sandbox (on|off)$/)).toBeVisible();

  await test.step('add a rule, which the tester picks up', async () => {
    await openSettings('Permissions');
    await tryCall('ls && touch one');
    await expect(tester).toContainText('Asks first');
    await expect(tester.locator('mark')).toHaveText('touch one');
    await button('Add allow rule').click();
    await page.getByRole('combobox', { name: 'Applies to' }).selectOption('command');
    await page.getByRole('textbox', { name: 'Command', exact: true }).fill('touch *');
    await page.keyboard.press('Enter');
    await expect(tester).toContainText('Runs unasked');
    await closeSettings();
    await turn('touch one');
    expect(place.exists('one')).toBe(true);
  });

  await test.step('go from the log to the rule, and remove it', async () => {
    await openSettings('Activity');
    await page
      .getByRole('listitem')
      .filter({ hasText: 'Allowed by rule' })
      .getByRole('button', { name: 'Show rule' })
      .click();
    const { keyboard } = page;
    const focused = page.locator(':focus');
    await expect(focused).toHaveText(/^Run touch \*/);
    for (const key of ['Tab', 'Enter']) await keyboard.press(key);
    await page.getByRole('textbox', { name: 'Command', exact: true }).fill('touch -c *');
    await keyboard.press('Enter');
    await expect(focused).toHaveText(/^Run touch -c \*/);
    for (const key of ['Tab', 'Tab', 'Enter']) await keyboard.press(key);
    await expect(button(/^Remove/)).toBeHidden();
    await keyboard.press('Tab');
    await expect(button('Add allow rule')).toBeFocused();
    await closeSettings();
    await turn('touch two', 'Deny');
    expect(place.exists('two')).toBe(false);
  });

  await test.step('grant, reword and revoke', async () => {
    await turn('mkdir three', 'Allow all');
    await openSettings('Permissions');
    await button(/^Edit mkdir/).click();
    await page.keyboard.type('mkdir | sh');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('alert')).toContainText('one simple command');
    await page.getByRole('textbox', { name: 'What the grant covers' }).fill('mkdir -p *');
    await page.keyboard.press('Enter');
    await expect(button('Revoke mkdir -p *')).toBeVisible();
    await closeSettings();
    await turn('mkdir -p four');
    expect(place.exists('four')).toBe(true);

    await openSettings('Activity');
    await expect(page.getByRole('region', { name: 'Recent calls' }).locator('.badge')).toHaveText([
      'Allowed by rule',
      'You allowed',
      'You denied',
      'Allowed by rule',
    ]);
    await button('Show grant').click();
    await expect(page.locator('[data-target]')).toBeFocused();
    await button('Revoke mkdir -p *').click();
    await expect(page.getByText('That grant has been revoked.')).toBeVisible();
    await closeSettings();
    await turn('mkdir -p five', 'Deny');
    expect(place.exists('five')).toBe(false);
  });

  await test.step('ban a command', async () => {
    await openSettings('Permissions');
    await page.getByRole('textbox', { name: 'Command to ban or lift' }).fill('terraform destroy');
    await button('Ban').click();
    await expect(button('Remove terraform destroy')).toBeVisible();
    expect(JSON.parse(place.read(place.userConfig)).lathe.bans.add).toEqual(['terraform destroy']);
    await tryCall('env terraform destroy');
    await expect(tester).toContainText('Refused');
  });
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
