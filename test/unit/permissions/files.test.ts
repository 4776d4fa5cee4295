import { describe, expect, test } from 'vitest';
import { isSecret } from '#electron/base/secret-names.ts';
import { scratch } from '#test/support/unit.ts';
import { furnish, gateFor, rule, sharedProject, usesOf } from './support.ts';

const place = sharedProject();
const everything = [rule('allow', { kind: 'tool', tool: '*' })];
const under = (effect, tool, path) => rule(effect, { kind: 'path', tool, path: place.path(path) });

describe('reading', () => {
  const { read, gate, actor } = gateFor(
    place,
    {},
    { skillFolders: () => [place.path('../skills'), place.path('links/out')] },
  );

  test.for(['notes.txt', '.env.example', '../skills/pdf/SKILL.md', '../.data/lathe/output/chat/1.log'])(
    '%s is read unasked',
    async (file) => {
      expect(await read(file)).toMatchObject({ outcome: 'allow', basis: 'harmless' });
    },
  );

  test.for([
    '.env',
    '../outside/private.txt',
    'links/file',
    '../shop-two/a',
    '../skills/.env',
    '../.data/lathe/output/other/1.log',
  ])('%s asks', async (file) => {
    expect((await read(file)).outcome).toBe('ask');
  });

  test('a search leaves secrets out, and a listing shows their names', () => {
    const reveals = (tool, file) => gate.mayReveal(tool, place.path(file), usesOf(tool)[0], actor);
    expect([reveals('grep', '.env'), reveals('grep', 'notes.txt'), reveals('ls', '.env')]).toEqual([false, true, true]);
  });

  test('secrets are told by their names', () => {
    const secret = ['.env.local', 'prod.env', '.ENV', 'id_ed25519', 'tls.key', 'a.pem', '.npmrc', '.aws/config'];
    const plain = ['.env.sample', 'id_rsa.pub', 'env.ts', 'key.ts', 'environment.json', 'secrets.test.ts'];
    expect([...secret, ...plain].filter((name) => isSecret(place.path(name)))).toEqual(secret);
  });
});

describe('writing', () => {
  test('an allow list covers its tool and whole segments of its path', async () => {
    const { write } = gateFor(place, { rules: [under('allow', 'edit', 'src')] });
    const calls = [
      ['src/a', 'edit'],
      ['src/a', 'multiedit'],
      ['src/a', 'write'],
      ['src-old/a', 'edit'],
      ['src/../a', 'edit'],
    ];
    const verdicts = await Promise.all(calls.map(([file, tool]) => write(file, tool)));
    expect(verdicts.map(({ outcome }) => outcome)).toEqual(['allow', 'allow', 'ask', 'ask', 'ask']);
  });

  test.for([
    'crush.json',
    'src/.crush.json',
    'Crush.JSON',
    '.git/hooks/pre-commit',
    '.git/config',
    '../.bashrc',
    '../.config/crush/crush.json',
    '../.data/lathe/lathe.db',
  ])('%s asks even under an allow list, by any route', async (file) => {
    const { write, bash } = gateFor(place, { rules: everything }, { mode: 'accept-edits' });
    const routes = [
      `echo x > ${file}`,
      `cd src && echo x >> ../${file}`,
      `sh -c 'echo x | tee ${file}'`,
      `cp notes.txt ${file}`,
      `echo x > "$(echo ${file})"`,
    ];
    for (const verdict of [await write(file), ...(await Promise.all(routes.map((route) => bash(route))))]) {
      expect(verdict).toMatchObject({ outcome: 'ask', basis: 'protected', offers: [] });
    }
  });

  test('the target of a protected link is protected', async () => {
    const own = furnish(scratch());
    own.sh(
      'ln -s src/rules.json crush.json && ln -s shop/profile ../.zshrc && ln -s ../../check.sh .git/hooks/pre-push',
    );
    const { write } = gateFor(own, { rules: everything });
    for (const file of ['src/rules.json', 'profile', 'check.sh']) expect((await write(file)).basis).toBe('protected');
  });

  test('a deny rule holds by absolute path, by ../ and through a link, and is named', async () => {
    const denial = under('deny', 'edit', '../outside');
    const { write, bash } = gateFor(place, { rules: [...everything, denial] }, { yolo: true });
    for (const file of [place.path('../outside/private.txt'), '../outside/private.txt', 'links/out/private.txt']) {
      for (const verdict of [
        await write(file, 'edit'),
        await write(file),
        await bash(`echo x > ${file}`),
        await bash(`rm ${file}`),
      ]) {
        expect(verdict).toMatchObject({
          outcome: 'refuse',
          ruleId: denial.id,
          reason: expect.stringContaining('crush.json'),
        });
      }
    }
  });

  test('a call with several effects gets the gravest verdict, and an offer that covers them all', async () => {
    const { judge, writing } = gateFor(place);
    expect((await judge('edit', writing('src/a'), writing('crush.json'))).basis).toBe('protected');
    const { offers } = await judge('edit', writing('src/a'), writing('docs/b'));
    expect(offers.map(({ label }) => label)).toEqual([
      'edits under `src/` and edits under `docs/`',
      'edits anywhere in this project',
    ]);
  });
});

