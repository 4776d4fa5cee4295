import { filesystemServer, oddServer } from '#test/support/mcp-programs.ts';
import { startProtectedServer } from '#test/support/oauth-server.ts';
import { button } from '#test/support/page.ts';
import { call } from '#test/support/scripted-model.ts';
import { expect, test } from '#test/support/window.ts';

const server = (page, name: string) => page.getByRole('listitem', { name, exact: true });
const saved = (place) => JSON.parse(place.read(place.userConfig)).mcp;
const tab = (page, name: string) => page.getByRole('tab', { name, exact: true }).click();

async function choose(page, name: string, action: string) {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole('menuitem', { name: action }).click();
}

test('a server that fails shows why, and can be removed', async ({ launch, place }) => {
  const { page } = await launch({
    config: { mcp: { broken: oddServer('crash'), other: { ...oddServer(), disabled: true } } },
  });
  await button(page, 'MCP 0 of 1').click();
  await expect(server(page, 'broken')).toContainText('It exited with code 2.');
  await expect(server(page, 'broken')).toContainText('API_KEY is missing');

  await choose(page, 'broken', 'Remove');
  await button(page, 'Remove').click();
  await expect(server(page, 'broken')).toBeHidden();
  expect(Object.keys(saved(place))).toEqual(['other']);
});

test('a server is tested before it is added', async ({ launch, place }) => {
  const { page } = await launch();
  await button(page, 'Settings').click();
  await tab(page, 'MCP servers');
  await button(page, 'Add server').click();
  await page.getByLabel('Name', { exact: true }).fill('odd');
  await page.getByLabel('Command', { exact: true }).fill('no-such-program');
  await button(page, 'Test').click();
  await expect(page.getByText('The program "no-such-program" was not found.')).toBeVisible();
  const { command, args, env } = oddServer();
  await page.getByLabel('Command', { exact: true }).fill(`"${command}" "${args[0]}"`);
  await button(page, 'Add variable').click();
  await page.getByLabel('Variable 1 name').fill('ELECTRON_RUN_AS_NODE');
  await page.getByLabel('Variable 1 value').fill('1');
  await button(page, 'Test').click();
  await expect(page.getByText('Connected: 14 of 15 tools.')).toBeVisible();
  await button(page, 'Save').click();
  await expect(server(page, 'odd')).toContainText('14 of 15 tools');
  expect(saved(place).odd).toEqual({ type: 'stdio', command, args, env });
});

test('the user’s own server and its tools are turned off in their crush.json', async ({ launch, place }) => {
  const { page } = await launch({ config: { mcp: { odd: oddServer() } } });
  await button(page, 'MCP 1').click();
  await server(page, 'odd').getByRole('button', { name: /^odd/ }).click();
  await expect(server(page, 'odd')).toContainText('#/missing');
  await page.getByRole('checkbox', { name: 'quit' }).click();
  await expect(server(page, 'odd')).toContainText('13 of 15 tools');
  await page.getByRole('switch', { name: 'Use odd' }).click();
  await expect(server(page, 'odd')).toContainText('Off');
  expect(saved(place).odd).toMatchObject({ disabled: true, disabled_tools: ['quit'] });
});

test('a project’s server is turned off for this user alone, also after a restart', async ({ launch, place }) => {
  const teams = JSON.stringify({ mcp: { odd: oddServer() } });
  place.write('crush.json', teams);
  const first = await launch();
  await button(first.page, 'Review settings').click();
  await button(first.page, 'Trust all').click();
  await tab(first.page, 'MCP servers');
  await first.page.getByRole('switch', { name: 'Use odd' }).click();
  await expect(server(first.page, 'odd')).toContainText('Off');
  await first.app.close();

  const { page } = await launch();
  await button(page, 'Settings').click();
  await tab(page, 'MCP servers');
  await expect(server(page, 'odd')).toContainText('Off');
  expect([place.read('crush.json'), saved(place)]).toEqual([teams, undefined]);
});

test('a tool that is off shows as off on both pages, and either turns it on', async ({ launch }) => {
  const mcp = { odd: { ...oddServer(), disabled_tools: ['quit'] } };
  const { page } = await launch({ config: { mcp, disabled_tools: ['mcp_odd_echo', 'edit'] } });
  const toolSwitch = (name: string) => page.getByRole('switch', { name, exact: true });
  const toolBox = (name: string) => page.getByRole('checkbox', { name, exact: true });
  await button(page, 'MCP 1').click();
  await tab(page, 'Tools');
  for (const name of ['mcp_odd_quit', 'mcp_odd_echo', 'edit', 'rename'])
    await expect(toolSwitch(name)).not.toBeChecked();
  await toolSwitch('mcp_odd_quit').click();

  await tab(page, 'MCP servers');
  await server(page, 'odd').getByRole('button', { name: /^odd/ }).click();
  await expect(toolBox('quit')).toBeChecked();
  await expect(toolBox('echo')).not.toBeChecked();
  await toolBox('echo').click();
  await tab(page, 'Tools');
  await expect(toolSwitch('mcp_odd_echo')).toBeChecked();
});

test('a pasted server is signed in to, edited and signed out of', async ({ launch, place }) => {
  const remote = await startProtectedServer();
  try {
    const { app, page } = await launch();
    await app.evaluate(({ shell }) => {
      shell.openExternal = (url) => fetch(url).then(() => {});
    });
    await button(page, 'Settings').click();
    await tab(page, 'MCP servers');
    await button(page, 'Paste JSON').click();
    await page.getByLabel('JSON', { exact: true }).fill('{ "mcpServers": ');
    await button(page, 'Add').click();
    await expect(page.getByText('This is not valid JSON')).toBeVisible();
    const work = { url: remote.url, headers: { 'X-Team': 'blue' } };
    await page.getByLabel('JSON', { exact: true }).fill(JSON.stringify({ mcpServers: { work } }));
    await button(page, 'Add').click();
    await button(page, 'Sign in').click();
    await expect(server(page, 'work')).toContainText('1 tool');

    await choose(page, 'work', 'Edit');
    await expect(page.getByLabel('Header 1 value')).toHaveAttribute('type', 'password');
    await page.getByLabel('Header 1 value').fill('green');
    await page.keyboard.press('Enter');
    await expect.poll(() => remote.site.requests.at(-1)?.headers['x-team']).toBe('green');
    await expect(server(page, 'work')).toContainText('1 tool');
    await choose(page, 'work', 'Sign out');
    await expect(server(page, 'work')).toContainText('Needs sign-in');

    expect(Object.keys(saved(place))).toEqual(['work']);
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
