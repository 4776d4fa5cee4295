import { button, messageBox, startChat } from '../support/page.ts';
import { bash, sendDelta } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const lastSent = (model) => JSON.stringify(model.requests.at(-1)?.messages.filter(({ role }) => role === 'user') ?? []);

test('the Enter that confirms an IME candidate does not send', async ({ model, launch }) => {
  const { page } = await launch();
  const box = messageBox(page);
  await expect(box).toBeFocused();
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await input.send('Input.insertText', { text: '日本' });
  await expect(box).toHaveValue('日本');
  model.play('First reply.');
  await box.press('Enter');
  await expect(page.getByRole('log')).toContainText('First reply.');
  expect(model.requests).toHaveLength(1);
  expect(lastSent(model)).toContain('日本');
});

test('@ finds files and folders by a few letters', async ({ place, model, launch }) => {
  place.write('src/price list.ts', 'export const tea = 355;\n');
  place.write('src/cart.ts', '');
  const { page } = await launch();
  const box = messageBox(page);
  await box.pressSequentially('See @sr');
  await expect(page.getByRole('option').first()).toHaveText('src/');
  await box.pressSequentially('prli');
  await expect(page.getByRole('option')).toHaveCount(1);
  await box.press('Enter');
  await expect(box).toHaveValue('See @"src/price list.ts" ');
  await box.press('Enter');
  await expect.poll(() => lastSent(model)).toContain('tea = 355');
  await expect(button(page, 'Stop')).toBeHidden();
});

