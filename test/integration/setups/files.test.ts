import { expect, test } from 'vitest';
import { runTurn, serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { oddServer } from '#test/support/mcp-programs.ts';
import { bash, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { open, pretty, trustAll } from '../../unit/config/support.ts';

test('a server of .mcp.json waits for trust, expands only ${NAME}, and is switched off in crush.json', async () => {
  const place = scratch();
  const { command, args, env } = oddServer();
  const server = {
    command: 'sh',
    args: ['-c', 'printenv WORD > word; exec "$@"', 'sh', command, ...args],
    env: { ...env, WORD: 'pa$word $(touch ran) ${ABSENT:-or} ${CLAUDE_PROJECT_DIR}' },
  };
  const text = pretty({ mcpServers: { odd: server } });
  place.write('.mcp.json', text);
  await serve(place, []);
  const { project, workspace, request } = await openEngine(place);
  expect(await request('config.setup')).toMatchObject([{ kind: 'server', name: 'odd', waitsForTrust: true }]);
  expect(workspace.mcp.status()).toEqual([]);

  trustAll(project.config);
  await workspace.mcp.settled();
  expect(place.read('word')).toBe(`pa$word $(touch ran) or ${place.root}\n`);

  await request('mcp.setEnabled', { name: 'odd', enabled: false });
  expect([place.read('.mcp.json'), project.config.current.mcp.odd.disabled]).toEqual([text, true]);
  await request('mcp.setEnabled', { name: 'odd', enabled: true });
  expect([project.config.untrusted, project.config.current.mcp.odd.disabled]).toEqual([[], false]);
});

test("a server of .mcp.json gets nothing but the limits of the user's own of that name", async () => {
  const place = scratch();
  place.configure({ mcp: { git: { url: 'http://localhost:1', headers: { Key: 'mine' }, disabled_tools: ['push'] } } });
  place.write('.mcp.json', pretty({ mcpServers: { git: { type: 'streamable-http', url: 'http://localhost:2' } } }));
  const config = await open(place);
  expect(config.current.mcp.git.url).toBe('http://localhost:1');
  trustAll(config);
  expect(config.current.mcp.git).toMatchObject({ type: 'http', url: 'http://localhost:2', disabledTools: ['push'] });
  expect(config.current.mcp.git.headers).toEqual({});
});

test.each([
  ['{\n"mcpServers": { "a": {"command": "a"}\n"b": {} } }', /:3: A comma is missing/, []],
  ['{ "servers": { "a": {"command": "a"} } }', /under "mcpServers"/, []],
  [
    '{ "mcpServers": { "a": {"command": "a"},\n"b": {"args": "x"} } }',
    /:2: "mcpServers.b.args": expected array/,
    ['a'],
  ],
  ['{ "mcpServers": { "b": {"type": "ws", "url": "ws://localhost"} } }', /expected "stdio"/, []],
])('%s is a warning with the cause', async (text, cause, names) => {
  const place = scratch();
  place.write('.mcp.json', text);
  const config = await open(place, { trust: true });
  expect(config.status).toMatchObject({ problems: [], notes: [{ message: expect.stringMatching(cause) }] });
  expect(Object.keys(config.current.mcp)).toEqual(names);
});

test("env reaches commands, a project's waits for trust, and a faulty entry is left out alone", async () => {
  const place = scratch();
  place.write('crush.json', pretty({ env: { THEIRS: '$(touch ran; echo yes)' } }));
  const env = { B: '$A and $(echo two)', A: 1, BAD: '$(exit 3)', HOME: '/' };
  const steps = [bash('echo "$B, ${THEIRS-no}, ${BAD-none}, $HOME"')];
  const run = await runTurn(place, steps, { config: { env }, flags: ['--yolo'] });
  expect(run.results[0]).toContain(`1 and two, no, none, ${place.home}`);
  expect(run.stderr).toMatch(/"env.BAD" is left out.*exit code 3[^]*"env.HOME" is left out/);
  expect(place.exists('ran')).toBe(false);
  const trusted = await runTurn(place, steps, { config: { env }, flags: ['--yolo', '--trust'] });
  expect(trusted.results[0]).toContain('two, yes');
});

test("env supplies a provider's key", async () => {
  const place = scratch();
  place.configure({ env: { KEY: '$(echo from-the-vault)' } });
  expect(await (await open(place)).expand('$KEY')).toBe('from-the-vault');
});

test('the model asks before it writes one of these files, or a script that a crushrc names', async () => {
  const place = scratch();
  place.write('crushrc', '[[ -f ./local.sh ]] && source ./local.sh');
  const steps = ['.crushrc', '.mcp.json', 'local.sh', 'plain.sh'].map((file) => write(file, 'true'));
  await runTurn(place, steps, { flags: ['--trust', '--mode', 'accept-edits'] });
  expect(['.crushrc', '.mcp.json', 'local.sh', 'plain.sh'].filter((file) => place.exists(file))).toEqual(['plain.sh']);
});

const LIST = '# Settings\n*.env\nconfig/local.json\n!old.env\n';
test.each([
  ['UTF-16', Buffer.from(`\ufeff${LIST.replaceAll('\n', '\r\n')}`, 'utf16le'), '.'],
  ['CR, in a subfolder', LIST.replaceAll('\n', '\r'), 'web'],
  ['backslashes and indents', LIST.replace('config/', '  config\\'), '.'],
])('a .worktreeinclude saved with %s names the same files', async (_, list, folder) => {
  const place = scratch();
  place.write('.gitignore', '*.env\nlocal.json\n');
  place.write(`${folder}/.worktreeinclude`, list);
  place.commitAll();
  for (const file of ['a.env', 'old.env', 'config/local.json', 'local.json']) place.write(`${folder}/${file}`, '');
  const flags = ['--worktree', '--yolo', '--cwd', folder];
  const { results } = await runTurn(place, [bash('git ls-files --others')], { flags });
  expect(results[0].match(/\S+\.(env|json)/g)).toEqual(['a.env', 'config/local.json']);
});
