import fs, { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openShell } from '#test/support/shell.ts';

const question = `const lines = require('readline').createInterface(process.stdin, process.stdout);
lines.question('Name? ', (name) => (console.log('got ' + name), lines.close()));`;

test.each([
  ['a bare read', 'head -n 1 | sed "s/^/got /"'],
  ['a read of the terminal device', 'read -p "Name: " name </dev/tty; echo "got $name"'],
  ['a program that polls', `ELECTRON_RUN_AS_NODE=1 '${process.execPath}' question.cjs`],
  ['a full-screen program', `printf '\\033[?1049h'; read -t 300 name; printf '\\033[?1049l'; echo "got $name"`],
])('%s shows as waiting, and takes the answer', async (_, command) => {
  const { bash, shell, latest, place, events } = openShell({ attended: true });
  place.write('question.cjs', question);
  const running = bash(command);
  await expect.poll(() => latest()?.state).toBe('waiting');
  expect(events.at(-1)).toMatchObject(['shell.changed', [{ state: 'waiting' }]]);
  for (const key of 'Grace\r') await shell.terminal(latest()!.id)!.write(key);
  expect((await running).content).toContain('got Grace');
});

test('a quiet command is not taken to be waiting', async () => {
  const { bash, events } = openShell({ attended: true });
  await bash('printf "Building: "; sleep 1.5 | cat');
  expect(JSON.stringify(events)).not.toContain('waiting');
});

test('hidden input reaches neither the model nor the disk, even if the program prints it', async () => {
  const { bash, shell, latest, events } = openShell({ attended: true });
  const running = bash('read -sp "Password: " word; echo; echo "${#word} $word"; seq 20000');
  await expect.poll(() => latest()?.state).toBe('waiting');
  for (const keys of ['hunter', 'x', '\x7f', '2\r']) await shell.terminal(latest()!.id)!.write(keys);
  const { content } = await running;
  expect(content).toMatch(/^Password: \n7 \[hidden input\]\n/);
  const saved = readFileSync(/is in (\S+),/.exec(content)![1], 'utf8');
  expect(content + saved + JSON.stringify(events)).not.toContain('hunter');
});

test.each([
  ['with spaces around it', ' hunter2  \r other \r'],
  ['after a word was erased', 'wrong \x17hunter2\rother\r'],
  ['as the second line of a paste', 'first\rhunter2\r'],
])('hidden input is masked when typed %s', async (_, keys) => {
  const { bash, shell, latest } = openShell({ attended: true });
  const running = bash('stty -echo; read a; read b; echo "$a,$b"');
  await expect.poll(() => latest()?.state).toBe('waiting');
  await shell.terminal(latest()!.id)!.write(keys);
  expect((await running).content).toBe('[hidden input],[hidden input]\n\nExit code 0.');
});

test('a long paste waits for a program that is not reading, arrives whole, and is never written from another thread', async () => {
  const { bash, shell, latest, place } = openShell({ attended: true });
  const running = bash('stty raw -echo; touch ready; until [ -e go ]; do sleep 0.02; done; head -c 400003 > got');
  await expect.poll(() => place.exists('ready')).toBe(true);
  const threaded = vi.spyOn(fs, 'write');
  onTestFinished(() => threaded.mockRestore());
  const paste = 'é🙂 x'.repeat(50_000);
  for (const text of [paste, 'end']) await shell.terminal(latest()!.id)!.write(text);
  place.write('go', '');
  await running;
  expect(place.read('got') === `${paste}end`).toBe(true);
  expect(threaded).not.toHaveBeenCalled();
});

test('the user can send a command to the background, or interrupt it', async () => {
  const { bash, shell, latest, output } = openShell({ attended: true });
  const running = bash('cat');
  await expect.poll(() => latest()?.state).toBe('waiting');
  const job = shell.job(latest()!.id);
  job.moveToBackground('user');
  expect((await running).content).toMatch(/The user sent it to the background.*seems to wait for input/);
  await job.write('\x03');
  expect((await output(job.id, true)).content).toContain('Exit code 130, which usually means SIGINT.');
});

test("the user's own shell reads their profile, resizes, and is no job", async () => {
  const { shell, place } = openShell({ attended: true });
  place.write('../.bashrc', 'alias size="stty size"');
  const id = await shell.openOwnShell({ unlessOpen: true });
  expect(await shell.openOwnShell({ unlessOpen: true })).toBe(id);
  shell.terminal(id)!.resize(71, 13);
  await shell.terminal(id)!.write('size > size.txt; exit\r');
  await expect.poll(() => shell.terminal(id)!.isOver).toBe(true);
  expect(place.read('size.txt')).toBe('13 71\n');
  expect(shell.list()).toEqual([]);
  expect(await shell.openOwnShell({ unlessOpen: true })).not.toBe(id);
});
