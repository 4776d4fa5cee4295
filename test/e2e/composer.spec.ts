import { sendDelta } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const messageBox = (page) => page.getByRole('textbox', { name: 'Message', exact: true });
const lastSent = (model) => JSON.stringify(model.requests.at(-1)?.messages.filter(({ role }) => role === 'user') ?? []);

test('the composer', async ({ place, model, launch }) => {
  place.write('src/price list.ts', 'export const tea = 355;\n');
  place.write('src/cart.ts', '');
  const { page, send } = await launch({
    config: model.config({ supports_attachments: true }),
    env: { LATHE_SANDBOX: 'off' },
  });
  const box = messageBox(page);
  const stop = page.getByRole('button', { name: 'Stop', exact: true });
  const transcript = page.getByRole('log');
  await expect(box).toBeFocused();

  await test.step('the Enter that confirms an IME candidate does not send', async () => {
    const input = await page.context().newCDPSession(page);
    await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await input.send('Input.insertText', { text: '日本' });
    await expect(box).toHaveValue('日本');
    model.play('First reply.');
    await box.press('Enter');
    await expect(transcript).toContainText('First reply.');
    expect(model.requests).toHaveLength(1);
    expect(lastSent(model)).toContain('日本');
  });

  await test.step('@ finds files and folders by a few letters', async () => {
    await box.pressSequentially('See @sr');
    await expect(page.getByRole('option').first()).toHaveText('src/');
    await box.pressSequentially('prli');
    await expect(page.getByRole('option')).toHaveCount(1);
    await box.press('Enter');
    await expect(box).toHaveValue('See @"src/price list.ts" ');
    await box.press('Enter');
    await expect.poll(() => lastSent(model)).toContain('tea = 355');
    await expect(stop).toBeHidden();
  });

  await test.step('files are attached, or refused with the cause', async () => {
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
    await expect(stop).toBeHidden();
  });

  await test.step('a message typed during a turn waits, and can be changed', async () => {
    const held = model.hold();
    model.play('Got the later one.');
    await send('Take your time');
    const response = await held;
    sendDelta(response, { content: 'Slowly' });
    await expect(transcript).toContainText('Slowly');
    await send('never mind');
    await page.getByRole('button', { name: 'Remove queued message' }).click();
    await send('use tabs');
    await page
      .getByRole('listitem')
      .filter({ hasText: 'use tabs' })
      .getByRole('button', { name: 'Edit queued' })
      .click();
    await expect(box).toHaveValue('use tabs');
    await send('use spaces');
    await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('use spaces');
    sendDelta(response, {}, 'stop');
    await expect(transcript).toContainText('Got the later one.');
    expect(lastSent(model)).toContain('use spaces');
    expect(lastSent(model)).not.toMatch(/use tabs|never mind/);
  });

  await test.step('the arrows recall earlier prompts', async () => {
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

  await test.step('Sandboxed auto says why it is unavailable', async () => {
    await expect(page.getByRole('button', { name: 'Sandbox off' })).toBeVisible();
    await page.getByRole('button', { name: 'Mode: Ask' }).click();
    const auto = page.getByRole('menuitemradio', { name: 'Sandboxed auto' });
    await expect(auto).toContainText('LATHE_SANDBOX');
    await expect(auto).toBeDisabled();
    await page.getByRole('menuitemradio', { name: 'Plan' }).click();
    await expect(page.getByRole('button', { name: 'Mode: Plan' })).toBeVisible();
  });

  await test.step('a / command runs and is not sent', async () => {
    await send('/compact');
    await expect(transcript).toContainText('Earlier messages were summarised');
    await expect(transcript).toContainText('Got the later one.');
    await box.pressSequentially('/ne');
    await box.press('Enter');
    await expect(page.getByRole('heading', { name: 'New chat' })).toBeVisible();
    await expect(page.getByRole('button', { name: 'Mode: Ask' })).toBeVisible();
    expect(lastSent(model)).not.toContain('/ne');
  });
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
