import { bash, edit, view, write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const CART = [
  'export const tax = 0.2;',
  ...Array.from({ length: 12 }, (_, n) => `// line ${n}`),
  'export const fee = 1;',
  '',
].join('\r\n');

const EDITED = CART.replace('0.2', '0.25').replace('fee = 1', 'fee = 2');

/** Plays a turn that edits two files and deletes a third. The user then adds to one of them. */
async function tidyUp(place, model, launch) {
  place.write('src/cart.ts', CART);
  place.write('old.txt', 'old\n');
  place.write('notes.md', 'notes\n');
  place.commitAll();
  model.play(
    [view('src/cart.ts'), view('notes.md')],
    [
      edit('src/cart.ts', '0.2', '0.25'),
      edit('src/cart.ts', 'fee = 1', 'fee = 2'),
      write('notes.md', 'notes\nagent\n'),
    ],
    bash('rm old.txt'),
    'Tidied up.',
  );
  const { page, send } = await launch({ config: { permissions: { allowed_tools: ['edit', 'write', 'bash'] } } });
  const transcript = page.getByRole('log');
  await send('Tidy up the shop.');
  await expect(transcript).toContainText('Tidied up.');
  place.write('notes.md', 'notes\nagent\nmine\n');
  return {
    page,
    transcript,
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    dialog: page.getByRole('dialog'),
    files: page.getByRole('list', { name: 'Files', exact: true }).getByRole('listitem'),
  };
}

async function revertSecondHunk({ page, files }) {
  await page.keyboard.press('ControlOrMeta+2');
  await page.getByRole('combobox', { name: 'Changes of' }).selectOption('all');
  await files.getByText('cart.ts').click();
  await page.getByRole('group', { name: 'Hunk 2' }).getByRole('button', { name: 'Revert' }).click();
  await expect(files.last()).toContainText('+1−1');
}

test('a rewind keeps what the user changed, and Undo brings the turn back', async ({ place, model, launch }) => {
  const { page, transcript, button, dialog } = await tidyUp(place, model, launch);
  await button('Rewind').press('Enter');
  await expect(dialog.getByRole('listitem')).toHaveText([
    /notes.md.*Also changed outside this chat.*Keep/,
    /old.txt.*Bring back/,
    /cart.ts.*Restore/,
  ]);
  await dialog.getByRole('button', { name: 'Rewind', exact: true }).click();
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toHaveValue('Tidy up the shop.');
  await expect(page.getByText('Tidied up.')).toBeHidden();
  expect(['src/cart.ts', 'old.txt', 'notes.md'].map((file) => place.read(file))).toEqual([
    CART,
    'old\n',
    'notes\nagent\nmine\n',
  ]);

  await button('Undo').click();
  // The messages come back before the files do.
  await expect(page.getByText(/^Undone\./)).toBeVisible();
  await expect(transcript).toContainText('Tidied up.');
  expect([place.read('src/cart.ts'), place.exists('old.txt')]).toEqual([EDITED, false]);
});

test("a command's line leads to the file that it deleted, which can be reverted", async ({ place, model, launch }) => {
  const { page, button, dialog, files } = await tidyUp(place, model, launch);
  await page
    .getByRole('button', { name: /^changed 1 file/ })
    .last()
    .click();
  await expect(files).toHaveText([/old.txt.*deleted/]);
  await button('Revert file').click();
  await dialog.getByRole('button', { name: 'Revert', exact: true }).click();
  await expect(files).toHaveCount(0);
  expect(place.read('old.txt')).toBe('old\n');
});

test('the model hears of a reverted hunk along with a comment', async ({ place, model, launch }) => {
  const shop = await tidyUp(place, model, launch);
  const { page, transcript, button } = shop;
  await revertSecondHunk(shop);
  expect(place.read('src/cart.ts')).toBe(CART.replace('0.2', '0.25'));
  await expect(page.getByRole('group', { name: 'src/cart.ts' }).getByRole('group', { name: 'Hunk 1' })).toBeVisible();
  await button('Comment on the selected lines').click();
  await page.getByRole('textbox', { name: /^Comment on line/ }).fill('Why this rate?');
  await button('Send comments').click();
  await expect(transcript).toContainText('All done.');
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/reverted some of your changes to src\/cart.ts.*Why this rate/);
});

