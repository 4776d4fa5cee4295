import { expect, test } from 'vitest';
import { draftOf } from '#electron/engine/mcp/draft.ts';
import {
  addServers,
  removeServer,
  setEnabled,
  setToolEnabled,
  untrustedNames,
  updateServer,
} from '#electron/engine/mcp/edits.ts';
import { oddServer } from '#test/support/mcp-programs.ts';
import { startMcp } from '#test/support/mcp.ts';

test('an edit writes only what changed, in the spelling of the file', async () => {
  const { place, config, servers } = await startMcp({});
  const entry = '"command": "old", /* mine */ "future": 1, "disabled": true, "env": { "A": "1", "B": "2" }';
  place.write(place.userConfig, `{ "mcp": { "servers": { "docs": { ${entry} } } } }`);
  config.refresh();
  const docs = servers.get('docs');
  await updateServer(config, draftOf('docs', docs.settings), {
    ...draftOf('docs', docs.settings),
    commandLine: 'new "a b"',
    env: [{ name: 'A', value: '1' }],
  });
  expect(config.current.mcp.docs).toMatchObject({ command: 'new', args: ['a b'], disabled: true });
  expect(config.current.mcp.docs?.env).toEqual({ A: '1' });
  expect(place.read(place.userConfig)).toContain('/* mine */ "future": 1');

  await addServers(config, 'user', [['more', { command: 'x', disabled: true }]]);
  await expect(
    addServers(config, 'project', [
      ['fresh', { command: 'x' }],
      ['more', { command: 'y' }],
    ]),
  ).rejects.toThrow('already');
  expect(place.exists('crush.json')).toBe(false);
  await removeServer(config, servers.get('docs'));
  expect(JSON.parse(place.read(place.userConfig))).toEqual({
    mcp: { servers: { more: { command: 'x', disabled: true } } },
  });
});

test("editing a project's entry does not copy the user's key into the project", async () => {
  const { place, config, servers } = await startMcp({ docs: { command: 'x', disabled: true, env: { KEY: 'secret' } } });
  place.write('crush.json', JSON.stringify({ mcp: { docs: { args: ['--here'] } } }));
  config.refresh();
  expect(untrustedNames(config)).toEqual(['docs']);
  config.trust(config.untrusted.map(({ id }) => id));
  const docs = servers.get('docs');
  const draft = draftOf('docs', docs.settings);
  await updateServer(config, draft, { ...draft, env: [...draft.env, { name: 'MODE', value: 'fast' }] });
  expect(JSON.parse(place.read('crush.json'))).toEqual({ mcp: { docs: { args: ['--here'], env: { MODE: 'fast' } } } });
});

test('a switch undoes whichever file turned a server or a tool off', async () => {
  const mcp = await startMcp({ odd: { ...oddServer(), enabled_tools: ['pid', 'echo'] } });
  const { place, config, servers } = mcp;
  place.write('crush.json', JSON.stringify({ mcp: { odd: { disabled: true, disabled_tools: ['echo'] } } }));
  config.refresh();
  await setEnabled(config, servers.get('odd'), true);
  await mcp.ready();
  expect(mcp.names()).toEqual(['mcp_odd_pid']);
  for (const [tool, enabled] of [
    ['echo', true],
    ['hang', true],
    ['pid', false],
  ] as const) {
    await setToolEnabled(
      config,
      servers.catalog().find(({ name }) => name === tool)!,
      enabled,
    );
  }
  expect(mcp.names()).toEqual(['mcp_odd_echo', 'mcp_odd_hang']);
});

test('a project’s server and its tools are switched for the user alone, and the team’s file stays', async () => {
  const { place, config, servers, ready, names } = await startMcp({});
  const teams = JSON.stringify({
    mcp: { odd: { ...oddServer(), enabled_tools: ['pid', 'echo'], disabled_tools: ['echo'] } },
  });
  place.write('crush.json', teams);
  config.refresh();
  config.trust(config.untrusted.map(({ id }) => id));
  await ready();
  const own = place.read(place.userConfig);
  for (const [tool, enabled] of Object.entries({ echo: true, hang: true, pid: false }))
    await setToolEnabled(
      config,
      servers.catalog().find(({ name }) => name === tool)!,
      enabled,
    );
  expect(names()).toEqual(['mcp_odd_echo', 'mcp_odd_hang']);

  await setEnabled(config, servers.get('odd'), false);
  expect(servers.status()).toMatchObject([{ state: 'disabled', scope: 'project' }]);
  await setEnabled(config, servers.get('odd'), true);
  await ready();
  expect(names()).toEqual(['mcp_odd_echo', 'mcp_odd_hang']);
  expect([place.read('crush.json'), place.read(place.userConfig)]).toEqual([teams, own]);
});

