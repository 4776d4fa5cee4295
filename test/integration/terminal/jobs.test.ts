import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MAX_RUNNING_JOBS } from '#electron/engine/terminal/terminals.ts';
import { serve, startLathe } from '#test/support/cli.ts';
import { ESCAPEES, lingerers } from '#test/support/processes.ts';
import { bash as bashCall } from '#test/support/scripted-model.ts';
import { openShell } from '#test/support/shell.ts';
import { scratch } from '#test/support/unit.ts';

const until = (file: string) => `until [ -e ${file} ]; do sleep 0.02; done`;

test('a slow command becomes a job, whose output is read once and whose end is heard once', async () => {
  const { bash, output, shell, place } = openShell();
  const started = await bash(`echo early; ${until('go')}; echo late; exit 3`, { auto_background_after: 0.2 });
  const id = started.metadata.shellId;
  expect(started.content).toContain(`Still running. It is a background job, shell_id: ${id}`);
  let heard = started.content;
  await expect.poll(async () => (heard += (await output(id)).content)).toContain('early');
  expect((await output(id, 0.05)).content).toBe('(no new output)\n\nStill running.');

  place.write('go', '');
  await shell.job(id!).ended;
  expect(shell.takeNews('another chat')).toEqual([]);
  expect(shell.takeNews('chat')).toEqual([expect.stringContaining(`${id} (Test) has ended. Exit code 3.`)]);
  expect(shell.takeNews('chat')).toEqual([]);
  expect((await output(id)).content).toBe('late\n\nExit code 3.');
  await expect(output('nothing')).rejects.toThrow('There is no job "nothing"');
});

test('waiting for a job gives its end, which is then no news', async () => {
  const { bash, output, shell } = openShell();
  const { metadata } = await bash('echo built', { run_in_background: true });
  expect((await output(metadata.shellId, true)).content).toBe('built\n\nExit code 0.');
  expect(shell.takeNews('chat')).toEqual([]);
});

test.each([
  ['in the background', './linger &'],
  ['in its own session, after a double fork', `(perl -MPOSIX -e 'setsid; exec "./linger"' &);`],
  ['that keeps printing', './linger | cat & while :; do echo tick; sleep 0.01; done &'],
])('a child left %s does not hang the call, and is a job', async (_, child) => {
  const { bash, kill, place, shell } = openShell();
  const { started, alive } = lingerers(place);
  const { content, metadata } = await bash(`${child} echo ready`);
  expect(content).toMatch(/ready[^]*Exit code 0\. Processes that it started run on\..*shell_id/);
  await expect.poll(started).toBe(1);
  expect([alive(), shell.runningJobs().length]).toEqual([1, 1]);
  await kill(metadata.shellId);
  expect([alive(), shell.runningJobs().length]).toEqual([0, 0]);
});

const DAEMON = `(env -i perl -MPOSIX -e 'setsid; exec "./linger"' &);`;

test.runIf(process.platform === 'linux')(
  'a daemon that sheds its parent, session and environment is a job',
  async () => {
    const { bash, kill, place } = openShell();
    const { started, alive } = lingerers(place);
    const { metadata } = await bash(`${DAEMON} ${until('../pids')}`);
    await expect.poll(started).toBe(1);
    await kill(metadata.shellId);
    expect(alive()).toBe(0);
  },
);

test('a job ends by itself when its last survivor does', async () => {
  const { bash, output, place } = openShell();
  const { metadata } = await bash(`(${until('go')}; echo bye) &`);
  place.write('go', '');
  expect((await output(metadata.shellId, true)).content).toBe('bye\n\nExit code 0.');
});

test.each(['abort', 'stopChat', 'close'])('%s ends every process', async (how) => {
  const { bash, place, shell } = openShell();
  const { started, alive } = lingerers(place);
  const turn = new AbortController();
  const running = bash(`echo so far; ${ESCAPEES} ./linger`, {}, { signal: turn.signal });
  await expect.poll(started).toBe(5);
  if (how === 'abort') turn.abort();
  else await shell[how]('chat');
  expect(await running).toMatchObject({ content: expect.stringMatching(/^so far\n[^]*Stopped/), failed: true });
  expect(alive()).toBe(0);
});

test('a command stopped as it starts is ended too, and other chats are left alone', async () => {
  const { bash, place, shell } = openShell();
  const { alive } = lingerers(place);
  const other = await bash('sleep 300', { run_in_background: true }, { chatId: 'other' });
  for (let i = 0; i < 10; i++) {
    await bash('./linger', { run_in_background: true });
    await shell.stopChat('chat');
  }
  expect(alive()).toBe(0);
  expect(shell.runningJobs().map(({ id }) => id)).toEqual([other.metadata.shellId]);
});

test('a stopped command gets to clean up', async () => {
  const { bash, kill, place } = openShell();
  const { metadata } = await bash("trap 'echo cleaned; exit' TERM; sleep 300 & touch up; wait", {
    run_in_background: true,
  });
  await expect.poll(() => place.exists('up')).toBe(true);
  expect((await kill(metadata.shellId)).content).toMatch(/cleaned\n\nStopped\.$/);
});

test('one job too many is refused', async () => {
  const { bash } = openShell();
  for (let i = 0; i < MAX_RUNNING_JOBS; i++) await bash('sleep 300', { run_in_background: true });
  await expect(bash('true')).rejects.toThrow('50 jobs are running');
});

test('endless output stays capped on disk, and can be stopped', async () => {
  const { bash, kill, place } = openShell({ attended: true });
  const flood = 'yes "$(printf %0500d 0)"';
  const { metadata } = await bash(`echo FIRST; ${flood} | head -c 30000000; touch full; ${flood}`, {
    run_in_background: true,
  });
  await expect.poll(() => place.exists('full'), { timeout: 100_000 }).toBe(true);
  expect((await kill(metadata.shellId)).content).toMatch(/^FIRST\n[^]*Its first 9 MB[^]*Stopped\.$/);
  const folder = `${place.dataDir}/output/chat`;
  expect(readdirSync(folder).map((name) => statSync(`${folder}/${name}`).size <= 10_000_000)).toEqual([true]);
});

test('after kill -9 of the app, its jobs do not run on', async () => {
  const place = scratch();
  const { started, alive } = lingerers(place);
  await serve(place, [
    bashCall(ESCAPEES),
    bashCall(`${process.platform === 'linux' ? DAEMON : './linger &'} ./linger`),
  ]);
  const { child } = startLathe(place, ['run', '--yolo', 'Start them.']);
  await expect.poll(started).toBe(6);
  expect(alive()).toBe(6);
  child.kill('SIGKILL');
  await expect.poll(alive).toBe(0);
});