test('files are attached, or refused with the cause', async ({ model, launch }) => {
  const { page, send } = await launch({ config: model.config({ supports_attachments: true }) });
  const box = messageBox(page);
  await page.locator('input[type=file]').setInputFiles([
    { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('\uFEFFcafé notes', 'utf16le') },
    { name: 'huge.png', mimeType: 'image/png', buffer: Buffer.alloc(3_750_001) },
    { name: 'tool.bin', mimeType: 'application/octet-stream', buffer: Buffer.from([1, 0, 2]) },
  ]);
  await expect(page.getByText('An image can be 3.75 MB at most.')).toBeVisible();
  await expect(page.getByText('It is neither text nor')).toBeVisible();
  await box.evaluate((field, base64) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([Uint8Array.fromBase64(base64)], 'shot.png', { type: 'image/png' }));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['dropped words'], 'dropped.md'));
    field.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, PIXEL);
  await expect(page.getByRole('button', { name: 'Remove dropped.md' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Remove image 1' })).toBeVisible();
  await send('Look at these');
  await expect.poll(() => lastSent(model)).toContain(PIXEL);
  expect(lastSent(model)).toContain('café notes');
  await expect(page.getByText('was not attached')).toHaveCount(0);
  await expect(button(page, 'Stop')).toBeHidden();
});

test('a message typed during a turn waits, and can be changed', async ({ model, launch }) => {
  const { page, send } = await launch();
  const box = messageBox(page);
  const held = model.hold();
  model.play('Got the later one.');
  await send('Take your time');
  const response = await held;
  sendDelta(response, { content: 'Slowly' });
  await expect(page.getByRole('log')).toContainText('Slowly');
  await send('never mind');
  await page.getByRole('button', { name: 'Remove queued message' }).click();
  await send('use tabs');
  await page.getByRole('listitem').filter({ hasText: 'use tabs' }).getByRole('button', { name: 'Edit queued' }).click();
  await expect(box).toHaveValue('use tabs');
  await send('use spaces');
  await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('use spaces');
  sendDelta(response, {}, 'stop');
  await expect(page.getByRole('log')).toContainText('Got the later one.');
  expect(lastSent(model)).toContain('use spaces');
  expect(lastSent(model)).not.toMatch(/use tabs|never mind/);
});

test('a queued message is sent now: that ends the command, and spares the background jobs', async ({
  place,
  model,
  launch,
}) => {
  model.play(bash('sleep 601', { run_in_background: true }), bash('touch begun; sleep 600'), 'Changing course.');
  const { page, send } = await launch({ config: { allow: { bash: [place.root] } } });
  await send('Take your time');
  await expect.poll(() => place.exists('begun')).toBe(true);
  await send('use spaces');
  await button(page, 'Send now').click();
  await expect(page.getByRole('log')).toContainText('Changing course.');
  expect(lastSent(model)).toContain('use spaces');
  const states = () =>
    page.evaluate(async () => (await globalThis.lathe.invoke('shell.list')).value.map(({ state }) => state));
  await expect.poll(states).toEqual(['running', 'stopped']);
});

test('queued messages wait after Stop, until they are sent', async ({ model, launch }) => {
  const lathe = await launch();
  const { page, send } = lathe;
  await startChat(lathe, model, 'Slow');
  await send('use spaces');
  await send('and add a test');
  await button(page, 'Stop').click();
  await expect(page.getByRole('log')).toContainText('Stopped.');
  expect(model.requests).toHaveLength(1);
  await button(page, 'Send all now').click();
  await expect(page.getByRole('log')).toContainText('All done.');
  expect(lastSent(model)).toMatch(/use spaces.*and add a test/);
});

test('the arrows recall earlier prompts', async ({ launch }) => {
  const { page, send } = await launch();
  const box = messageBox(page);
  for (const [turn, text] of ['Take your time', 'use spaces'].entries()) {
    await send(text);
    await expect(page.getByText('All done.')).toHaveCount(turn + 1);
  }
  for (const [key, text] of [
    ['ArrowUp', 'use spaces'],
    ['ArrowUp', 'Take your time'],
    ['ArrowDown', 'use spaces'],
    ['ArrowDown', ''],
  ]) {
    await box.press(key);
    await expect(box).toHaveValue(text);
  }
});

test('Sandboxed auto says why it is unavailable', async ({ launch }) => {
  const { page } = await launch({ env: { LATHE_SANDBOX: 'off' } });
  await expect(page.getByRole('button', { name: 'Sandbox off' })).toBeVisible();
  await page.getByRole('button', { name: 'Mode: Ask' }).click();
  const auto = page.getByRole('menuitemradio', { name: 'Sandboxed auto' });
  await expect(auto).toContainText('LATHE_SANDBOX');
  await expect(auto).toBeDisabled();
  await page.getByRole('menuitemradio', { name: 'Plan' }).click();
  await expect(page.getByRole('button', { name: 'Mode: Plan' })).toBeVisible();
});

test('a / command runs and is not sent', async ({ model, launch }) => {
  model.play('Got the later one.');
  const { page, send } = await launch();
  const box = messageBox(page);
  await send('Hello');
  await expect(page.getByRole('log')).toContainText('Got the later one.');
  await expect(button(page, 'Stop')).toBeHidden();
  await box.press('Shift+Tab');
  await expect(button(page, 'Mode: Plan')).toBeVisible();
  await send('/compact');
  await expect(page.getByRole('log')).toContainText('Earlier messages were summarised');
  await expect(page.getByRole('log')).toContainText('Got the later one.');
  await box.pressSequentially('/ne');
  await box.press('Enter');
  await expect(page.getByRole('heading', { name: 'New chat' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Mode: Ask' })).toBeVisible();
  expect(lastSent(model)).not.toContain('/ne');
});

test('each chat keeps its draft over a restart', async ({ launch }) => {
  const first = await launch();
  await first.send('Hello');
  await expect(first.page.getByRole('log')).toContainText('All done.');
  await messageBox(first.page).fill('half a thought');
  await first.page.getByRole('button', { name: 'New chat', exact: true }).click();
  await expect(messageBox(first.page)).toHaveValue('');
  await messageBox(first.page).fill('another\nidea');
  await first.app.close();

  const { page } = await launch();
  await expect(messageBox(page)).toHaveValue('another\nidea');
  await page.getByRole('button', { name: 'Scripted chat', exact: true }).click();
  await expect(messageBox(page)).toHaveValue('half a thought');
  await expect(page.getByRole('log')).toContainText('All done.');
});
