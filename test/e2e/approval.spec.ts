import { bash } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const commandIn = (page) => page.getByRole('region', { name: 'Command', exact: true });

test('a question that arrives while the user types takes no keystroke', async ({ place, model, launch }) => {
  let startAsking = () => {};
  const typing = new Promise<void>((resolve) => (startAsking = resolve));
  model.play(() => typing.then(() => bash('touch one')));
  const { page, send } = await launch();
  const message = page.getByRole('textbox', { name: 'Message', exact: true });

  await send('Go.');
  await expect(message).toHaveValue('');
  await page.keyboard.type('y 1 ');
  startAsking();
  await expect(page.getByRole('button', { name: 'Allow', exact: true })).toBeEnabled();
  await page.keyboard.type('a y\nmore 2');
  await expect(message).toBeFocused();
  await expect(message).toHaveValue('more 2');
  await expect(commandIn(page)).toHaveText('touch one');
  expect(place.exists('one')).toBe(false);
});

test('a double click answers only one question, and Tab reaches Deny in the next', async ({ place, model, launch }) => {
  model.play([bash('touch one'), bash('touch two')]);
  const { page, send } = await launch();
  const allow = page.getByRole('button', { name: 'Allow', exact: true });
  await send('Go.');
  await allow.click();
  await expect(commandIn(page)).toHaveText('touch two');
  await allow.click({ trial: true });
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await allow.focus();
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByText('All done.')).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeFocused();
  expect([place.exists('one'), place.exists('two')]).toEqual([true, false]);
});

test('the question marks the part that asks, and Allow all covers only that', async ({ place, model, launch }) => {
  model.play(bash('ls && mkdir out'), bash('mkdir out'), bash('touch other'));
  const { page, send, answer } = await launch();
  await send('Go.');
  await expect(page.locator('.approval mark')).toHaveText('mkdir out');
  await expect(page.getByText(/Allow all covers mkdir.*for this chat/)).toBeVisible();
  await answer('Allow all');
  await expect(commandIn(page)).toHaveText('touch other');
  expect(place.exists('out')).toBe(true);
});

test('neither an invisible character nor many lines can hide what asks', async ({ model, launch }) => {
  model.play(bash('touch "a\u202eb"'), bash(`${'echo a\n'.repeat(80)}rm -r out`));
  const { page, send, answer } = await launch();
  await send('Go.');
  await expect(commandIn(page)).toHaveText('touch "a\\u{202e}b"');
  await answer('Deny');
  await expect(page.locator('.approval mark', { hasText: 'rm -r out' })).toBeInViewport();
});

test('a long command can be scrolled, and leaves the buttons in view in the smallest window at 200%', async ({
  model,
  launch,
}) => {
  model.play(bash(`cat > notes <<EOF\n${'a line\n'.repeat(250)}EOF\necho ${'x'.repeat(8000)} the-end`));
  const { app, page, send } = await launch();
  await send('Go.');
  await app.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    const [width, height] = window.getMinimumSize();
    window.setSize(width, height);
    window.webContents.setZoomFactor(2);
  });
  await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThan(500);
  await expect(page.getByRole('region', { name: 'Command', exact: true })).toContainText('the-end');
  await expect(page.getByRole('region', { name: 'Command', exact: true })).toBeInViewport();
  for (const name of ['Allow', 'Deny']) {
    await expect(page.getByRole('button', { name, exact: true })).toBeInViewport({ ratio: 0.95 });
  }
});

test('a question offers the sandbox, after which tests run unasked and edits still ask', async ({
  place,
  model,
  launch,
}) => {
  place.write('check', '#!/bin/sh\ntouch "$1" "../$1"\n', 0o755);
  model.play(bash('./check a', { description: 'Run the checks' }), bash('./check b'), bash('echo c > c'));
  const { page, send, answer } = await launch();
  test.skip(
    !(await page.getByRole('button', { name: /^Sandbox (on|off)$/ }).innerText()).includes('Sandbox on'),
    'There is no sandbox here.',
  );
  await send('Go.');
  await answer('Use the sandbox');
  await expect(page.getByRole('region', { name: 'Command', exact: true })).toHaveText('echo c > c');
  await expect(page.locator('.approval-facts')).toHaveText('in the sandbox');
  expect(['a', 'b', 'c', '../a', '../b'].filter((file) => place.exists(file))).toEqual(['a', 'b']);
});
