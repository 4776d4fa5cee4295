import type { Page } from '@playwright/test';
import { runFromPalette } from '#test/support/page.ts';
import { bash, edit, view } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const source = (count: number, ...changed: number[]) =>
  Array.from(
    { length: count },
    (_, at) => `export const value${at} = ${changed.includes(at) ? `'changed ${at}'` : at};\n`,
  ).join('');

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const rows = (page: Page) => page.getByRole('list', { name: 'Files', exact: true }).getByRole('listitem');
// Finding one by its role would have Playwright name every control of 200 files, at each try.
const diffOf = (page: Page, name: string) => page.locator(`.file-section[aria-label="${name}"]`);
const hunkOf = (page: Page, name: string, number: number) =>
  diffOf(page, name).getByRole('group', { name: `Hunk ${number}`, exact: true });
const focusIn = (page: Page, name: string) => diffOf(page, name).locator(':focus');
async function showScope(page: Page, value: string) {
  await page.keyboard.press('ControlOrMeta+2');
  await page.getByRole('combobox', { name: 'Changes of' }).selectOption(value);
}

test('the four scopes show their own files, and follow the disk', async ({ place, model, launch }) => {
  place.write('a.ts', source(40));
  place.write('src/some/rather/deeply/nested/folder/of/the/shop/old-name.ts', source(30).replaceAll('value', 'price'));
  place.commitAll();
  place.sh('git switch -qc topic; echo 1 > committed.txt; git add -A; git commit -qm one');
  model.play(
    view('a.ts'),
    [
      edit('a.ts', 'value5 = 5;\n', 'value5 = 5;\n  added();\n'),
      edit('a.ts', 'export const value30', '    export const value30'),
    ],
    'Edited.',
  );
  model.play(
    bash(
      'cd src/some/rather/deeply/nested/folder/of/the/shop && sed "s/= 7/= 70/" old-name.ts > new-name.ts && rm old-name.ts',
    ),
    'Moved.',
  );
  const { page, send } = await launch({ config: { permissions: { allowed_tools: ['edit', 'bash'] } } });
  await send('Edit.');
  await expect(page.getByText('Edited.', { exact: true })).toBeVisible();
  await showScope(page, 'turn');
  await expect(rows(page)).toHaveText([/a.ts/]);
  await expect(diffOf(page, 'a.ts').locator('.changed-whitespace')).toHaveCount(1);
  await send('Move.');
  await expect(rows(page)).toHaveText([/old-name.ts.*new-name.ts\+1−1/]);
  await showScope(page, 'all');
  await expect(rows(page)).toHaveText([/a.ts/, /new-name.ts/]);
  await expect(page.locator('.editor.modified').last()).toContainText('70');
  await showScope(page, 'branch');
  await expect(rows(page)).toHaveText([/a.ts/, /committed.txt/, /old-name.ts.*new-name.ts\+1−1/]);
  await showScope(page, 'uncommitted');
  await expect(rows(page)).toHaveCount(2);
  place.write('new/folder/mine.txt', 'first\n');
  await expect(diffOf(page, 'new/folder/mine.txt')).toContainText('first');
  place.write('new/folder/mine.txt', 'second\n');
  await expect(diffOf(page, 'new/folder/mine.txt')).toContainText('second');
  place.sh('git add -A; git commit -qm two');
  await expect(page.getByText('Everything is committed.')).toBeVisible();
});

test('of 200 files only those in sight are drawn, and the next hunk passes over viewed ones', async ({
  place,
  launch,
}) => {
  test.slow();
  const names = Array.from({ length: 200 }, (_, at) => `file-${String(at).padStart(3, '0')}.ts`);
  for (const name of names) place.write(name, source(40));
  place.commitAll();
  for (const name of names) place.write(name, source(40, 5, 30));
  const { page } = await launch();
  await showScope(page, 'uncommitted');
  await expect(hunkOf(page, names[0], 2)).toBeVisible();
  await diffOf(page, names[1]).getByRole('checkbox', { name: 'Viewed' }).check();
  await diffOf(page, names[0]).locator('.editor.modified').getByText("'changed 30'").click();
  await page.keyboard.press('F7');
  await expect(focusIn(page, names[2])).toHaveCount(1);
  await expect(hunkOf(page, names[2], 1)).toBeInViewport();
  await page.keyboard.press('Shift+F7');
  await expect(focusIn(page, names[0])).toHaveCount(1);
  await rows(page).getByText(names[150]).click();
  await expect(hunkOf(page, names[150], 1)).toBeInViewport();
  await expect.poll(() => page.locator('.monaco-diff-editor').count()).toBeLessThan(12);

  await page.reload();
  await showScope(page, 'uncommitted');
  await expect(diffOf(page, names[1]).getByRole('checkbox', { name: 'Viewed' })).toBeChecked();
  place.write(names[1], source(40, 6));
  await expect(diffOf(page, names[1]).getByRole('checkbox', { name: 'Viewed' })).not.toBeChecked();
});

test('a shortcut that is pressed while the project loads is not lost', async ({ launch }) => {
  const { page } = await launch();
  await page.addInitScript((isMac) => {
    const key = { key: '2', code: 'Digit2', ctrlKey: !isMac, metaKey: isMac };
    addEventListener('DOMContentLoaded', () => dispatchEvent(new KeyboardEvent('keydown', key)));
  }, process.platform === 'darwin');
  await page.reload();
  await expect(page.getByRole('combobox', { name: 'Changes of' })).toBeVisible();
});

