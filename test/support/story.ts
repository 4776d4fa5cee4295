// Lathe's main job, as one script for the checkout and for the packaged app.
import { expect } from '@playwright/test';
import type { Scratch } from './scratch.ts';
import { bash, call, edit, type ScriptedModel, view } from './scripted-model.ts';
import type { Lathe } from './window.ts';

const CART =
  'export function total(prices) {\r\n  return prices.reduce((sum, price) => sum + Math.round(price), 0);\r\n}\r\n';
const CHECK =
  "import { total } from './cart.mjs';\nconsole.log(total([0.5, 0.5]) === 1 ? 'totals ' + 'agree' : 'wrong');\n";

/** `start` opens the window on the scratch project. */
export async function playStory<App extends { close(): Promise<unknown> }>(
  place: Scratch,
  model: ScriptedModel,
  start: () => Promise<Lathe<App>>,
) {
  place.write('cart.mjs', CART);
  place.write('check.mjs', CHECK);
  place.commitAll();
  model.play(
    [call('grep', { pattern: 'round' }), bash('git status')],
    view('cart.mjs'),
    ['Each price is rounded by itself.', edit('cart.mjs', 'Math.round(price)', 'price')],
    bash('node check.mjs', { description: 'Run the tests' }),
    'The totals are **right** now.',
  );

  const { app, page, send, answer } = await start();
  await send('Totals are off. Fix it.');
  await expect(page.locator('.monaco-diff-editor .editor.modified')).toContainText('sum + price');
  expect(place.read('cart.mjs')).toBe(CART);
  await answer('Allow');

  await expect(page.getByRole('region', { name: 'Run the tests' })).toContainText('node check.mjs');
  expect(place.read('cart.mjs')).toBe(CART.replace('Math.round(price)', 'price'));
  await answer('Allow');
  await expect(page.getByText('The totals are right now.')).toBeVisible();
  await page.getByRole('button', { name: /Run the tests.*passed/ }).click();
  await expect(page.getByText('totals agree')).toBeVisible();
  expect(model.results[0]).toContain('cart.mjs');
  expect(place.sh('git status --porcelain')).toBe(' M cart.mjs\n');
  await app.close();

  const again = await start();
  await expect(again.page.getByText('Totals are off. Fix it.')).toBeVisible();
  await expect(again.page.getByText('The totals are right now.')).toBeVisible();
  return again;
}
