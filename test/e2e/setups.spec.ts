import { expect, test } from '#test/support/window.ts';

test('a command is suggested and sent, and Settings lists the setup', async ({ launch, place, model }, info) => {
  place.write(
    '.claude/commands/review.md',
    '---\ndescription: Review a file\nargument-hint: [file]\n---\nLook for herons in $ARGUMENTS.',
  );
  place.write('crush.json', JSON.stringify({ hooks: { PostToolUse: [{ matcher: 'edit', command: 'gofmt -w .' }] } }));
  const { page } = await launch();
  const box = page.getByRole('textbox', { name: 'Message', exact: true });
  await box.pressSequentially('/rev');
  await expect(page.getByRole('option', { name: /review/ })).toContainText('[file] · Review a file');
  await page.screenshot({ path: info.outputPath('suggestion.png') });
  await box.press('Enter');
  await expect(box).toHaveValue('/review ');
  await box.pressSequentially('a.ts');
  await box.press('Enter');
  await expect(page.getByRole('log')).toContainText('All done.');
  expect(JSON.stringify(model.requests)).toContain('Look for herons in a.ts.');

  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await page.getByRole('tab', { name: 'Your setup' }).click();
  await expect(page.getByRole('region', { name: 'Hooks' })).toContainText('From crush.jsonWaits for trust');
  await expect(page.getByRole('region', { name: 'Commands' })).toContainText('From .claude/commands/review.md');
  await page.screenshot({ path: info.outputPath('settings.png') });
});