test('an edited message takes its turn back, also one that was reverted in part', async ({ place, model, launch }) => {
  const shop = await tidyUp(place, model, launch);
  const { transcript, button, dialog } = shop;
  await revertSecondHunk(shop);
  model.play('Left it alone.');
  await button('Edit').first().press('Enter');
  await dialog.getByRole('checkbox', { name: 'Restore notes.md' }).check();
  await dialog.getByRole('textbox').fill('Change nothing.');
  await button('Rewind and send').click();
  await expect(transcript).toContainText('Left it alone.');
  expect(JSON.stringify(model.requests.at(-1))).not.toContain('Tidy up the shop.');
  expect(place.sh('git status --porcelain')).toBe('');
});

test('Settings clears the snapshots', async ({ place, model, launch }) => {
  const { page, button } = await tidyUp(place, model, launch);
  await button('Settings').click();
  await page.getByRole('tab', { name: 'Snapshots' }).click();
  await button('Clear…').click();
  await button('Clear snapshots').click();
  await expect(page.getByText('0 bytes of 2 GB')).toBeVisible();
});

test('uncertain files and commits are left unless ticked, and each taking-back has its own Undo', async ({
  place,
  model,
  launch,
}) => {
  for (const name of ['src/cart.ts', 'src/price.ts', 'src/tax.ts', 'notes.md', 'old.txt']) place.write(name, 'old\n');
  place.write('format.sh', 'echo tidy | tee src/price.ts src/tax.ts; rm old.txt\n');
  place.commitAll();
  model.play(
    bash('echo new | tee src/cart.ts notes.md'),
    bash('sh format.sh'),
    bash('git commit -qam "Tidy up"'),
    'Tidied up.',
  );
  const lathe = await launch({ config: { permissions: { allowed_tools: ['bash'] } } });
  const { page } = lathe;
  const dialog = page.getByRole('dialog');
  const history = page.getByRole('list', { name: 'History' }).getByRole('listitem');
  const rewindFiles = async (choose: () => Promise<void>) => {
    await page.getByRole('button', { name: 'Rewind', exact: true }).press('Enter');
    await dialog.getByRole('radio', { name: 'Files only' }).check();
    await choose();
    await dialog.getByRole('button', { name: 'Rewind', exact: true }).click();
    await expect(dialog).toBeHidden();
  };
  await lathe.send('Tidy up the shop.');
  await expect(page.getByRole('log')).toContainText('Tidied up.');
  place.write('notes.md', 'mine\n');

  await rewindFiles(async () => {
    await expect(dialog.getByRole('list', { name: 'Uncertain files' }).getByRole('listitem')).toHaveText([
      /price.ts.*Keep/,
      /tax.ts.*Keep/,
      /old.txt.*Bring back/,
    ]);
    await dialog.getByRole('checkbox', { name: 'Bring back old.txt' }).uncheck();
  });
  expect(place.sh('git status --porcelain')).toBe(' M notes.md\n M src/cart.ts\n');

  await rewindFiles(async () => {
    await dialog.getByRole('checkbox', { name: 'All that changed during sh format.sh' }).check();
    await dialog.getByRole('checkbox', { name: 'Also take back 1 git commit' }).check();
  });
  expect(place.sh('git rev-list --count HEAD; git status --porcelain')).toBe('1\n M notes.md\n');

  await page.getByRole('button', { name: 'changed 3 files, 3 uncertain' }).click();
  await page.getByRole('combobox', { name: 'Changes of' }).selectOption('all');
  await expect(page.getByRole('list', { name: 'Files', exact: true })).toContainText('notes.md');
  await page.getByRole('button', { name: 'History' }).click();
  await history.last().getByRole('button', { name: 'Undo' }).click();
  await expect(history).toHaveText([/3 files.*Undo$/, /Undone$/]);
  expect([place.read('src/cart.ts'), place.read('src/tax.ts')]).toEqual(['new\n', 'old\n']);
});
