import { expect, onTestFinished, test, vi } from 'vitest';
import { inheritedEnvironment, readLoginEnvironment } from '#electron/base/environment.ts';
import { spawnServer } from '#electron/engine/terminal/spawn-server.ts';
import { ESCAPEES, lingerers } from '#test/support/processes.ts';
import { scratch } from '#test/support/unit.ts';

test("Electron's variables are dropped, and the user's stay", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
  vi.stubEnv('ELECTRON_MIRROR', 'mine');
  const env = await inheritedEnvironment();
  expect([env.ELECTRON_RUN_AS_NODE, env.ELECTRON_MIRROR]).toEqual([undefined, 'mine']);
});

test('a noisy profile gives its variables, which a server then gets', async () => {
  const place = scratch();
  place.write('../tools/mytool', '#!/bin/sh\necho "$LINES_OF" >&2\n', 0o755);
  place.write('../.bash_profile', 'printf "PATH=/wrong"; read; export PATH=~/tools:$PATH LINES_OF="a=b\nc"');
  const env = await readLoginEnvironment({ HOME: place.home, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' }, 60_000);
  const server = await spawnServer('mytool', [], { cwd: place.root, env: env! });
  await expect.poll(() => server.stderr()).toBe('a=b\nc\n');
});

test('a step of the profile that hangs is ended, and the rest is read', async () => {
  const place = scratch();
  const { alive } = lingerers(place);
  place.write('../.bash_profile', `export BEFORE=1; ${place.path('linger')}; export AFTER=2`);
  expect(await readLoginEnvironment(place.env, 2000, 60_000)).toMatchObject({ BEFORE: '1', AFTER: '2' });
  expect(alive()).toBe(0);
});

test.each(['exec sh', '[[ $- == *i* ]] && exec false'])(
  'a profile that ends in `%s` still gives its variables',
  async (end) => {
    const place = scratch();
    place.write('../.bash_profile', `export FOUND=1; ${end}`);
    expect(await readLoginEnvironment(place.env, 60_000)).toMatchObject({ FOUND: '1' });
  },
);

test('a profile that never ends or a missing shell gives nothing, and leaves nothing', async () => {
  const place = scratch();
  const { alive } = lingerers(place);
  place.write('../.bash_profile', `while :; do ${place.path('linger')}; done`);
  expect(await readLoginEnvironment(place.env, 500, 500)).toBeUndefined();
  await expect.poll(alive).toBe(0);
  expect(await readLoginEnvironment({ ...place.env, SHELL: '/no/such/shell' })).toBeUndefined();
});

test.each(['exits', 'is stopped'])('when a server %s, its whole tree ends', async (how) => {
  const place = scratch();
  const { started, alive } = lingerers(place);
  const server = await spawnServer('bash', ['-c', `${ESCAPEES} read; exit 7`], { cwd: place.root, env: place.env });
  await expect.poll(started).toBe(4);
  if (how === 'exits') server.child.stdin.write('\n');
  else await server.stop();
  await server.exited;
  expect(alive()).toBe(0);
});

test('a server that cannot start says why', async () => {
  const place = scratch();
  place.write('plain', '');
  const start = (command: string, cwd = place.root) => spawnServer(command, [], { cwd, env: place.env });
  await expect(start('no-such-program')).rejects.toThrow('"no-such-program" was not found');
  await expect(start('./plain')).rejects.toThrow('is not executable');
  await expect(start('sh', place.path('gone'))).rejects.toThrow('does not exist');
});
