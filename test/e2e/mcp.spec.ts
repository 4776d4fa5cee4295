import { filesystemServer, oddServer } from '#test/support/mcp-programs.ts';
import { startProtectedServer } from '#test/support/oauth-server.ts';
import { call } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

test('servers are added, tested, edited, signed in to and removed in Settings', async ({ launch, place }) => {
  const remote = await startProtectedServer();
  try {
    const { app, page } = await launch({
      config: { mcp: { broken: oddServer('crash') } },
    });
    await app.evaluate(({ shell }) => {
      shell.openExternal = (url) => fetch(url).then(() => {});
    });
    const button = (name: string) => page.getByRole('button', { name, exact: true });
    const server = (name: string) => page.getByRole('listitem', { name, exact: true });
    const saved = () => JSON.parse(place.read(place.userConfig)).mcp;
    async function choose(name: string, action: string) {
      await button(`Actions for ${name}`).click();
      await page.getByRole('menuitem', { name: action }).click();
    }

    await button('MCP 0 of 1').click();
    await expect(server('broken')).toContainText('It exited with code 2.');
    await expect(server('broken')).toContainText('API_KEY is missing');

    await button('Add server').click();
    await page.getByLabel('Name', { exact: true }).fill('odd');
    await page.getByLabel('Command', { exact: true }).fill('no-such-program');
    await button('Test').click();
    await expect(page.getByText('The program "no-such-program" was not found.')).toBeVisible();
    const { command, args, env } = oddServer();
    await page.getByLabel('Command', { exact: true }).fill(`"${command}" "${args[0]}"`);
    await button('Add variable').click();
    await page.getByLabel('Variable 1 name').fill('ELECTRON_RUN_AS_NODE');
    await page.getByLabel('Variable 1 value').fill('1');
    await button('Test').click();
    await expect(page.getByText('Connected: 14 of 15 tools.')).toBeVisible();
    await button('Save').click();
    await expect(server('odd')).toContainText('14 of 15 tools');
    expect(saved().odd).toEqual({ type: 'stdio', command, args, env });

    await server('odd').getByRole('button', { name: /^odd/ }).click();
    await expect(server('odd')).toContainText('#/missing');
    await page.getByRole('checkbox', { name: 'quit' }).click();
    await expect(server('odd')).toContainText('13 of 15 tools');
    await page.getByRole('switch', { name: 'Use odd' }).click();
    await expect(server('odd')).toContainText('Off');
    expect(saved().odd).toMatchObject({ disabled: true, disabled_tools: ['quit'] });

    await button('Paste JSON').click();
    await page.getByLabel('JSON', { exact: true }).fill('{ "mcpServers": ');
    await button('Add').click();
    await expect(page.getByText('This is not valid JSON')).toBeVisible();
    const work = { url: remote.url, headers: { 'X-Team': 'blue' } };
    await page.getByLabel('JSON', { exact: true }).fill(JSON.stringify({ mcpServers: { work } }));
    await button('Add').click();
    await button('Sign in').click();
    await expect(server('work')).toContainText('1 tool');

    await choose('work', 'Edit');
    await expect(page.getByLabel('Header 1 value')).toHaveAttribute('type', 'password');
    await page.getByLabel('Header 1 value').fill('green');
    await page.keyboard.press('Enter');
    await expect.poll(() => remote.site.requests.at(-1)?.headers['x-team']).toBe('green');
    await expect(server('work')).toContainText('1 tool');
    await choose('work', 'Sign out');
    await expect(server('work')).toContainText('Needs sign-in');

    await choose('broken', 'Remove');
    await button('Remove').click();
    await expect(server('broken')).toBeHidden();
    expect(Object.keys(saved())).toEqual(['odd', 'work']);
  } finally {
    await remote.close();
  }
});

test("a server that is the project's code waits for trust, and a launcher just starts", async ({ launch, place }) => {
  const { command, args, env } = oddServer();
  for (const file of ['serve', '../bin/npx']) place.write(file, `#!/bin/sh\nexec '${command}' '${args[0]}'\n`, 0o755);
  const mcp = { own: { command: './serve', env }, docs: { command: 'npx', args: ['-y', 'docs'], env } };
  const { page } = await launch({ config: { mcp } });
  await page.getByRole('button', { name: 'MCP 1 of 2' }).click();
  await expect(page.getByRole('listitem', { name: 'own', exact: true })).toContainText('Waits for trust');

  // An entry that is added to the project is trusted at once, and so is its trial.
  await page.getByRole('button', { name: 'Add server' }).click();
  await page.getByLabel('Command', { exact: true }).fill('env ELECTRON_RUN_AS_NODE=1 ./serve');
  await page.getByLabel('Use in').selectOption('project');
  await page.getByRole('button', { name: 'Test', exact: true }).click();
  await expect(page.getByText(/^Connected:/)).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();

  await page.getByRole('button', { name: 'Review trust' }).click();
  await page.getByRole('switch', { name: 'Trust this project’s programs' }).click();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: 'MCP 2', exact: true })).toBeVisible();
});

test('an MCP tool shows its arguments, and runs only once it is allowed', async ({ launch, place, model }) => {
  const write = (name: string) => call('mcp_files_write_file', { path: place.path(name), content: `Text of ${name}` });
  model.play(write('denied.txt'), write('allowed.txt'));
  const lathe = await launch({ config: { mcp: { files: filesystemServer(place.root) } } });
  const { page } = lathe;
  await expect(page.getByRole('button', { name: 'MCP 1', exact: true })).toBeVisible();
  await lathe.send('Write the files.');
  await expect(page.getByText('Text of denied.txt')).toBeVisible();
  await lathe.answer('Deny');
  await expect(page.getByText('Text of allowed.txt')).toBeVisible();
  expect(place.exists('allowed.txt')).toBe(false);
  await lathe.answer('Allow');
  await expect(page.getByText('All done.')).toBeVisible();
  expect([place.exists('denied.txt'), place.read('allowed.txt')]).toEqual([false, 'Text of allowed.txt']);
});
