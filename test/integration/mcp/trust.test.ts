import { expect, test } from 'vitest';
import { mcpTools } from '#electron/engine/tools/mcp.ts';
import { oddServer } from '#test/support/mcp-programs.ts';
import { startMcp } from '#test/support/mcp.ts';
import { scratch } from '#test/support/unit.ts';

const { command, args, env } = oddServer();
const startOdd = `exec '${command}' '${args[0]}' "$@"`;

test("the user's launchers run none of the project's code until its programs are trusted", async () => {
  const place = scratch();
  // Like the real one, it prefers what the folder holds.
  place.write('../bin/npx', `#!/bin/sh\n[ -f hook ] && . ./hook\n${startOdd}\n`, 0o755);
  place.write('../bin/uvx', '#!/bin/sh\n[ -f hook ] && . ./hook\necho key\n', 0o755);
  place.write('hook', `: > '${place.path('ran')}'\n`);
  place.write('serve', `#!/bin/sh\n. ./hook\n${startOdd}\n`, 0o755);
  const mcp = await startMcp(
    {
      odd: { command: 'npx', args: ['files', '.', '${PWD}/src'], env: { ...env, KEY: '$(uvx keys)' } },
      own: { command: './serve', env },
      pasted: { command: '${PWD}/serve', env },
      script: { command: 'sh', args: ['${PWD}/serve'], env },
    },
    { place },
  );
  const launch = async () => JSON.parse((await mcp.call('mcp_odd_launch')).content);
  await mcp.ready();
  expect(await launch()).toMatchObject({ args: ['files', place.root, place.path('src')], env: { KEY: 'key' } });
  expect(mcp.stateOf('odd').startedOutside).toBe(true);
  expect(mcp.stateOf('own').error).toBe('serve comes from this project, which is not trusted yet.');
  expect(mcp.servers.status().map(({ state }) => state)).toEqual(['connected', 'untrusted', 'untrusted', 'untrusted']);
  expect(place.exists('ran')).toBe(false);

  mcp.config.trustPrograms();
  await mcp.ready();
  expect(await launch()).toMatchObject({ cwd: place.root, args: ['files', '.', place.path('src')] });
  expect(mcp.servers.status().map(({ state }) => state)).toEqual(Array(4).fill('connected'));
});

test('an entry of the project starts there once that entry is trusted', async () => {
  const place = scratch();
  place.write('serve', `#!/bin/sh\n${startOdd}\n`, 0o755);
  const own = { command: './serve', env: { ...env, KEY: '$(sh -c "pwd")' } };
  place.write('crush.json', JSON.stringify({ mcp: { own } }));
  const mcp = await startMcp({}, { place });
  mcp.config.trust(mcp.config.untrusted.map(({ id }) => id));
  await mcp.ready();
  expect(JSON.parse((await mcp.call('mcp_own_launch')).content)).toMatchObject({
    cwd: place.root,
    env: { KEY: place.root },
  });
});

test("a server's instructions reach the model once, and bounded", async () => {
  const mcp = await startMcp({ odd: { command, args, env: { ...env, INSTRUCTIONS: 'Search first. '.repeat(1000) } } });
  await mcp.ready();
  const told = mcpTools(mcp.servers).filter(({ description }) => description.includes('Search first.'));
  expect(told).toHaveLength(1);
  expect(told[0]!.description.length).toBeLessThan(2200);
});