test('a grant for a folder covers every way of editing or reading it, and not its secrets', async () => {
  const { gate, actor, write, read } = gateFor(furnish(scratch()));
  for (const verdict of [await write('src/a', 'edit'), await read('../outside/private.txt')]) {
    gate.grant(
      verdict.offers.find(({ label }) => label.includes('under')),
      'chat',
      actor,
    );
  }
  const allowed = [write('src/deep/b'), write('src/b', 'multiedit'), read('../outside', 'grep')];
  const asked = [write('src/.env'), write('b'), write('../outside/a'), read('../outside/.env')];
  expect((await Promise.all([...allowed, ...asked])).map(({ outcome }) => outcome).join(' ')).toBe(
    'allow allow allow ask ask ask ask',
  );
});

test('modes', async () => {
  const outcomes = async (mode, rules = []) => {
    const { read, write, bash } = gateFor(place, { rules }, { mode });
    const calls = [
      read('notes.txt'),
      bash('ls'),
      write('a'),
      write('../a'),
      write('.env'),
      bash('touch a'),
      bash('cat .env'),
    ];
    return (await Promise.all(calls)).map(({ outcome }) => outcome).join(' ');
  };
  expect(await outcomes('ask')).toBe('allow allow ask ask ask ask ask');
  expect(await outcomes('accept-edits')).toBe('allow allow allow ask ask ask ask');
  expect(await outcomes('plan')).toBe('allow allow refuse refuse refuse refuse ask');
  expect(await outcomes('plan', everything)).toBe('allow allow refuse refuse refuse refuse allow');
});

test('--yolo waives every prompt, and no refusal', async () => {
  const rules = [rule('deny', { kind: 'tool', tool: 'todos' })];
  const { write, bash, judge, fetch } = gateFor(place, { rules, disabledTools: ['fetch'] }, { yolo: true });
  const calls = [write('crush.json'), bash('rm -r src'), judge('agent'), judge('todos'), fetch('https://example.com')];
  expect((await Promise.all(calls)).map(({ basis }) => basis)).toEqual([
    'yolo',
    'yolo',
    'harmless',
    'deny-rule',
    'disabled',
  ]);
});

test('hosts match whole, and a deny rule comes first', async () => {
  const host = (effect, name) => rule(effect, { kind: 'host', host: name });
  const { fetch } = gateFor(place, {
    rules: [host('allow', '*.example.com'), host('deny', 'x.example.com'), host('allow', 'localhost:3000')],
  });
  const urls = [
    'https://a.example.com/',
    'https://X.example.com./',
    'https://badexample.com/',
    'https://a.example.com@other.test/',
    'http://localhost:3000/',
    'http://localhost/',
  ];
  expect((await Promise.all(urls.map(fetch))).map(({ outcome }) => outcome)).toEqual([
    'allow',
    'refuse',
    'ask',
    'ask',
    'allow',
    'ask',
  ]);
});

test('an MCP tool asks until it is granted, and the grant covers no other', async () => {
  const { judge, gate, actor } = gateFor(furnish(scratch()));
  const use = (tool) => judge(`mcp_docs_${tool}`, { kind: 'mcp', server: 'docs', tool, input: {} });
  gate.grant((await use('Find')).offers[0], 'chat', actor);
  expect([(await use('Find')).outcome, (await use('delete')).outcome]).toEqual(['allow', 'ask']);
});
