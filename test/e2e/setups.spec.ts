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

test('Settings shows a crushrc, .mcp.json and env, and runs the crushrc once it is trusted', async ({
  launch,
  place,
}, info) => {
  place.write('.crushrc', 'option auto-summarize false\npermissions deny fetch\n');
  place.write('.mcp.json', '{ "mcpServers": {\n"docs": { "command": "npx", "args": ["docs"] },\n"bad": {} } }');
  const config = { env: { AWS_PROFILE: 'work', API_TOKEN: 'written-out' }, options: { disable_auto_summarize: false } };
  const { page } = await launch({ config });
  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await page.getByRole('tab', { name: 'Your setup' }).click();
  const section = (name: string) => page.getByRole('region', { name, exact: true });
  await expect(section('Servers in .mcp.json')).toContainText(
    '.mcp.json, line 3: "mcpServers.bad": expected a "command"',
  );
  await expect(section('Servers in .mcp.json')).toContainText('npx docsFrom .mcp.jsonWaits for trust');
  await expect(section('Variables')).toContainText('API_TOKEN(hidden)');

  await section('crushrc').getByRole('button', { name: 'Waits for trust' }).click();
  await page.screenshot({ path: info.outputPath('trust.png') });
  await page.getByRole('switch', { name: /Run this file/ }).click();
  await page.getByRole('tab', { name: 'Your setup' }).click();
  await expect(section('crushrc')).toContainText('It overrides options.disable_auto_summarize of');
  await page.screenshot({ path: info.outputPath('setup.png') });
});
