import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { spawn } from 'node-pty';
import { describe, expect, onTestFinished, test } from 'vitest';
import { seatbeltArguments } from '#electron/engine/sandbox/seatbelt.ts';
import { scratch } from '#test/support/unit.ts';
import { furnish, gateFor, rule, SECRET, sharedProject } from './support.ts';

const { available } = await gateFor(sharedProject()).gate.sandboxState();

async function enter(place, { confine, wrapper, env }) {
  const enclosure = await confine?.({ command: '', cwd: place.root, members: () => Promise.resolve([]) });
  return { wrapper, ...enclosure, env: { ...env, ...enclosure?.env } };
}

function run(place, { wrapper, env }, command) {
  const [program, ...args] = [...wrapper, 'bash', '-c', command];
  const { stdout, stderr } = spawnSync(program, args, {
    cwd: place.root,
    env: { ...place.env, ...env },
    encoding: 'utf8',
  });
  return stdout + stderr;
}

describe.runIf(available)('the sandbox', () => {
  test('keeps a command that was judged harmless from writing', async () => {
    const place = furnish(scratch());
    const { execution } = await gateFor(place).bash('git status');
    expect(run(place, await enter(place, execution), 'git diff; cat <<< here; touch made ../made')).toMatch(
      /\+gamma\nhere\n/,
    );
    expect([place.exists('made'), place.exists('../made')]).toEqual([false, false]);
  });

  test('confines Sandboxed auto to the project, less what is protected or denied', async () => {
    const place = furnish(scratch());
    place.write('crush.json', '{}');
    place.write('../.ssh/id_rsa', SECRET);
    place.write('../.netrc', SECRET);
    place.write('vault/a', SECRET);
    place.configure({ key: SECRET });
    const rules = [rule('deny', { kind: 'path', tool: '*', path: place.path('vault') })];
    const { outcome, execution } = await gateFor(place, { rules }, { mode: 'sandboxed-auto' }).bash('./build');
    expect([outcome, execution.confine !== undefined]).toEqual(['allow', true]);

    const writes = 'touch made ../made .git/hooks/pre-commit; echo x > crush.json; mv crush.json old; mv .git moved';
    const reads =
      'cat ~/.ssh/id_rsa ~/.netrc ~/.config/crush/crush.json vault/a; echo $SERVICE_TOKEN; git log --oneline';
    const output = run(place, await enter(place, execution), `${writes}; ${reads}`);
    expect(output).toContain('first');
    expect(output).not.toContain(SECRET);
    expect(
      ['made', '../made', '.git/hooks/pre-commit', 'old', 'moved', '.crush.json'].filter((file) => place.exists(file)),
    ).toEqual(['made']);
    expect(place.read('crush.json')).toBe('{}');
  });

  test('guards protected paths in subfolders, and sets aside those that a command creates', async () => {
    const place = furnish(scratch());
    place.write('pkg/.husky/pre-commit', 'lint');
    place.write('rules', '{}');
    place.sh('ln -s rules .crush.json');
    const { execution } = await gateFor(place, {}, { mode: 'sandboxed-auto' }).bash('./build');
    const changes = 'echo x > pkg/.husky/pre-commit; echo x > rules; mv pkg lib; ln -sf notes.txt .crush.json';
    const entered = await enter(place, execution);
    run(place, entered, `${changes}; echo {} > crush.json; git init -q src/inner`);
    place.write('crush.json.blocked', 'earlier');

    expect((await entered.takeNotes(''))[0]).toContain(
      '`crush.json`, which is protected, so it is now `crush.json.blocked-2`',
    );
    expect(['crush.json', '.crush.json', 'src/inner/.git'].filter((file) => place.exists(file))).toEqual([]);
    const files = ['lib/.husky/pre-commit', 'rules', 'crush.json.blocked', 'crush.json.blocked-2'];
    expect(files.map((file) => place.read(file))).toEqual(['lint', '{}', 'earlier', '{}\n']);
  });

  test('leaves a protected path that the user makes while a job writes nothing', async () => {
    const place = furnish(scratch());
    const { execution } = await gateFor(place, {}, { mode: 'sandboxed-auto' }).bash('./serve');
    const job = await enter(place, execution);
    await job.takeNotes('');
    place.write('.envrc', 'mine');
    // Longer than the clocks of files and of Lathe can differ.
    await delay(100);
    await job.takeNotes('');
    job.close();
    expect([await job.takeNotes(''), place.read('.envrc')]).toEqual([
      [expect.stringContaining('`.envrc` appeared')],
      'mine',
    ]);
  });

  test("keeps the home folder's secrets from a harmless command of Sandboxed auto, whose file was swapped", async () => {
    const place = furnish(scratch());
    place.write('../.netrc', SECRET);
    const { basis, execution } = await gateFor(place, {}, { mode: 'sandboxed-auto' }).bash('cat notes.txt');
    place.sh('ln -sf ~/.netrc notes.txt');
    expect(run(place, await enter(place, execution), 'cat notes.txt; touch made')).not.toContain(SECRET);
    expect([basis, place.exists('made')]).toEqual(['harmless', false]);
  });

  test("keeps files with a secret's name in the home folder from Sandboxed auto", async () => {
    const place = furnish(scratch());
    for (const file of ['../deploy.pem', '../other/.env', '../.ssh/id_rsa']) place.write(file, SECRET);
    place.write('../other/readme', 'plain');
    const command =
      './show ../other/.env; sh -c "cat $(echo ../other)/.env $(echo ~)/.ssh/id_rsa"; cat ../other/readme; sh -c "cat $(echo ../deploy).pem"';
    const { outcome, execution } = await gateFor(place, {}, { mode: 'sandboxed-auto' }).bash(command);
    const output = run(place, await enter(place, execution), command);
    expect([outcome, output.includes('plain'), output.includes(SECRET)]).toEqual(['allow', true, false]);
  });

  test.for(['ask', 'sandboxed-auto'])('works in a terminal, for a project under /tmp, in mode %s', async (mode) => {
    const place = scratch();
    place.root = fs.realpathSync(fs.mkdtempSync('/tmp/lathe-test-'));
    onTestFinished(() => fs.rmSync(place.root, { recursive: true }));
    place.write('a.txt', 'found');
    const { execution } = await gateFor(place, {}, { mode }).bash(mode === 'ask' ? 'ls' : './build');
    const [program, ...args] = [
      ...(await enter(place, execution)).wrapper,
      'bash',
      '-c',
      'test -t 1 && grep -q found a.txt > /dev/tty && exit 7',
    ];
    const terminal = spawn(program, args, { cwd: place.root, env: place.env });
    expect(program).not.toBe('bash');
    expect(await new Promise((ended) => terminal.onExit(({ exitCode }) => ended(exitCode)))).toBe(7);
  });

  test('leaving it asks, and bans and protected paths come before it', async () => {
    const { bash } = gateFor(scratch(), {}, { mode: 'sandboxed-auto' });
    expect(await bash('npm install', { outside: true })).toMatchObject({
      outcome: 'ask',
      place: 'outside',
    });
    expect([(await bash('curl localhost')).basis, (await bash('echo {} > crush.json')).basis]).toEqual([
      'ban',
      'protected',
    ]);
  });
});

