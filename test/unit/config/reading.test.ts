import { symlinkSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { scratch } from '#test/support/unit.ts';
import { open, pretty, subjects } from './support.ts';

describe('lookup and merge', () => {
  test('with no file there is nothing to report or trust', async () => {
    const config = await open(scratch());
    expect(config.status).toMatchObject({ problems: [], notes: [], trust: [] });
    expect(config.current).toMatchObject({ rules: [], autoLsp: true, autoCompact: true, initializeAs: 'AGENTS.md' });
  });

  test("reads Crush's files in order, up to the top of the repository", async () => {
    const place = scratch();
    const files = [
      '../.config/crush/crush.json',
      '../.data/crush/crush.json',
      'crush.json',
      'app/crush.json',
      'app/.crush.json',
    ];
    for (const file of [...files, '../crush.json']) place.write(file, pretty({ disabled_tools: [file] }));
    place.write('.git/HEAD', '');
    expect((await open(place, { projectRoot: place.path('app') })).current.disabledTools).toEqual(files);
  });

  test('CRUSH_GLOBAL_CONFIG moves the user file, which is never taken for a project’s', async () => {
    const place = scratch();
    place.env.CRUSH_GLOBAL_CONFIG = place.root;
    place.configure({ disabled_tools: ['bash'] });
    place.write('crush.json', pretty({ allow: { edit: ['.'] } }));
    const config = await open(place);
    expect([config.current.disabledTools, config.untrusted, subjects(config).length]).toEqual([[], [], 1]);
  });

  test('objects merge, lists join, later values and arguments win', async () => {
    const place = scratch();
    place.configure({
      providers: {
        p: {
          base_url: 'http://a',
          api_key: '$KEY',
          models: [{ id: 'm', context_window: 8, cost_per_1m_in: 1, cost_per_1m_out: 2 }],
        },
      },
      models: { large: { provider: 'p', model: 'm' } },
      mcp: { docs: { command: 'a', args: ['1'], env: { A: 1 }, disabled_tools: ['x'] } },
    });
    place.write(
      'crush.json',
      pretty({
        providers: {
          p: {
            base_url: 'http://b',
            models: [{ id: 'm', cost_per_1m_in_cached: 3, cost_per_1m_out_cached: 4 }, { id: 'n' }],
          },
        },
        models: { large: { model: 'n', reasoning_effort: 'high' } },
        mcp: { servers: { docs: { args: ['2'], env: { B: 'b' }, disabled_tools: ['y'] } } },
      }),
    );
    const { providers, models, mcp } = (await open(place, { trust: true })).current;
    expect(providers.p).toMatchObject({
      baseUrl: 'http://b',
      apiKey: '$KEY',
      models: [{ id: 'm', contextWindow: 8, price: { input: 1, output: 2, cacheWrite: 3, cacheRead: 4 } }, { id: 'n' }],
    });
    expect(models.large).toMatchObject({ provider: 'p', model: 'n', effort: 'high' });
    expect(mcp.docs).toMatchObject({ command: 'a', args: ['2'], env: { A: '1', B: 'b' }, disabledTools: ['x', 'y'] });
  });
});

describe('rules', () => {
  test("Crush's tool names and any letter case mean ours", async () => {
    const place = scratch();
    place.configure({
      disabled_tools: ['Fetch', 'LSP_diagnostics'],
      options: { disabled_tools: ['lsp_references', 'fetch'] },
      permissions: { allowed_tools: ['edit:write', 'Bash:execute', 'mcp_Docs_find:execute', 'bash:ls'] },
    });
    const config = await open(place);
    expect(config.current.disabledTools).toEqual(['fetch', 'diagnostics', 'references']);
    expect(subjects(config)).toEqual(
      ['edit', 'bash', 'mcp_docs_find', 'bash:ls'].map((tool) => ({ kind: 'tool', tool })),
    );
  });

  test('paths expand and follow links, however they are typed', async () => {
    const place = scratch();
    place.write('src/a', '');
    symlinkSync(place.path('src'), place.path('../link'));
    const spellings = ['src', './src/', ' src ', 'src/**', '~/shop/src', '$HOME/shop/src', '~/link', place.path('src')];
    spellings.push('.\\src\\', '~\\shop\\src', 'src\\**', '"~/shop/src"', "'src'");
    place.configure({ allow: { edit: [...spellings, '', '""'] } });
    expect(subjects(await open(place))).toEqual(
      spellings.map(() => ({ kind: 'path', tool: 'edit', path: place.path('src') })),
    );
  });

  test('a pasted path means the name that it looks like, unless a file has that very name', async () => {
    const place = scratch();
    place.write('9\u202fAM/a', '');
    place.configure({ allow: { edit: ['my\u00a0cafe\u0301', '9\u202fAM'] } });
    expect(subjects(await open(place))).toMatchObject([
      { path: place.path('my café') },
      { path: place.path('9\u202fAM') },
    ]);
  });

  test('commands, hosts and denied paths go under "lathe", and bans count only in the user’s file', async () => {
    const place = scratch();
    place.configure({
      lathe: {
        allow: { commands: ['npm test *'], hosts: ['https://Docs.rs/x'] },
        bans: { add: ['rm *'], lift: ['curl'] },
      },
    });
    place.write(
      'crush.json',
      pretty({ lathe: { deny: { paths: ['../keys', { tool: 'Edit', path: 'vendor' }] }, bans: { lift: ['sudo'] } } }),
    );
    const config = await open(place, { trust: true });
    expect(subjects(config)).toEqual([
      { kind: 'command', pattern: 'npm test *' },
      { kind: 'host', host: 'docs.rs' },
    ]);
    expect(subjects(config, 'deny')).toEqual([
      { kind: 'path', tool: '*', path: place.path('../keys') },
      { kind: 'path', tool: 'edit', path: place.path('vendor') },
    ]);
    expect(config.current.bans).toEqual({ add: ['rm *'], lift: ['curl'] });
    expect(config.status.notes[0].cause).toMatch(/only in your own/);
  });

  test('a key in another program’s spelling or place is pointed out, and Crush’s own are not', async () => {
    const place = scratch();
    place.configure({
      deny: { paths: ['keys'] },
      permissions: { deny: ['x'] },
      options: { disabledTools: ['bash'], tui: {} },
      mcpServers: {},
      hooks: {},
    });
    expect((await open(place)).status.notes.map(({ cause }) => cause)).toEqual([
      '"deny" is not a setting. Use "lathe.deny".',
      '"permissions.deny" is not a setting. Use "lathe.deny".',
      '"options.disabledTools" is not a setting. Use "disabled_tools".',
      '"mcpServers" is not a setting. Use "mcp.servers".',
    ]);
  });

  test('a misspelt key of ours is pointed out', async () => {
    const place = scratch();
    place.configure({ lathe: { deny: { command: ['rm *'] } } });
    expect((await open(place)).status).toMatchObject({
      problems: [],
      notes: [{ line: 4, cause: '"lathe.deny.command" is not a setting.' }],
    });
  });
});

describe('a file as people save it', () => {
  const clean = pretty({ disabled_tools: ['bash'], allow: { edit: ['café'] } });
  const utf16 = () => Buffer.from(`\ufeff${clean}`, 'utf16le');
  test.for(
    Object.entries({
      'BOM and CRLF': `\ufeff${clean.replaceAll('\n', '\r\n')}`,
      'UTF-16 LE': utf16(),
      'UTF-16 BE': utf16().swap16(),
      'comments and trailing commas': `// mine\n${clean.replace('"bash"', '"bash", /* off */').replace(/\n}$/, ',\n}')}`,
      'a Latin-1 comment': Buffer.concat([Buffer.from('// é\n', 'latin1'), Buffer.from(clean)]),
      'comments as keys': clean.replace('"edit"', '"_comment": "a", "_comment": "b", "// why": "c", "edit"'),
      'unused keys and nulls': clean.replace(
        '{',
        '{"//": "a", "//": "b", "__proto__": {}, "themes": 1, "lsp": null, "options": {"tui": {}},',
      ),
    }),
  )('%s', async ([, content]) => {
    const place = scratch();
    place.write(place.userConfig, content);
    const config = await open(place);
    expect([config.problems, config.current.disabledTools]).toEqual([[], ['bash']]);
    expect(subjects(config)).toEqual([{ kind: 'path', tool: 'edit', path: place.path('café') }]);
  });

  test.for<[string | Buffer, RegExp]>([
    ['{\r\n  "a": 1\r\n  "b": 2\r\n}', /:3: A comma is missing/],
    ['{\n"disabled_tools": "bash"}', /:2: "disabled_tools": expected array, received string/],
    ['{"providers": {"p": {"models": [\n{}]}}}', /:2: "providers.p.models.0.id"/],
    ['{"allow": {},\n"allow": {}}', /:2: "allow" appears twice/],
    ['{“allow”: {}}', /:1: .*straight double quotes/],
    ['{"allow": {"edit": ["C:\\code"]}}', /backslash/],
    ['[]', /:1: The file: expected object/],
    [Buffer.from(clean, 'latin1'), /:7: This text is not valid UTF-8/],
    [Buffer.from(clean, 'utf16le'), /UTF-16 without a byte order mark/],
    ['['.repeat(500_000), /nested more than 64 deep/],
    [JSON.stringify({ allow: { edit: Array(20_000).fill('a') } }), /more than 20,000 values/],
    [' '.repeat(1024 * 1024 + 1), /larger than 1 MB/],
  ])('names the fault %#', async ([content, message]) => {
    const place = scratch();
    place.write('crush.json', content);
    const [problem] = (await open(place)).problems;
    expect(problem.message).toMatch(message);
    expect(problem.message.startsWith(place.path('crush.json'))).toBe(true);
  });

  test('values that Crush lets pass mean "not set"', async () => {
    const place = scratch();
    place.configure({
      providers: { local: { models: [{ id: 'm', default_max_tokens: -1, cost_per_1m_in: -1, cost_per_1m_out: -1 }] } },
      mcp: { docs: { type: 'streamable-http', url: 'http://localhost:1', timeout: -1 } },
    });
    const { problems, current } = await open(place);
    expect([problems, current.providers.local.models]).toEqual([[], [{ id: 'm' }]]);
    expect(current.mcp.docs).toMatchObject({ type: undefined, url: 'http://localhost:1', timeoutSeconds: undefined });
  });

  test('a pipe in the place of the file does not hang the start', async () => {
    const place = scratch();
    place.sh('mkfifo crush.json');
    expect((await open(place)).problems[0].cause).toMatch(/not a regular file/);
  });
});

describe('changes', () => {
  test('a broken file pauses allow rules and keeps what it forbade, also after a restart', async () => {
    const place = scratch();
    place.configure({ allow: { bash: ['.'] }, lathe: { bans: { lift: ['curl'] } }, mcp: { docs: { command: 'x' } } });
    place.write(
      'crush.json',
      pretty({ disabled_tools: ['fetch'], mcp: { docs: { disabled: true } }, lathe: { deny: { commands: ['rm *'] } } }),
    );
    const running = await open(place);
    place.write('crush.json', '{');
    running.refresh();
    for (const config of [running, await open(place)]) {
      expect(config.current).toMatchObject({
        disabledTools: ['fetch'],
        bans: { lift: [] },
        mcp: { docs: { disabled: true } },
      });
      expect([subjects(config), subjects(config, 'deny')]).toEqual([[], [{ kind: 'command', pattern: 'rm *' }]]);
    }
    place.sh('rm crush.json');
    running.refresh();
    expect([running.problems, running.current.disabledTools, subjects(running).length]).toEqual([[], [], 1]);
  });

  test('listeners hear of a change in meaning only', async () => {
    const place = scratch();
    place.configure({ disabled_tools: ['bash'] });
    const config = await open(place);
    const listener = vi.fn();
    config.onChange(listener);
    place.write(place.userConfig, '// note\n{"disabled_tools": ["bash"]}');
    config.refresh();
    expect(listener).not.toHaveBeenCalled();
    place.configure({ disabled_tools: ['grep'] });
    config.refresh();
    expect(listener).toHaveBeenCalledOnce();
    expect(config.current.disabledTools).toEqual(['grep']);
  });

  test('a window does not wait for the login shell, and sees changes by itself', async () => {
    const place = scratch();
    place.configure({ disabled_tools: ['grep'] });
    const login = Promise.withResolvers<Record<string, string>>();
    const config = await open(place, { capabilities: { showsProject: true }, environment: () => login.promise });
    login.resolve(place.env);
    await expect.poll(() => config.current.disabledTools).toEqual(['grep']);
    await expect
      .poll(() => {
        place.write('crush.json', pretty({ disabled_tools: ['ls'] }));
        return config.current.disabledTools;
      })
      .toEqual(['grep', 'ls']);
  });
});
