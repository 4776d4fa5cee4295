import { expect, onTestFinished, test, vi } from 'vitest';
import { beforeTrust } from '#electron/base/untrusted-launch.ts';
import { scratch } from '#test/support/unit.ts';

/** Where a command line would start, and with which arguments. Nothing is run. */
function plan(line: string, env = {}) {
  const place = scratch();
  for (const name of 'npx uvx uv go env node python3 docker native'.split(' '))
    place.write(`../bin/${name}`, '', 0o755);
  place.write('../bin/wrapper', '#!/usr/bin/env bash\nnpx server\n', 0o755);
  place.write('../bin/installed', '#!/usr/bin/env node\n', 0o755);
  for (const name of ['tools/own', 'serve', 'native']) place.write(name, '', 0o755);
  for (const name of ['server.js', 'some.package/setup.py']) place.write(name, '');
  const [command = '', ...args] = line.replace('ROOT', place.root).split(' ');
  const PATH = `.::tools:${place.root}/tools:${place.home}/bin`;
  const call = beforeTrust({ command, args, cwd: place.root, env: { PATH, ...env } }, place);
  expect(call.env.PATH).toBe(`${place.home}/bin`);
  const where = call.cwd === place.root ? 'inside' : 'outside';
  return { ...call, words: [where, ...call.args].join(' ').replaceAll(place.root, 'ROOT') };
}

test.each([
  ['npx -y files . ./src', 'outside -y files ROOT ROOT/src'],
  ['uvx git-server --repository=.', 'outside git-server --repository=ROOT'],
  ['uvx --python 3.12 some.package', 'outside --python 3.12 some.package'],
  ['env KEY=1 npx files .', 'outside KEY=1 npx files ROOT'],
  ['python3 -m server .', 'outside -m server ROOT'],
  ['node --import tsx /opt/server.ts', 'outside --import tsx /opt/server.ts'],
  ['node server', 'outside server'],
  ['wrapper', 'outside'],
  ['node /opt/server.js .', 'inside /opt/server.js .'],
  ['node ROOT/server.js', 'inside ROOT/server.js'],
  ['ROOT/serve', 'inside'],
  ['installed . src', 'inside . src'],
  ['native --directory .', 'inside --directory .'],
  ['docker run -i --rm image', 'inside run -i --rm image'],
])('%s starts %s', (line, words) => expect(plan(line).words).toBe(words));

test.each([
  './serve',
  'own',
  'env ./serve',
  'node server.js',
  'node .',
  'npx -y .',
  'npx tsx server.js',
  'go run ./cmd/server',
  'uv --directory . run server',
  'uvx --python 3.12 --from . server',
])('%s waits', (line) => expect(() => plan(line)).toThrow('comes from this project, which is not trusted yet'));

test("a home folder that is opened keeps the user's own programs", () => {
  const place = scratch();
  vi.stubEnv('HOME', place.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  place.write('../bin/npx', '', 0o755);
  const wanted = { command: 'npx', args: ['server'], cwd: place.home, env: { PATH: `.:${place.home}/bin` } };
  expect(beforeTrust(wanted, { root: place.home, dataDir: place.dataDir })).toMatchObject({
    command: `${place.home}/bin/npx`,
    env: { PATH: `${place.home}/bin` },
  });
});

test('a search path that would be empty, and so mean the current folder, is dropped', () => {
  const { env } = plan('native', { PYTHONPATH: ':/opt/lib', NODE_PATH: './lib' });
  expect(env).toEqual({ PATH: expect.any(String), PYTHONPATH: '/opt/lib' });
});
