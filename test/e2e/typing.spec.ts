// Nothing that the user has typed is lost, wherever they typed it.
import fs from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { bash, edit, view, write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';
import { root } from '../../scripts/lib/run.mjs';

const ALLOW_EDITS = { permissions: { allowed_tools: ['edit', 'write'] } };
const MIDDLE = Array.from({ length: 12 }, (_, n) => `line ${n}\n`).join('');

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const box = (page: Page, name: string | RegExp) => page.getByRole('textbox', { name, exact: true });
const hunkButton = (page: Page, hunk: number, name: string) =>
  page.getByRole('group', { name: `Hunk ${hunk}` }).getByRole('button', { name });

async function comment(page: Page, hunk: number, text: string) {
  await hunkButton(page, hunk, 'Comment').click();
  await expect(page.locator('.line-comment textarea:focus')).toHaveValue('');
  await page.keyboard.type(text);
}

async function typeInDiff(page: Page, after: string, text: string) {
  await expect(hunkButton(page, 1, 'Drop')).toBeVisible();
  await page.locator('.editor.modified').getByText(after, { exact: true }).click();
  await page.keyboard.press('End');
  await page.keyboard.type(text);
}

test('typing in a diff reaches the model on Send back, and when the file has changed', async ({
  place,
  model,
  launch,
}) => {
  place.write('a.txt', 'one\n');
  model.play(view('a.txt'), edit('a.txt', 'one', 'ONE'), edit('a.txt', 'one', 'UNO'));
  const { page, send, answer } = await launch();
  await send('Change it.');
  await typeInDiff(page, 'ONE', '\nfirst try');
  await comment(page, 1, 'Like so.');
  await button(page, 'Send back').click();
  await expect.poll(() => model.results[1]).toMatch(/Like so\.[^]*\n ONE\n\+first try\n/);

  await typeInDiff(page, 'UNO', '\nsecond try');
  await box(page, 'Note to the model').fill('Mind my line.');
  place.write('a.txt', 'saved meanwhile\n');
  await button(page, 'Keep what is on disk').click();
  await answer('Allow');
  await expect.poll(() => model.results[2]).toMatch(/\n\+second try\n[^]*Mind my line\./);
  expect(place.read('a.txt')).toBe('saved meanwhile\n');
});

test("a question's note outlasts a visit to another chat, and moves to the composer on Stop", async ({
  model,
  launch,
}) => {
  model.play(bash('touch a'));
  const { page, send } = await launch();
  await send('Touch it.');
  await box(page, 'Note to the model').fill('Call it b.');
  await page.keyboard.press('ControlOrMeta+N');
  await expect(box(page, 'Note to the model')).toBeHidden();
  await page.keyboard.press('ControlOrMeta+PageDown');
  await expect(box(page, 'Note to the model')).toHaveValue('Call it b.');
  await button(page, 'Stop').click();
  await expect(box(page, 'Message')).toHaveValue('Call it b.');
});

test('unsent comments, and what was typed in an open review, outlast quitting', async ({ place, model, launch }) => {
  model.play(write('a.txt', 'one\n'), 'Written.', write('b.txt', 'two\n'));
  const first = await launch();
  await first.send('Write a.');
  await first.answer('Allow');
  await expect(first.page.getByRole('tabpanel', { name: 'Changes' })).toBeVisible();
  await comment(first.page, 1, 'About a.');
  await first.send('Write b.');
  await typeInDiff(first.page, 'two', '\nmine');
  await comment(first.page, 1, 'About b.');
  await first.app.evaluate(({ dialog }) => {
    dialog.showMessageBox = async () => ({ response: 1, checkboxChecked: false });
  });
  await first.app.close();

  const { page } = await launch();
  await expect(box(page, 'Message')).toHaveValue(/b\.txt:1-2\n> two\n> mine\nAbout b\.[^]*\n\+mine\n/);
  await page.keyboard.press('ControlOrMeta+2');
  await expect(box(page, 'Comment on line 1')).toHaveValue('About a.');
  await button(page, 'Discard').click();
  await button(page, 'Bring back').click();
  await expect(box(page, 'Comment on line 1')).toHaveValue('About a.');
  expect(place.exists('b.txt')).toBe(false);
});

test('a comment being typed keeps the focus when its file changes again and a review arrives', async ({
  model,
  launch,
}) => {
  let goOn!: () => void;
  const typing = new Promise<void>((resolve) => (goOn = resolve));
  const later = () => typing.then(() => edit('free/a.txt', 'one', 'zero\none'));
  model.play(write('free/a.txt', 'one\n'), later, write('b.txt', 'b\n'));
  const { page, send } = await launch({ config: { allow: { write: ['free'], edit: ['free'] } } });
  await send('Write them.');
  await page.keyboard.press('ControlOrMeta+2');
  await comment(page, 1, 'Half a ');
  goOn();
  await expect(button(page, 'Deny')).toBeVisible();
  await page.keyboard.type('thought.\n');
  await expect(box(page, 'Comment on line 2')).toHaveValue('Half a thought.');
  await page.locator('#approval').getByRole('button', { name: 'b.txt' }).click();
  await expect(page.locator('.file-bar')).toContainText('b.txt');
});

test('comments name the lines of the file as it is now, and quote a deleted line', async ({ place, model, launch }) => {
  place.write('a.txt', `top\n${MIDDLE}doomed\n${MIDDLE.toUpperCase()}end\n`);
  model.play(view('a.txt'), write('a.txt', `new 1\nnew 2\ntop\n${MIDDLE}${MIDDLE.toUpperCase()}last\n`), 'Changed.');
  const { page, send } = await launch({ config: ALLOW_EDITS });
  await send('Change it.');
  await expect(page.getByText('Changed.', { exact: true })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+2');
  await comment(page, 2, 'Keep this.\n');
  await comment(page, 3, 'Why last?\n');
  await expect(box(page, 'Comment on line 28')).toBeVisible();
  await hunkButton(page, 1, 'Revert').click();
  await expect(box(page, 'Comment on line 26')).toHaveValue('Why last?');
  await expect(box(page, 'Comment on former line 14')).toHaveValue('Keep this.');
  place.write('a.txt', `mine\n${place.read('a.txt')}`);
  await button(page, 'Send comments').click();
  await expect(page.getByText('All done.')).toBeVisible();
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(
    /a\.txt:15 \(.*removed.*\)\\n> doomed\\nKeep this\.\\n\\na\.txt:27\\n> last\\nWhy last\?/,
  );
});

test('a double click removes one queued message', async ({ model, launch }) => {
  model.play(() => {});
  const { page, send } = await launch();
  await send('Start.');
  await expect(button(page, 'Stop')).toBeVisible();
  for (const text of ['first', 'second']) await send(text);
  const queued = page.getByRole('list', { name: 'Queued messages' }).getByRole('listitem');
  await expect(queued).toHaveCount(2);
  await button(page, 'Remove queued message').last().hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await expect(queued).toHaveCount(1);
  }
  await send('third');
  await expect(queued).toHaveText([/first/, /third/]);
});

test('a reworded prompt outlasts a stray click, a shortcut and Undo', async ({ model, launch }) => {
  model.play('Answered.');
  const { page, send } = await launch();
  await send('Ask.');
  await expect(page.getByText('Answered.')).toBeVisible();
  await button(page, 'Edit').press('Enter');
  await box(page, 'Edited message').fill('Ask better.');
  await page.mouse.click(5, 5);
  await page.keyboard.press('ControlOrMeta+N');
  await expect(box(page, 'Edited message')).toHaveValue('Ask better.');
  await button(page, 'Cancel').click();

  await button(page, 'Rewind').press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Rewind', exact: true }).click();
  await expect(box(page, 'Message')).toHaveValue('Ask.');
  await box(page, 'Message').fill('Ask again, and better.');
  await button(page, 'Undo').click();
  await expect(page.getByText('Answered.')).toBeVisible();
  await expect(box(page, 'Message')).toHaveValue('Ask again, and better.');
});

test('an edited message leaves out the file and the image of a removed mention', async ({ place, model, launch }) => {
  place.write('plan.txt', 'the private plan');
  place.write('kept.txt', 'the kept text');
  place.write('logo.png', fs.readFileSync(join(root, 'resources/icons/icon.png')));
  model.play('Seen.', 'Seen again.');
  const { page, send } = await launch();
  await send('Read @plan.txt, @kept.txt and @logo.png please');
  await expect(page.getByText('Seen.', { exact: true })).toBeVisible();
  await expect(page.getByRole('img', { name: 'Attachment 1' })).toBeVisible();
  await button(page, 'Edit').press('Enter');
  await box(page, 'Edited message').fill('Read @kept.txt please');
  await button(page, 'Rewind and send').click();
  await expect(page.getByText('Seen again.')).toBeVisible();
  expect(JSON.stringify(model.requests.at(-1)).match(/the private plan|the kept text/g)).toEqual(['the kept text']);
  await expect(page.getByRole('img', { name: 'Attachment 1' })).toHaveCount(0);
});
