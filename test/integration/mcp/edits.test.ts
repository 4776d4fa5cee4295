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
  await updateServer(config, docs, {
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
  await updateServer(config, docs, { ...draft, env: [...draft.env, { name: 'MODE', value: 'fast' }] });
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
