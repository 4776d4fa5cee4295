import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { spawnServer } from '#electron/engine/terminal/spawn-server.ts';
import { openShell } from '#test/support/shell.ts';

test.each([
  ['echo out; echo err >&2; exit 42', 'out\nerr\n\nExit code 42.'],
  ['true', '(no output)\n\nExit code 0.'],
  ['kill -KILL $$', '(no output)\n\nExit code 137, which usually means SIGKILL.'],
  ['echo before; kill 0', 'before\n\nExit code 143, which usually means SIGTERM.'],
  ["printf 'a\\tb é 🙂'", 'a\tb é 🙂\n\nExit code 0.'],
  ["cat <<'END'\n$HOME `x` !bang\nEND", '$HOME `x` !bang\n\nExit code 0.'],
  ['[[ -t 1 && -t 2 ]] && echo terminal', 'terminal\n\nExit code 0.'],
  ['echo late > >(cat)', 'late\n\nExit code 0.'],
  ["printf 'a\\fb'", 'a\nb\n\nExit code 0.'],
  ['env | grep ^LATHE_ | grep -vc ^LATHE_TREE', '0\n\nExit code 1.'],
])('%s', async (command, expected) => {
  const { content, failed } = await openShell().bash(command);
  expect(content.replace(/ Processes that.*/, '')).toBe(expected);
  expect(failed).toBe(!expected.endsWith(' 0.'));
});

test('nothing from a profile, the environment or an earlier command changes what a command means', async () => {
  const { bash, place } = openShell({ env: { 'BASH_FUNC_pwd%%': '() { echo hijacked; }', SHELLOPTS: 'xtrace' } });
  for (const file of ['.bashrc', '.bash_profile', '.env']) place.write(`../${file}`, 'echo hijacked');
  place.write('../elsewhere/src/x', '');
  place.write('src/x', '');
  Object.assign(place.env, { BASH_ENV: place.path('../.env'), CDPATH: place.path('../elsewhere') });
  await bash('cd /; export LEFT=over');
  expect((await bash('cd src; pwd; echo "[$LEFT]"')).content).toBe(`${place.path('src')}\n[]\n\nExit code 0.`);
});

test('working_dir is judged and used by its real path, and bad input names its cause', async () => {
  const { bash, place } = openShell();
  place.sh('mkdir real; ln -s real link; touch file');
  const { effects, content } = await bash('pwd', { working_dir: 'link' });
  expect(effects).toEqual([{ kind: 'command', command: 'pwd', description: 'Test', cwd: place.path('real') }]);
  expect(content).toContain(place.path('real'));
  await expect(bash('pwd', { working_dir: 'gone' })).rejects.toThrow('does not exist');
  await expect(bash('pwd', { working_dir: 'file' })).rejects.toThrow('is not a folder');
  await expect(bash('a\0b')).rejects.toThrow('NUL');
  await expect(bash(`: ${'x'.repeat(128_000)}`)).rejects.toThrow('128 kB');
  expect((await bash(`: ${'x'.repeat(127_000)}`)).failed).toBe(false);
});

test('over many commands, no tail is lost and no descriptor stays open', async () => {
  const { bash } = openShell();
  const descriptors = () => readdirSync('/dev/fd').length;
  await bash('true');
  const before = descriptors();
  for (let i = 0; i < 100; i++) expect((await bash('seq 2500; echo END')).content).toContain('\n2500\nEND\n');
  await expect.poll(descriptors).toBeLessThanOrEqual(before);
});

test('a stray return of the cursor, as binary output holds, does not bury the tail', async () => {
  const { content } = await openShell().bash("printf '%0499d\\n' $(seq 150); printf '\\0338'; echo END");
  expect(content.slice(-25_000)).toContain('\nEND');
});

test('long output keeps both ends, and all of it is saved', async () => {
  const { bash, place } = openShell();
  const { content } = await bash('seq 100000');
  expect(content).toMatch(/^1\n2\n[^]*characters of the output left out[^]*\n100000\n\nExit code 0\.$/);
  expect(content.length).toBeLessThan(31_000);
  const path = /is in (\S+),/.exec(content)![1];
  expect(path).toContain(`${place.dataDir}/output/chat/`);
  expect(readFileSync(path, 'utf8')).toBe(place.sh('seq 100000'));
});

test('git waits for no pager and no editor, even where the user could answer', async () => {
  const { bash, place } = openShell({ attended: true });
  place.sh('seq 900 > f');
  place.commitAll();
  place.sh("echo x >> f; git config core.pager 'sleep 300'; git config core.editor 'sleep 300 #'");
  expect((await bash('git log -p')).content).toMatch(/\+900\n\nExit code 0/);
  expect((await bash('git commit -a')).content).toMatch(/empty commit message[^]*Exit code 1/);
});

test.each(['less', 'more'])('%s, named outright, prints everything and returns', async (pager) => {
  const { bash, place } = openShell({ attended: true });
  place.write(`../bin/${pager}`, '#!/bin/sh\n[ -t 1 ] && sleep 300\ncat "$@"\n', 0o755);
  expect((await bash(`seq 900 | ${pager}`)).content).toMatch(/^1\n[^]*\n900\n\nExit code 0\.$/);
  expect((await bash(`${pager} missing`)).content).toMatch(/Exit code 1\.$/);
});

test('where nobody can type, a full-screen program does not hold the call', async () => {
  const { bash } = openShell();
  const { content } = await bash("printf '\\033[?1049hmenu'; sleep 300", { auto_background_after: 3600 });
  expect(content).toMatch(/menu\n\nStill running\. It is a full-screen program.*shell_id/);
});

test('where nobody can type, standard input and the terminal both end', async () => {
  const { content } = await openShell().bash('cat; read a </dev/tty; echo $?; read -s b </dev/tty; echo $?');
  expect(content).toBe('1\n1\n\nExit code 0.');
});

test("neither a command nor a server inherits a descriptor of another command's terminal", async () => {
  const { bash, place } = openShell();
  const check = 'for fd in {3..99}; do [[ -t $fd ]] && echo "open: $fd"; done; echo checked';
  await bash('sleep 300', { run_in_background: true });
  expect((await bash(check)).content).toBe('checked\n\nExit code 0.');
  const server = await spawnServer('bash', ['-c', check], { cwd: place.root, env: place.env });
  expect(await text(server.child.stdout)).toBe('checked\n');
});
