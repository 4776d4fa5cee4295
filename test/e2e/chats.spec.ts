import {
  button,
  chatAction,
  finishChat,
  listenInBackground,
  messageBox,
  runFromPalette,
  shortcut,
  sidebar,
  startChat,
} from '../support/page.ts';
import { bash, sendDelta, sendError } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const listed = (page) => sidebar(page).locator('.sidebar-day, .chat-link');

async function exportTo(app, filePath: string) {
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath });
  }, filePath);
}

test('a chat is listed under its day, and the status bar tells of it', async ({ place, model, launch }) => {
  place.commitAll();
  const lathe = await launch();
  await finishChat(lathe, model, 'Rounding');
  await expect(sidebar(lathe.page).getByRole('heading')).toHaveText('Today');
  await expect(lathe.page.getByRole('contentinfo')).toContainText(/main.*context 1%.*price unknown/);
});

test('a chat is found by its words in the search, and by its title in the palette', async ({ model, launch }) => {
  const lathe = await launch();
  const { page } = lathe;
  await finishChat(lathe, model, 'Rounding', 'The marmalade is rounded twice.');
  await finishChat(lathe, model, 'Coupons', 'Coupons stack.');
  await shortcut(page, 'Shift+f');
  await expect(page.getByRole('textbox', { name: 'Search chats' })).toBeFocused();
  await page.keyboard.type('MARMALADE');
  await expect(sidebar(page).locator('mark')).toHaveText('marmalade');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('log')).toContainText('rounded twice');

  await runFromPalette(page, 'cupons');
  await expect(page.getByRole('log')).toContainText('Coupons stack.');
  await expect(messageBox(page)).toBeFocused();
});

test('a chat is renamed, but not by the Enter that confirms an IME candidate', async ({ model, launch }) => {
  const lathe = await launch();
  const { page } = lathe;
  await finishChat(lathe, model, 'Rounding');
  await chatAction(page, 'Rounding', 'Rename');
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused();
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'cen', selectionStart: 3, selectionEnd: 3 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await input.send('Input.insertText', { text: 'Cents' });
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Cents' })).toBeVisible();
});

test('a chat is exported, and the message that says so covers nothing', async ({ place, model, launch }) => {
  const lathe = await launch();
  const { page, app } = lathe;
  await finishChat(lathe, model, 'Rounding', 'The marmalade is rounded twice.');
  await exportTo(app, place.path('../chat.md'));
  await chatAction(page, 'Rounding', 'Export');
  await expect(page.getByText('Saved')).toBeVisible();
  const [toast, transcript] = await Promise.all(
    [page.locator('.toast'), page.getByRole('log')].map((part) => part.boundingBox()),
  );
  expect(toast.y).toBeGreaterThanOrEqual(transcript.y + transcript.height);
  expect(place.read('../chat.md')).toContain('marmalade');
});

test('a chat is deleted, also while it works out of sight', async ({ model, launch }) => {
  const lathe = await launch();
  const { page } = lathe;
  await finishChat(lathe, model, 'Rounding');
  await startChat(lathe, model, 'Slow');
  await finishChat(lathe, model, 'Coupons');
  for (const title of [/^Slow/, 'Coupons']) {
    await chatAction(page, title, 'Delete');
    await button(page, 'Delete').click();
  }
  await expect(sidebar(page).locator('.chat-link')).toHaveText(['Rounding']);
  await expect(page.locator('.toast')).toHaveCount(0);
});

test('chats run side by side, and one that waits is never out of sight', async ({ place, model, launch }) => {
  const lathe = await launch();
  const { page, send, answer } = lathe;
  const slow = await startChat(lathe, model, 'Slow');
  sendDelta(slow, { content: 'Slowly' });
  model.aside = 'Making';
  model.play(bash('touch made'));
  await shortcut(page, 'n');
  await send('Make it');
  await expect(sidebar(page).getByRole('img', { name: 'Waiting for you' })).toHaveCount(1);
  await expect(sidebar(page).getByRole('img', { name: 'Working' })).toHaveCount(1);

  sendDelta(slow, { content: ' but surely.' });
  await shortcut(page, 'PageDown');
  await expect(page.getByRole('log')).toContainText('Slowly but surely.');
  await expect(page.locator('#approval')).toHaveCount(0);
  await shortcut(page, 'b');
  await button(page, '“Making” waits').click();
  await answer('Allow');
  await expect(page.getByRole('log')).toContainText(/Make it[^]*All done/);
  expect(place.exists('made')).toBe(true);
});

