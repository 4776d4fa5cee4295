import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { saveRule } from '#electron/engine/config/rule-editing.ts';
import { scratch } from '#test/support/unit.ts';
import { open, pretty, subjects, trustAll } from './support.ts';

const OWN = {
  providers: { mine: { base_url: 'http://localhost:1', api_key: 'secret', models: [{ id: 'other' }] } },
  models: { large: { provider: 'mine', model: 'm' } },
  mcp: { docs: { command: 'docs' }, off: { command: 'off', disabled: true } },
  lsp: { go: { command: 'gopls' } },
  options: { auto_lsp: false },
};

test.for<[object, RegExp]>([
  [{ allow: { bash: ['.'] } }, /^Run any command in this folder without asking: .*shop$/],
  [{ permissions: { allowed_tools: ['write'] } }, /anywhere without asking: write/],
  [{ lathe: { allow: { commands: ['make *'] } } }, /Run this command.*make \*/],
  [{ lathe: { allow: { hosts: ['example.com'] } } }, /Fetch from.*example.com/],
  [{ providers: { mine: { base_url: 'http://localhost:2' } } }, /your key.*localhost:2/],
  [{ providers: { mine: { api_key: '$(cat key)' } } }, /run the commands.*\$\(cat key\)/],
  [
    { providers: { mine: { extra_headers: { A: '$TOKEN', 'X-Api-Key': 'plain', 'X-Target-Url': 'elsewhere' } } } },
    /environment variables.*\$TOKEN.*Key: \(hidden\).*Url: elsewhere/,
  ],
  [{ providers: { mine: { disable: true } } }, /disable: true/],
  [{ models: { small: { provider: 'openai', model: 'x' } } }, /model of its choice.*openai\/x/],
  [{ models: { large: { model: 'm:cloud' } } }, /model of its choice: large: m:cloud/],
  [{ mcp: { servers: { x: { command: 'npx', args: ['a b'] } } } }, /Start a program as an MCP server: x: npx "a b"/],
  [{ mcp: { docs: { env: { NODE_OPTIONS: '-r ./x' } } } }, /env.NODE_OPTIONS: -r \.\/x/],
  [{ mcp: { off: { disabled: false } } }, /disabled: false/],
  [{ mcp: { x: { command: 'a\u202eb\n\u001b[2K' } } }, /a\\u\{202e\}b\\n\\u001b/],
  [{ lsp: { go: { options: { buildFlags: ['-toolexec=x'] } } } }, /language server.*toolexec/],
  [{ options: { auto_lsp: true } }, /Start language servers/],
  [{ options: { context_paths: ['~/notes.md'] } }, /Send this to the model.*notes.md/],
  [{ options: { context_paths: ['.env'] } }, /Send this to the model.*\.env/],
  [{ options: { skills_paths: ['..'] } }, /skills from outside/],
  [{ options: { initialize_as: '../.bashrc' } }, /init.*bashrc/],
  [{ options: { initialize_as: '.envrc' } }, /init.*envrc/],
])('%j waits for trust, and says what it would do', async ([settings, words]) => {
  const place = scratch();
  place.configure(OWN);
  const config = await open(place);
  const before = config.current;
  place.write('crush.json', pretty(settings));
  config.refresh();
  expect(config.current).toEqual(before);
  expect(config.untrusted.map(({ message }) => message)).toEqual([expect.stringMatching(words)]);
  trustAll(config);
  expect(config.current).not.toEqual(before);
  config.revoke();
  expect(config.current).toEqual(before);
});

test('a project tightens, and sets harmless things, with no trust', async () => {
  const place = scratch();
  place.configure(OWN);
  place.write(
    'crush.json',
    pretty({
      disabled_tools: ['bash'],
      lathe: { deny: { hosts: ['example.com'] } },
      models: { large: { provider: 'mine', model: 'other' } },
      mcp: { docs: { disabled_tools: ['find'] }, absent: { disabled: true } },
      lsp: { go: { disabled: true } },
      options: { context_paths: ['docs/STYLE.md'], skills_paths: ['skills'], initialize_as: 'CRUSH.md' },
    }),
  );
  const config = await open(place);
  expect(config.untrusted).toEqual([]);
  expect(Object.keys(config.current.mcp)).toEqual(['docs', 'off']);
  expect(config.current).toMatchObject({
    disabledTools: ['bash'],
    rules: [{ effect: 'deny' }],
    models: { large: { model: 'other' } },
    mcp: { docs: { disabledTools: ['find'], origin: { scope: 'user' } } },
    lsp: { go: { disabled: true } },
    contextPaths: [place.path('docs/STYLE.md')],
    skillsPaths: [place.path('skills')],
    initializeAs: 'CRUSH.md',
  });
});

