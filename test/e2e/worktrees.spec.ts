import type { Page } from '@playwright/test';
import { bash, edit, type Step, view } from '#test/support/scripted-model.ts';
import { expect, killApp, test } from '#test/support/window.ts';

const ORIGINAL = { tax: 10, fee: 1, limit: 5, days: 7 };
const filler = (name: string) =>
  Array.from({ length: 6 }, (_, n) => `// ${name}, note ${n}, stays as it is\n`).join('');
const prices = (changes = {}) =>
  Object.entries({ ...ORIGINAL, ...changes })
    .map(([name, value]) => `exports.${name} = ${value};\n${filler(name)}`)
    .join('');

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const openChat = (page: Page, title: string) => page.locator('.chat-link', { hasText: title }).click();

async function chooseWorktree(page: Page) {
  await button(page, 'Works in: This folder').click();
  await page.getByRole('menuitemradio', { name: /^Worktree/ }).click();
}

test('two chats change one file beside the user, are applied one after the other, and undone after a restart', async ({
  place,
  model,
  launch,
}) => {
  test.slow();
  place.write('prices.js', prices());
  place.write('test.js', "console.log(require('show')(require('./prices.js')));\n");
  place.write('.gitignore', 'node_modules\n');
  place.write('node_modules/show/index.js', 'module.exports = JSON.stringify;\n');
  place.commitAll();
  place.sh('echo staged > notes && git add notes');
  const gitState = () =>
    place.sh('git ls-files --stage; git log --format=%H; git branch --show-current; git stash list');
  const before = gitState();

  // Each test run waits until the other has begun.
  const runTests = (mine: string, other: string) =>
    bash(`touch ~/${mine}; until test -e ~/${other}; do sleep 0.1; done; node test.js`, { auto_background_after: 600 });
  const scripts: Record<string, Step[]> = {
    'Raise the tax': [
      view('prices.js'),
      [edit('prices.js', 'tax = 10', 'tax = 20'), edit('prices.js', 'fee = 1', 'fee = 2')],
      runTests('one', 'two'),
    ],
    'Cut the tax': [
      view('prices.js'),
      [edit('prices.js', 'tax = 10', 'tax = 5'), edit('prices.js', 'limit = 5', 'limit = 9')],
      runTests('two', 'one'),
      bash('git commit -qam "Cut the tax" && echo committed'),
    ],
  };
  const titleIn = (body: object) => Object.keys(scripts).find((title) => JSON.stringify(body).includes(title))!;
  const step: Step = (_, body) =>
    (scripts[titleIn(body)].shift() ??
      `Saw ${/\{"tax.*?\}/.exec(body.messages.map((each: { content: string }) => each.content).join())?.[0]}`) as string;
  model.play(...Array<Step>(9).fill(step));
  model.aside = (_, body) => titleIn(body);
  const config = { permissions: { allowed_tools: ['bash', 'edit'] } };
  const { app, page, send, answer } = await launch({ config });

  await chooseWorktree(page);
  await send('Raise the tax');
  await expect(button(page, 'Worktree: lathe/raise-the-tax')).toBeVisible();
  place.write('prices.js', prices({ days: 30 }));
  await page.keyboard.press('ControlOrMeta+N');
  await expect(button(page, 'Works in: Worktree')).toBeVisible();
  await send('Cut the tax');
  await expect(page.getByText('Saw {"tax":5,"fee":1,"limit":9,"days":30}')).toBeVisible({ timeout: 90_000 });
  await openChat(page, 'Raise the tax');
  await expect(page.getByText('Saw {"tax":20,"fee":2,"limit":5,"days":7}')).toBeVisible();
  await expect(page.locator('.status-bar')).toContainText('lathe/raise-the-tax');
  expect(place.read('prices.js')).toBe(prices({ days: 30 }));

  await button(page, 'Apply').click();
  await expect(button(page, 'Drop')).toHaveCount(2);
  await button(page, 'Drop').last().click();
  await expect(page.locator('#approval')).toContainText('revised');
  await answer('Allow');
  await expect(page.getByText('Applied 1 file to your folder.')).toBeVisible();
  expect(place.read('prices.js')).toBe(prices({ tax: 20, days: 30 }));

  await openChat(page, 'Cut the tax');
  await expect(button(page, 'Worktree: lathe/cut-the-tax')).toBeVisible();
  await button(page, 'Apply').click();
  const conflicts = page.getByRole('dialog', { name: '1 file conflicts with your folder' });
  await expect(conflicts).toContainText(/tax\s=\s20[^]*tax\s=\s5|tax\s=\s5[^]*tax\s=\s20/);
  expect(place.read('prices.js')).toBe(prices({ tax: 20, days: 30 }));
  await conflicts.getByRole('radio', { name: 'Take the chat’s' }).check();
  await conflicts.getByRole('button', { name: 'Review', exact: true }).click();
  await answer('Allow');
  await expect(page.getByText('Applied 1 file to your folder.')).toBeVisible();
  expect([place.read('prices.js'), gitState()]).toEqual([prices({ tax: 5, limit: 9, days: 30 }), before]);
  expect(place.sh('git show lathe/cut-the-tax:prices.js')).toBe(prices({ tax: 5, limit: 9, days: 30 }));
  expect(place.sh('git log --format=%s lathe/cut-the-tax')).toBe('Cut the tax\nfirst\n');

  await killApp(app.process());
  const again = (await launch({ config })).page;
  for (const [title, left] of [
    ['Cut the tax', { tax: 20, days: 30 }],
    ['Raise the tax', { days: 30 }],
  ] as const) {
    await openChat(again, title);
    await expect(again.getByRole('heading', { name: title })).toBeVisible();
    await again.keyboard.press('ControlOrMeta+2');
    await button(again, /^History/).click();
    await again.getByRole('button', { name: /^Undo/ }).click();
    await expect.poll(() => place.read('prices.js')).toBe(prices(left));
    await again.keyboard.press('Escape');
  }
  expect(gitState()).toBe(before);
});