test('a chat that finishes out of sight is unread until it is opened, also after a restart', async ({
  model,
  launch,
}) => {
  const first = await launch();
  const slow = await startChat(first, model, 'Slow');
  await finishChat(first, model, 'Watched');
  sendDelta(slow, { content: 'At last.' }, 'stop');
  await expect(button(first.page, 'Slow')).toHaveAccessibleDescription('Unread');
  await expect(button(first.page, 'Watched')).not.toHaveAccessibleDescription('Unread');
  await first.app.close();

  const { page } = await launch();
  await expect(button(page, 'Slow')).toHaveAccessibleDescription('Unread');
  await button(page, 'Slow').click();
  await expect(button(page, 'Slow')).not.toHaveAccessibleDescription('Unread');
});

test('a background window notifies of a turn that ends, and leads to its chat', async ({ model, launch }) => {
  const lathe = await launch();
  const { page, app } = lathe;
  const [finishing, failing] = [await startChat(lathe, model, 'Finishing'), await startChat(lathe, model, 'Failing')];
  const told = await listenInBackground(app);
  sendError(failing, 401, { message: 'Bad key' });
  await expect.poll(told).toEqual(['The turn failed.']);
  sendDelta(finishing, { content: 'At last.' }, 'stop');
  await expect.poll(told).toEqual(['The turn failed.', 'Lathe has finished.']);
  await app.evaluate(() => globalThis.notification.emit('click'));
  await expect(page.getByRole('log')).toContainText('At last.');
});

test('a pinned chat stays on top until it is unpinned', async ({ model, launch }) => {
  const lathe = await launch();
  const { page } = lathe;
  await finishChat(lathe, model, 'Rounding');
  await chatAction(page, 'Rounding', 'Pin');
  await finishChat(lathe, model, 'Coupons');
  await expect(listed(page)).toHaveText(['Pinned', 'Rounding', 'Today', 'Coupons']);
  await shortcut(page, 'PageUp');
  await expect(page.getByRole('heading', { name: 'Rounding' })).toBeVisible();
  await chatAction(page, 'Rounding', 'Unpin');
  await expect(listed(page)).toHaveText(['Today', 'Coupons', 'Rounding']);
});

test('an archived chat is put away, and comes back with Undo or with a message', async ({ model, launch }) => {
  const lathe = await launch();
  const { page, send } = lathe;
  await finishChat(lathe, model, 'Rounding');
  await runFromPalette(page, 'archive the chat');
  await expect(listed(page)).toHaveText(['Archived 1']);
  await button(page, 'Undo').click();
  await expect(listed(page)).toHaveText(['Today', 'Rounding']);

  await chatAction(page, 'Rounding', 'Archive');
  await button(page, 'Archived 1').click();
  await button(page, 'Rounding').click();
  await send('One more thing');
  await expect(listed(page)).toHaveText(['Today', 'Rounding']);
});

test('an offer to undo does not cover Settings, and is still there afterwards', async ({ model, launch }) => {
  const lathe = await launch();
  const { page } = lathe;
  await finishChat(lathe, model, 'Rounding');
  await chatAction(page, 'Rounding', 'Archive');
  await button(page, 'Settings').click();
  await expect(page.getByRole('tab', { name: 'Models' })).toBeVisible();
  await expect(page.locator('.toast')).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(button(page, 'Undo')).toBeVisible();
});

test('a message about another chat names it, and then stays with that chat', async ({ model, launch }) => {
  const lathe = await launch({ config: { permissions: { allowed_tools: ['bash'] } } });
  const { page } = lathe;
  const toast = page.locator('.toast');
  const reply = await startChat(lathe, model, 'Deploying');
  await finishChat(lathe, model, 'Coupons');
  const job = JSON.stringify({ command: 'read -p Sure?', description: 'Ask', run_in_background: true });
  sendDelta(reply, { tool_calls: [{ index: 0, id: 'job', function: { name: 'bash', arguments: job } }] }, 'tool_calls');
  await expect(toast).toContainText('“Deploying”: A background job is waiting for input.');
  await button(page, 'New chat').click();
  await expect(toast).toHaveCount(0);
  await button(page, 'Deploying').click();
  await expect(toast).toHaveText(/^A background job/);
  await button(page, 'Show').click();
  await expect(page.getByRole('textbox', { name: 'Job input' })).toBeFocused();
});
