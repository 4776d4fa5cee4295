import { setUpDemo } from '../../scripts/demo/set-up.ts';
import { messageBox } from '../support/page.ts';
import { expect, test } from '../support/window.ts';

test('the demo says what it is, and mends its sample with the real tools', async ({ place, model, launch }) => {
  setUpDemo(place, model);
  const { page, answer } = await launch({ config: false });
  await expect(page.getByText('Scripted demo (not a real model)')).toBeVisible();
  await expect(messageBox(page)).toHaveValue('Totals are off by a cent. Fix it.');
  await page.keyboard.press('Enter');
  await expect(page.getByText('This is a scripted demo, not a real model.')).toBeVisible();
  await page.getByRole('region', { name: 'To-dos' }).getByRole('button', { expanded: false }).click();
  await expect(page.getByRole('list', { name: 'To-do list' }).getByRole('listitem')).toHaveCount(3);
  await expect(page.getByRole('tab', { name: 'Review' })).toHaveAttribute('aria-selected', 'true');
  await answer('Allow');
  await expect(page.locator('#approval')).toContainText('node --test');
  await answer('Allow');
  await expect(page.getByText('The tests pass.')).toBeVisible();
  expect(place.read('src/cart.js')).toContain('return Math.round(exact);');
  await page.getByRole('tab', { name: 'Problems' }).click();
  await page.getByRole('button', { name: 'changed 1 file' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Changes' })).toContainText('cart.js');
});