async function startInWorktree({ place, model, launch }, lathe = {}) {
  place.write('a.txt', 'one\n');
  place.commitAll();
  model.aside = '';
  model.play(bash('echo two > b.txt'), 'Written.');
  const { page, send } = await launch({ config: { permissions: { allowed_tools: ['bash'] }, lathe } });
  await chooseWorktree(page);
  await send('Write b');
  return page;
}

test('a side that was chosen holds when another conflict arises meanwhile', async ({ place, model, launch }) => {
  place.sh('echo first | tee a b');
  place.commitAll();
  model.play(bash('echo chat | tee a b'));
  const { page, send, answer } = await launch({ config: { permissions: { allowed_tools: ['bash'] } } });
  await chooseWorktree(page);
  await send('Change both');
  await expect(page.getByText('All done.')).toBeVisible();
  const choose = async (path: string, name: string) =>
    page.getByRole('radiogroup', { name: path, exact: true }).getByRole('radio', { name }).check();
  const review = () => page.getByRole('dialog').getByRole('button', { name: 'Review', exact: true }).click();
  place.write('a', 'mine\n');
  await button(page, 'Apply').click();
  await choose('a', 'Take the chat’s');
  place.write('b', 'mine\n');
  await review();
  await choose('b', 'Keep mine');
  await review();
  await answer('Allow');
  await expect.poll(() => place.sh('cat a b')).toBe('chat\nmine\n');
});

test('a worktree is suggested while another chat works in the folder', async ({ place, model, launch }) => {
  place.write('a.txt', 'one\n');
  place.commitAll();
  model.aside = '';
  void model.hold();
  const { page, send } = await launch();
  await send('Think hard');
  await expect.poll(() => model.requests.length).toBe(1);
  await page.keyboard.press('ControlOrMeta+N');
  await expect(button(page, 'Use a worktree')).toBeVisible();
  await button(page, 'Works in: This folder').click();
  await expect(page.getByRole('menuitemradio', { name: 'main' })).toBeVisible();
  await page.keyboard.press('Escape');
  await button(page, 'Use a worktree').click();
  await send('Write b');
  await expect(button(page, 'Worktree: lathe/write-b')).toBeVisible();
});

test("a worktree is set up in sight, and the user's shell opens in it", async ({ place, model, launch }) => {
  const setup = 'echo Installing; until test -e ~/go; do sleep 0.1; done';
  const page = await startInWorktree({ place, model, launch }, { worktree: { setup } });
  await expect(page.getByRole('region', { name: 'Setting up the worktree' })).toContainText('Installing');
  place.write('../go', '');
  await expect(page.getByText('Written.')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+3');
  await expect(page.locator('.side-content .xterm textarea')).toBeFocused();
  await page.keyboard.type('git branch --show-current > ~/branch\n');
  await expect.poll(() => place.exists('../branch') && place.read('../branch')).toBe('lathe/write-b\n');
});

test('a worktree comes back with its unapplied work after its chat is deleted', async ({ place, model, launch }) => {
  const page = await startInWorktree({ place, model, launch });
  await expect(page.getByText('Written.')).toBeVisible();
  await page.locator('.chat-link', { hasText: 'Write b' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Delete…' }).click();
  await expect(page.getByRole('list', { name: 'Not applied' })).toHaveText('b.txt');
  await button(page, 'Delete').click();
  await expect(page.locator('.chat-link')).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('tab', { name: 'Worktrees' }).click();
  await expect(page.getByRole('region', { name: 'Removed' })).toContainText('its chat is deleted');
  await button(page, 'Bring back').click();
  await button(page, 'Worktree: lathe/write-b').click();
  await page.getByRole('menuitem', { name: 'Remove the worktree…' }).click();
  await expect(page.getByRole('list', { name: 'Not applied' })).toHaveText('b.txt');
});