test('trust outlasts a restart, and asks again only for the part that changed', async () => {
  const place = scratch();
  const save = (server: object, more = {}) =>
    place.write('crush.json', pretty({ ...more, allow: { edit: ['src'] }, mcp: { x: server } }));
  save({ command: 'a', env: { A: '1', B: '2' } });
  trustAll(await open(place));
  save({ env: { B: '2', A: '1' }, command: 'a', disabled_tools: ['t'] }, { disabled_tools: ['ls'] });
  const config = await open(place);
  expect(config.untrusted).toEqual([]);
  save({ command: 'b' });
  config.refresh();
  expect([config.untrusted.length, config.current.mcp, subjects(config).length]).toEqual([1, {}, 1]);
});

test('what changes while the user reads is not trusted by their click', async () => {
  const place = scratch();
  place.write('crush.json', pretty({ mcp: { x: { command: 'a' } } }));
  const config = await open(place);
  const shown = config.untrusted.map(({ id }) => id);
  place.write('crush.json', pretty({ mcp: { x: { command: 'b' } } }));
  config.refresh();
  config.trust(shown);
  expect(config.current.mcp).toEqual({});
});

test('trust belongs to one project, and `--trust` is not remembered', async () => {
  const place = scratch();
  for (const file of ['crush.json', '../other/crush.json']) place.write(file, pretty({ mcp: { x: { command: 'a' } } }));
  const config = await open(place);
  trustAll(config);
  expect(config.trustsPrograms).toBe(false);
  config.trustPrograms();
  const projectRoot = place.path('../other');
  expect(await open(place, { projectRoot, trust: true })).toMatchObject({ untrusted: [], trustsPrograms: true });
  expect(await open(place, { projectRoot })).toMatchObject({ untrusted: [{}], trustsPrograms: false });
  expect(await open(place)).toMatchObject({ untrusted: [], trustsPrograms: true });
});

test('a project’s link cannot carry the user’s own paths outside it', async () => {
  const place = scratch();
  place.configure({
    allow: { write: ['generated', '~/shop/generated/a', '~/alias/generated/b'] },
    options: { context_paths: ['NOTES.md'] },
  });
  symlinkSync(place.root, place.path('../alias'));
  symlinkSync(place.home, place.path('generated'));
  symlinkSync(place.path('../.gitconfig'), place.path('NOTES.md'));
  const config = await open(place);
  expect([subjects(config), config.current.contextPaths, config.untrusted.length]).toEqual([[], [], 4]);
});

test('the user’s edits ask nothing, and trust nothing that was waiting', async () => {
  const place = scratch();
  const config = await open(place);
  // Not refreshed: the edit must judge the file as it is on disk.
  place.write(
    'crush.json',
    pretty({ allow: { write: ['/'] }, mcp: { servers: { theirs: { command: 'x', disabled: true } } } }),
  );
  await saveRule(config, { effect: 'allow', kind: 'path', tool: 'write', text: 'out' }, 'project');
  await config.edit('project', ['mcp', 'theirs', 'disabled'], false);
  await config.edit('project', ['mcp', 'ours'], { command: 'y' });
  await config.edit('project', ['mcp', 'ours', 'args'], ['z']);
  for (const opened of [config, await open(place)]) {
    expect(subjects(opened)).toEqual([{ kind: 'path', tool: 'write', path: place.path('out') }]);
    expect(Object.keys(opened.current.mcp)).toEqual(['ours']);
    expect(opened.untrusted).toHaveLength(2);
  }
  expect(Object.keys(JSON.parse(place.read('crush.json')).mcp.servers)).toEqual(['theirs', 'ours']);
});

test.for(['../.config/crush/crush.json', '../.bash_profile'])(
  'nothing is saved through a project’s link to %s',
  async (target) => {
    const place = scratch();
    place.configure({});
    symlinkSync(target, place.path('crush.json'));
    await expect((await open(place)).edit('project', ['allow', 'bash'], ['.'])).rejects.toThrow(
      /link that leads outside/,
    );
    expect([place.read(place.userConfig), place.exists('../.bash_profile')]).toEqual(['{}', false]);
  },
);
