// How tool calls appear in the transcript.
import { bash, call, edit, sendDelta, view } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const config = { permissions: { allowed_tools: ['bash', 'edit'] } };
const lineOf = (page, name) => page.getByRole('log').getByRole('button', { name });
const until = (file) => `until [ -e ../${file} ]; do sleep 0.05; done`;

test('a command shows its terminal while it runs, and is one line once it has ended', async ({
  place,
  model,
  launch,
}) => {
  place.write('check', `#!/bin/sh\necho checking\n${until('go')}\nsleep 1\n`, 0o755);
  model.play(bash('./check', { description: 'Run the tests' }));
  const { page, send } = await launch({ config });
  await send('Test it.');
  await expect(page.locator('.command-terminal')).toContainText('checking');
  place.write('../go', '');
  await expect(page.locator('.call')).toHaveText(/^Run the tests\d+ s, passed$/);
});

test('an opened command shows its text once, and its output without what only the model is told', async ({
  place,
  model,
  launch,
}) => {
  place.write('check', '#!/bin/sh\necho 2 are wrong\nexit 3\n', 0o755);
  model.play(bash('./check', { description: 'Run the tests' }));
  const { page, send, answer } = await launch();
  await send('Test it.');
  await expect(page.locator('#approval')).toContainText('./check');
  await expect(page.getByRole('log')).not.toContainText('./check');
  await answer('Allow');
  await lineOf(page, /Failed Run the tests.*exit 3/).click();
  await expect(page.locator('.call pre')).toHaveText(['./check', '2 are wrong']);
  await expect(page.locator('.call-verdict')).toHaveText('You allowed this.');
});

test('finished output keeps its columns, and scrolls sideways', async ({ model, launch }) => {
  model.play(bash('printf "%0200d\\n" 1 2'));
  const { page, send } = await launch({ config });
  await send('Print a table.');
  await lineOf(page, 'Done Run a command').click();
  const output = page.locator('.call pre').last();
  const rowsOf = (pre) => Math.floor(pre.offsetHeight / Number.parseFloat(getComputedStyle(pre).lineHeight));
  expect(await output.evaluate(rowsOf)).toBe(2);
  expect(await output.evaluate((pre) => pre.parentElement!.scrollWidth > pre.parentElement!.clientWidth)).toBe(true);
});

test("a job's line follows the job to its end", async ({ place, model, launch }) => {
  model.play(bash(`${until('go')}; exit 2`, { description: 'Serve', run_in_background: true }));
  const { page, send } = await launch({ config });
  await send('Serve it.');
  await expect(page.locator('.call')).toHaveText('Servein the background');
  place.write('../go', '');
  await expect(lineOf(page, /Failed Serve.*exit 2/)).toBeVisible();
});

test('a progress bar that was drawn out of sight is not smeared when its line is opened', async ({
  place,
  model,
  launch,
}) => {
  const bar = 'for n in 1 2 3; do printf "\\rframe$n%110s|"; done; echo';
  model.play(bash(`${bar}; touch ../drawn; ${until('go')}`, { description: 'Build', run_in_background: true }));
  const { page, send } = await launch({ config });
  await send('Build it.');
  await expect.poll(() => place.exists('../drawn')).toBe(true);
  await lineOf(page, 'Build in the background').click();
  await expect(page.locator('.command-terminal')).toContainText('frame3');
  await expect(page.locator('.command-terminal')).not.toContainText('frame2');
});

test('after a restart, nothing says that a job still runs', async ({ place, model, launch }) => {
  model.play(bash(until('go'), { description: 'Serve', run_in_background: true }));
  const first = await launch({ config });
  await first.send('Serve it.');
  await expect(first.page.getByText('All done.')).toBeVisible();
  place.write('../go', '');
  await expect(lineOf(first.page, 'Done Serve')).toBeVisible();
  await first.app.close();

  const { page } = await launch({ config });
  await lineOf(page, 'Serve ran in the background').click();
  await expect(page.locator('.call-details')).toContainText('(no output');
  await expect(page.getByRole('log')).not.toContainText(/running|shell_id/i);
});

test('a run of reads folds into one line, which opens to each call and its reasoning', async ({
  place,
  model,
  launch,
}) => {
  for (const name of ['a', 'b']) place.write(`${name}.txt`, 'round\n');
  model.play([view('a.txt'), call('grep', { pattern: 'round' })], (response) => {
    sendDelta(response, { reasoning_content: 'Look further.' });
    return [view('b.txt'), view('gone.txt'), call('glob', { pattern: '*.txt' })];
  });
  const { page, send } = await launch();
  await send('Look around.');
  await expect(page.getByText('All done.')).toBeVisible();
  await expect(page.locator('.quiet-line')).toHaveText(['Read 2 files, searched twice1 failed']);
  await lineOf(page, 'Read 2 files').click();
  await expect(page.locator('.in-run')).toHaveText([/a.txt/, /round/, 'Reasoning', /b.txt/, /gone.txt/, /\*.txt/]);
});

test("a long path keeps its file's name in a call's line", async ({ place, model, launch }) => {
  const path = `${'a-folder-with-a-long-name/'.repeat(14)}cart.txt`;
  place.write(path, 'one\n');
  model.play(view(path), edit(path, 'one', 'two'));
  const { page, send } = await launch({ config });
  await send('Change it.');
  await expect(page.getByText('All done.')).toBeVisible();
  const names = page.getByRole('log').getByText('cart.txt', { exact: true });
  await expect(names).toHaveCount(2);
  for (const name of await names.all()) await expect(name).toBeInViewport({ ratio: 0.99 });
});
