import { call, write } from '../support/scripted-model.ts';
import { expect, killApp, type Lathe, test } from '../support/window.ts';

const PLAN = '## Coupons\n\n1. Add `coupon.txt`\n1. Test it\n\nPrices stay in cents.';
const config = { lathe: { default_mode: 'plan' } };

const cardOf = ({ page }: Lathe) => page.getByRole('region', { name: 'Start on this plan?' });
const sentTo = (model) =>
  model.requests
    .at(-1)
    .messages.map(({ content }) => content)
    .join('\n');

async function comment({ page }: Lathe, on: string, text: string) {
  await page.getByRole('button', { name: `Comment on “${on}”` }).click();
  await page.getByRole('textbox', { name: 'Comment' }).fill(text);
}

async function editPlan(lathe: Lathe, text: string) {
  await lathe.answer('Edit plan');
  await expect(lathe.page.getByRole('textbox', { name: 'Plan' })).toBeFocused();
  await lathe.page.getByRole('textbox', { name: 'Plan' }).fill(text);
}

test('approving an edited plan picks the mode and starts the work', async ({ place, model, launch }) => {
  model.play(PLAN, write('coupon.txt', 'SAVE'));
  const lathe = await launch({ config });
  await lathe.send('Add coupons.');
  await editPlan(lathe, '1. Only add the file');
  await lathe.page.getByRole('combobox', { name: 'Work in mode' }).selectOption('Accept edits mode');
  await lathe.answer('Approve');
  await expect(lathe.page.getByText('All done.')).toBeVisible();
  expect(place.read('coupon.txt')).toBe('SAVE');
  expect(sentTo(model)).toContain('```markdown\n1. Only add the file\n```');
  await expect(lathe.page.getByRole('button', { name: 'Mode: Accept edits' })).toBeVisible();
  await expect(cardOf(lathe)).toBeHidden();
});

test('a comment on a step goes back, and a new plan comes', async ({ model, launch }) => {
  model.play(PLAN, '1. A better plan');
  const lathe = await launch({ config });
  await lathe.send('Add coupons.');
  await comment(lathe, '2. Test it', 'With expired ones too.');
  await lathe.answer('Send back');
  await expect(lathe.page.getByRole('button', { name: 'Comment on “1. A better plan”' })).toBeVisible();
  expect(sentTo(model)).toContain('> 2. Test it\nWith expired ones too.');
  await expect(cardOf(lathe)).not.toContainText('1 comment');
});

test('a plan is commented on and approved by keyboard', async ({ model, launch }) => {
  model.play(PLAN);
  const lathe = await launch({ config });
  const { page } = lathe;
  const approve = page.getByRole('button', { name: 'Approve' });
  await lathe.send('Add coupons.');
  await expect(cardOf(lathe)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+a');
  await expect(approve).toBeFocused();
  for (const key of ['Shift+Tab', 'Shift+Tab', 'Shift+Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('textbox', { name: 'Comment' })).toBeFocused();
  await page.keyboard.type('Use euros.\n');
  await expect(approve).toBeFocused();
  await expect(approve).toBeEnabled();
  await page.keyboard.press('Enter');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(sentTo(model)).toContain('> Prices stay in cents.\nUse euros.');
});

test('a plan can start in a worktree', async ({ place, model, launch }) => {
  place.write('README.md', 'Shop\n');
  place.commitAll();
  model.play(PLAN, write('coupon.txt', 'SAVE'));
  const lathe = await launch({ config });
  await lathe.send('Add coupons.');
  await lathe.page.getByRole('checkbox', { name: 'In a worktree' }).check();
  await lathe.answer('Approve');
  await lathe.answer('Allow');
  await expect(lathe.page.getByText('All done.')).toBeVisible();
  await expect(lathe.page.locator('.chat-bar')).toContainText('lathe/');
  expect(place.exists('coupon.txt')).toBe(false);
});

test('the plan, its edits and its comments outlast a reload and a restart', async ({ model, launch }) => {
  model.play(PLAN);
  const first = await launch({ config });
  await first.send('Add coupons.');
  await comment(first, '2. Test it', 'Twice.');
  await editPlan(first, '1. Test it first');
  await first.page.reload();
  await expect(cardOf(first)).toContainText('With your edits and 1 comment');
  await killApp(first.app.process());

  const second = await launch({ config });
  await expect(second.page.getByRole('textbox', { name: 'Comment' })).toHaveValue('Twice.');
  await expect(cardOf(second)).toHaveAttribute('data-seen', 'true');
  await second.page.keyboard.press('ControlOrMeta+Enter');
  await expect(second.page.getByText('All done.')).toBeVisible();
  expect(sentTo(model)).toMatch(/1\. Test it first[^]*Twice\./);
});

test('comments that another message overtakes go to the composer', async ({ model, launch }) => {
  model.play(PLAN);
  const lathe = await launch({ config });
  await lathe.send('Add coupons.');
  await comment(lathe, '2. Test it', 'Twice.');
  await lathe.send('Why cents?');
  await expect(lathe.page.getByRole('textbox', { name: 'Message', exact: true })).toHaveValue(/Twice\./);
});

test('the to-do list stays in sight until all is done', async ({ model, launch }) => {
  const todos = (...states: string[]) =>
    call('todos', { todos: states.map((status, index) => ({ content: `Step ${index + 1}`, status })) });
  model.play(todos('completed', 'in_progress'), 'A line.\n\n'.repeat(80), todos('completed', 'completed'));
  const { page, send } = await launch();
  await send('Go.');
  const open = page.getByRole('region', { name: 'To-dos' });
  await open.getByRole('button', { name: '1 of 2 done Step 2' }).click();
  await expect(open.getByRole('listitem')).toHaveText(['Step 1', 'Step 2']);
  await expect(open.getByRole('button', { name: 'Hide the to-do list' })).toBeInViewport();
  await send('Go on.');
  await expect(open).toBeHidden();
});