test('a server that was switched on against the project’s file still waits for trust, and heeds the user’s file', async () => {
  const { place, config, servers } = await startMcp({});
  place.write('crush.json', JSON.stringify({ mcp: { odd: { ...oddServer(), disabled: true } } }));
  config.refresh();
  config.trust(config.untrusted.map(({ id }) => id));
  await setEnabled(config, servers.get('odd'), true);
  expect(config.current.mcp.odd?.disabled).toBe(false);
  place.configure({ mcp: { odd: { disabled: true } } });
  config.refresh();
  expect(config.current.mcp.odd?.disabled).toBe(true);
  config.revoke();
  expect(config.current.mcp).toEqual({});
});

const COMMENTED = `{
  "mcp": {
    "odd": {
      "command": "old", // the program
      "args": [
        "--root", // where it looks
        "/srv", // shared
        "--slow"
      ],
      "disabled": true,
      "env": {
        // from the vault
        "A": "1"
      }
    }
  }
}`;

async function openForm() {
  const { place, config } = await startMcp({});
  const write = (text: string) => place.write(place.userConfig, text);
  write(COMMENTED);
  config.refresh();
  const shown = draftOf('odd', config.current.mcp.odd);
  const save = (change: object) => updateServer(config, shown, { ...shown, ...change });
  return { place, config, write, save, read: () => place.read(place.userConfig) };
}

test('saving the form keeps the comments, and what another editor changed while it was open', async () => {
  const { write, read, save } = await openForm();
  const theirs = COMMENTED.replace('"A": "1"', '"A": "2", "B": "3"').replace('true,', 'true, "timeout": 9,');
  write(theirs);
  await save({ commandLine: 'new --root /srv --fast' });
  expect(read()).toBe(theirs.replace('"old"', '"new"').replace('--slow', '--fast'));
});

test('removing the last argument and the last variable keeps the comments among them', async () => {
  const { config, read, save } = await openForm();
  await save({ commandLine: 'old', env: [] });
  expect(config.current.mcp.odd.args).toEqual([]);
  expect(config.current.mcp.odd.env).toEqual({});
  expect(read().match(/\/\/.*/g)).toEqual(COMMENTED.match(/\/\/.*/g));
});

test.for([
  [COMMENTED.replace('"A": "1"', '"A": "2"'), /`env.A` has also been changed/],
  ['{}', /has been removed/],
] as const)('a form that is out of date saves nothing %#', async ([theirs, message]) => {
  const { write, read, save } = await openForm();
  write(theirs);
  await expect(save({ timeout: '5', env: [{ name: 'A', value: 'mine' }] })).rejects.toThrow(message);
  expect(read()).toBe(theirs);
});

test("a variable or a server goes from both of the user's files, and one that a project inherits is named", async () => {
  const { place, config } = await startMcp({ docs: { command: 'x', disabled: true, env: { A: '1', B: '2' } } });
  const without = (name: string) => {
    const shown = draftOf('docs', config.current.mcp.docs);
    return updateServer(config, shown, { ...shown, env: shown.env.filter((row) => row.name !== name) });
  };
  place.write('../.data/crush/crush.json', JSON.stringify({ mcp: { docs: { timeout: 5 } } }));
  config.refresh();
  const inUserFiles = { name: 'docs', settings: config.current.mcp.docs };
  await without('A');
  expect(config.current.mcp.docs.env).toEqual({ B: '2' });

  await config.edit('project', ['mcp', 'docs', 'timeout'], 6);
  await expect(without('B')).rejects.toThrow('`env.B` is set in another crush.json');
  place.write('crush.json', '{}');
  await removeServer(config, inUserFiles as never);
  expect(config.current.mcp).toEqual({});
});

test("a tool's box leaves the rest of its list as it is written", async () => {
  const { place, config, servers, ready } = await startMcp({});
  const list = '[\n  // too noisy\n  "echo"\n]';
  const text = JSON.stringify({ mcp: { odd: { ...oddServer(), disabled_tools: 'LIST' } } }).replace('"LIST"', list);
  place.write(place.userConfig, text);
  config.refresh();
  await ready();
  const set = (tool: string, enabled: boolean) =>
    setToolEnabled(
      config,
      servers.catalog().find(({ name }) => name === tool)!,
      enabled,
    );
  await set('pid', false);
  expect(place.read(place.userConfig)).toBe(text.replace('"echo"\n', '"echo",\n  "pid"\n'));
  await set('pid', true);
  expect(place.read(place.userConfig)).toBe(text);
  await set('echo', true);
  expect(place.read(place.userConfig)).toBe(text.replace('  "echo"\n', ''));
});
