import { bash, edit, view, write } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const CART = [
  'export const tax = 0.2;',
  ...Array.from({ length: 12 }, (_, n) => `// line ${n}`),
  'export const fee = 1;',
  '',
].join('\r\n');

test('a turn is rewound and brought back, then reverted in part, commented on and sent again', async ({
  place,
  model,
  launch,
}) => {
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
  const lathe = await launch({ config: { permissions: { allowed_tools: ['edit', 'write', 'bash'] } } });
  const { page } = lathe;
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const dialog = page.getByRole('dialog');
  const transcript = page.getByRole('log');
  const edited = CART.replace('0.2', '0.25').replace('fee = 1', 'fee = 2');
  await lathe.send('Tidy up the shop.');
  await expect(transcript).toContainText('Tidied up.');
  place.write('notes.md', 'notes\nagent\nmine\n');

  await test.step('rewind keeps what the user changed', async () => {
    await button('Rewind').press('Enter');
    await expect(dialog.getByRole('listitem')).toHaveText([
      /notes.md.*Changed outside this chat.*Keep/,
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
  });

  await test.step("undo brings the turn's changes back", async () => {
    await button('Undo').click();
    await expect(transcript).toContainText('Tidied up.');
    expect([place.read('src/cart.ts'), place.exists('old.txt')]).toEqual([edited, false]);
  });

  await test.step('a file and a hunk are reverted', async () => {
    const files = page.getByRole('list', { name: 'Files', exact: true }).getByRole('listitem');
    await page
      .getByRole('button', { name: /^changed 1 file/ })
      .last()
      .click();
    await expect(files).toHaveText([/old.txt.*deleted/]);
    await button('Revert file').click();
    await dialog.getByRole('button', { name: 'Revert', exact: true }).click();
    await expect(files).toHaveCount(0);
    expect(place.read('old.txt')).toBe('old\n');

    await page.getByRole('combobox', { name: 'Changes of' }).selectOption('all');
    await files.getByText('cart.ts').click();
    const second = page.getByRole('group', { name: 'Hunk 2' });
    await second.getByRole('button', { name: 'Revert' }).click();
    await expect(files.last()).toContainText('+1−1');
    expect(place.read('src/cart.ts')).toBe(CART.replace('0.2', '0.25'));
  });

  await test.step('the model gets a comment, and hears of the reverts', async () => {
    await expect(page.getByRole('group', { name: 'Hunk 1' })).toBeVisible();
    await button('Comment on the selected lines').click();
    await page.getByRole('textbox', { name: /^Comment on line/ }).fill('Why this rate?');
    await button('Send comments').click();
    await expect(transcript).toContainText('All done.');
    expect(JSON.stringify(model.requests.at(-1))).toMatch(
      /reverted some of your changes to src\/cart.ts.*Why this rate/,
    );
  });

  await test.step('the first message is edited and sent again', async () => {
    model.play('Left it alone.');
    await button('Edit').first().press('Enter');
    await dialog.getByRole('checkbox', { name: 'Restore notes.md' }).check();
    await dialog.getByRole('textbox').fill('Change nothing.');
    await button('Rewind and send').click();
    await expect(transcript).toContainText('Left it alone.');
    expect(JSON.stringify(model.requests.at(-1))).not.toContain('Tidy up the shop.');
    expect(place.sh('git status --porcelain')).toBe('');
  });

  await test.step('Settings clears the snapshots', async () => {
    await button('Settings').click();
    await page.getByRole('tab', { name: 'Snapshots' }).click();
    await button('Clear…').click();
    await button('Clear snapshots').click();
    await expect(page.getByText('0 bytes of 2 GB')).toBeVisible();
  });
});