test('reverting a hunk far down a long file keeps the place and the focus', async ({ place, launch }) => {
  const changed = Array.from({ length: 30 }, (_, at) => at * 20 + 5);
  place.write('long.ts', source(600));
  place.commitAll();
  place.write('long.ts', source(600, ...changed));
  const { page, send } = await launch();
  await send('Hello.');
  await expect(page.getByText('All done.')).toBeVisible();
  await showScope(page, 'uncommitted');
  await expect(hunkOf(page, 'long.ts', 1)).toBeVisible();
  for (let count = 0; count < 20; count++) await button(page, 'Next hunk').click();
  await expect(hunkOf(page, 'long.ts', 20)).toBeInViewport();
  const line = page.locator('.editor.modified').getByText('value384', { exact: true });
  const before = await line.boundingBox();
  await hunkOf(page, 'long.ts', 20).getByRole('button', { name: 'Revert' }).click();
  await expect(hunkOf(page, 'long.ts', 20)).toContainText('20 of 29');
  expect(place.read('long.ts')).toBe(source(600, ...changed.toSpliced(19, 1)));
  await expect.poll(() => line.boundingBox()).toEqual(before);
  await page.keyboard.press('F7');
  await page.keyboard.press('F8');
  await expect.poll(() => place.read('long.ts')).toBe(source(600, ...changed.toSpliced(19, 2)));
});

test("a commit takes the chat's files, less a hunk, with a drafted message and the hook's output", async ({
  place,
  model,
  launch,
}) => {
  place.write('a.ts', source(40));
  place.commitAll();
  place.sh('echo mine > staged.txt; git add staged.txt');
  place.write(
    '.git/hooks/pre-commit',
    '#!/bin/sh\ntest -e ../ok && echo "lint: fine" && exit\necho "lint: 1 problem"; exit 1\n',
    0o755,
  );
  model.play(view('a.ts'), [edit('a.ts', '= 5;', "= 'changed 5';"), edit('a.ts', '= 30;', "= 'changed 30';")]);
  const { page, send } = await launch({ config: { permissions: { allowed_tools: ['edit'] } } });
  await send('Change it.');
  await expect(page.getByText('All done.')).toBeVisible();
  await showScope(page, 'all');
  await button(page, 'Commit…').click();
  await expect(page.getByRole('checkbox', { name: 'Commit staged.txt' })).not.toBeChecked();
  await hunkOf(page, 'a.ts', 1).getByRole('checkbox', { name: 'In the commit' }).uncheck();
  model.aside = 'fix: name the thirtieth';
  await button(page, 'Draft a message').click();
  await expect(page.getByRole('textbox', { name: 'Commit message' })).toHaveValue('fix: name the thirtieth');
  await button(page, 'Commit 1 file').click();
  await expect(page.getByRole('region', { name: 'Commit', exact: true })).toContainText(
    /lint: 1 problem.*nothing was committed/s,
  );
  place.write('../ok', '');
  await page.getByRole('textbox', { name: 'Commit message' }).press('ControlOrMeta+Enter');
  await expect(page.getByRole('region', { name: 'Commit', exact: true })).toContainText(/lint: fine.*Committed/s);
  expect(place.sh('git log -1 --format=%s; git status --porcelain')).toBe(
    'fix: name the thirtieth\n M a.ts\nA  staged.txt\n',
  );
  expect(place.sh('git show HEAD:a.ts')).toBe(source(40, 30));
});

test("the question about the model's commit names what the user had staged", async ({ place, model, launch }) => {
  place.commitAll();
  place.sh('echo mine > staged.txt; git add staged.txt; echo 1 > docs.md; echo 2 > other.md');
  model.play(bash('git add docs.md && git commit -m docs'));
  const { page, send } = await launch();
  await send('Commit.');
  await expect(page.getByRole('list', { name: 'In the commit' }).getByRole('listitem')).toHaveText([
    /docs.md/,
    /staged.txt/,
  ]);
});

test('the status bar makes and switches branches, and counts ahead and behind', async ({ place, launch }) => {
  place.commitAll();
  place.sh(
    'git clone -q --bare . ../remote.git; git remote add origin ../remote.git; git fetch -q; git branch -qu origin/main',
  );
  const { page } = await launch();
  const branch = page.getByRole('button', { name: /^Git branch/ });
  await expect(branch).toHaveAccessibleName(/main, 0 ahead/);
  place.sh('git commit -q --allow-empty -m "Round the total"');
  await expect(branch).toHaveAccessibleName(/1 ahead of origin\/main and 0 behind/);
  place.sh('git push -q; git reset -q HEAD^');
  await expect(branch).toHaveAccessibleName(/0 ahead of origin\/main and 1 behind/);
  await branch.click();
  await page.getByRole('textbox', { name: 'Branch' }).fill('ma');
  await expect(page.getByRole('option')).toHaveCount(2);
  await page.getByRole('textbox', { name: 'Branch' }).fill('my topic');
  await page.keyboard.press('Enter');
  await expect(branch).toHaveText('my-topic');
  await branch.click();
  await page.getByRole('option', { name: /^main/ }).click();
  await expect(branch).toContainText('main');
  expect(place.sh('git branch --show-current')).toBe('main\n');
});

test('the palette leads to a commit, which needs no mouse', async ({ place, launch }) => {
  place.commitAll();
  place.write('a.txt', 'a\n');
  const { page } = await launch();
  await runFromPalette(page, 'Commit');
  await expect(page.getByRole('textbox', { name: 'Commit message' })).toBeFocused();
  await page.keyboard.type('Add a');
  await expect(button(page, 'Commit 1 file')).toBeEnabled();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect.poll(() => place.sh('git log -1 --format=%s')).toBe('Add a\n');
});