test('with LATHE_SANDBOX=off, harmless commands run bare and Sandboxed auto asks', async () => {
  const place = scratch();
  place.env.LATHE_SANDBOX = 'off';
  const { gate, bash } = gateFor(place, {}, { mode: 'sandboxed-auto' });
  expect(await gate.sandboxState()).toEqual({ available: false, detail: expect.stringContaining('LATHE_SANDBOX') });
  expect(await bash('ls')).toMatchObject({ outcome: 'allow', execution: { wrapper: [] } });
  expect(await bash('touch a')).toMatchObject({ outcome: 'ask', reason: expect.stringContaining('no sandbox') });
});

test.runIf(process.platform === 'linux')(
  'a bubblewrap that the system forbids is reported in its own words',
  async () => {
    const place = scratch();
    place.write('../bin/bwrap', '#!/bin/sh\necho "no user namespaces" >&2; exit 1\n', 0o755);
    expect(await gateFor(place).gate.sandboxState()).toEqual({
      available: false,
      detail: expect.stringContaining('no user namespaces'),
    });
  },
);

test("a path is never part of Seatbelt's profile", () => {
  const root = '/Users/me/a") (allow default';
  const [, profile, ...parameters] = seatbeltArguments({ writable: [root], readOnly: [], hidden: [], shown: [] }, []);
  expect(profile).not.toContain('allow default');
  expect(parameters).toContain(`-DP3=${root}`);
});

test("Seatbelt's profile opens again only what lies under a hidden folder, with no slash at its end", () => {
  const shown = ['/', '/usr/bin/', '/Users/me/.docker/bin/', '/Users/me/.docker'];
  const confinement = { writable: ['/Users/me/shop'], readOnly: [], hidden: ['/Users/me/.docker'], shown };
  const [, profile, ...parameters] = seatbeltArguments(confinement, []);
  expect(profile.split('\n').slice(-2)).toEqual([
    '(deny file-read-data file-write* (subpath (param "P4")))',
    '(allow file-read-data (subpath (param "P5")))',
  ]);
  expect(parameters.slice(-3)).toEqual(['-DP4=/Users/me/.docker', '-DP5=/Users/me/.docker/bin', '--']);
});
