import { expect, test } from 'vitest';
import type { Config } from '#electron/engine/config/config.ts';
import { serverSpecs } from '#electron/engine/lsp/known-servers.ts';
import { planLaunch } from '#electron/engine/lsp/launch.ts';
import { Router } from '#electron/engine/lsp/routing.ts';
import { unpacked } from '#electron/engine/lsp/typescript.ts';
import { fixedConfig } from '#test/support/fixed-config.ts';
import { entry } from '#test/support/language-servers.ts';
import { scratch } from '#test/support/unit.ts';

test.each<[string, Partial<Config>, string[]]>([
  ['a.tsx', {}, ['typescript']],
  ['A.PY', {}, ['pyright']],
  ['a.hpp', {}, ['clangd']],
  ['a.txt', {}, []],
  ['a.ts', { autoLsp: false }, []],
  ['a.py', { lsp: { python: entry({ disabled: true }) } }, []],
  ['a.py', { lsp: { python: entry({ command: 'pylsp' }) } }, ['python']],
  ['a.py', { lsp: { ruff: entry({ command: 'ruff', filetypes: ['.py'] }), pyright: entry({}) } }, ['ruff', 'pyright']],
  ['a.nix', { lsp: { nix: entry({ command: 'nil' }) } }, ['nix']],
  ['a.ts', { lsp: { nix: entry({ command: 'nil' }) } }, ['typescript']],
  [
    'a.ts',
    { lsp: { deno: entry({ command: 'deno', filetypes: ['ts'], rootMarkers: ['deno.json'] }) } },
    ['typescript'],
  ],
  ['Dockerfile', { lsp: { docker: entry({ command: 'docker-ls', filetypes: ['Dockerfile'] }) } }, ['docker']],
  ['a.txt', { lsp: { bash: entry({}) } }, []],
  ['a.rb', { lsp: { ruby: entry({}) } }, []],
])('%s with %j goes to %j', (file, config, names) => {
  const place = scratch();
  const routes = new Router(place.root, serverSpecs(fixedConfig(config).current)).routes(place.path(file));
  expect(routes.map(({ spec }) => spec.name)).toEqual(names);
});

test("a server's root is the outermost marked folder inside the project", () => {
  const place = scratch();
  for (const folder of ['..', 'engine', 'engine/core']) place.write(`${folder}/Cargo.toml`, '');
  const router = new Router(place.root, serverSpecs(fixedConfig().current));
  expect(router.routes(place.path('engine/core/src/lib.rs'))[0]?.root).toBe(place.path('engine'));
  expect(router.routes(place.path('loose.rs'))[0]?.root).toBe(place.root);
});

test("before trust, a server is given neither the project's programs nor its interpreter", () => {
  const place = scratch();
  for (const file of [
    '../bin/pyright-langserver',
    '.venv/bin/pyright-langserver',
    '.venv/bin/python',
    '../bin/python3',
  ])
    place.write(file, '', 0o755);
  const [route] = new Router(place.root, serverSpecs(fixedConfig().current)).routes(place.path('a.py'));
  const env = { PATH: `${place.path('.venv/bin')}:.::${place.path('../bin')}` };
  const plan = (isTrusted: boolean) =>
    planLaunch(route!, { project: place.root, dataDir: place.dataDir, env, isTrusted, configuredEnv: {} });
  expect(plan(false)).toMatchObject({
    command: place.path('../bin/pyright-langserver'),
    env: { PATH: place.path('../bin') },
  });
  const outside = { python: { pythonPath: place.path('../bin/python3') } };
  expect(plan(false).settings).toEqual(outside);
  route!.spec = { ...route!.spec, configured: entry({ settings: { python: { pythonPath: '.venv/bin/python' } } }) };
  expect(plan(false).settings).toEqual(outside);
  route!.spec.configured = undefined;
  expect(plan(true)).toMatchObject({
    command: place.path('.venv/bin/pyright-langserver'),
    env,
    settings: { python: { pythonPath: place.path('.venv/bin/python') } },
  });
});

test('shipped servers are started from beside the archive', () => {
  expect(unpacked('/opt/app.asar/node_modules/tsc')).toBe('/opt/app.asar.unpacked/node_modules/tsc');
  expect(unpacked('/opt/app.asar.unpacked/node_modules/tsc')).toBe('/opt/app.asar.unpacked/node_modules/tsc');
});
