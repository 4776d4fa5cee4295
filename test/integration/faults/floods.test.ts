import { execFile } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Transcript } from '#electron/engine/agent/transcript.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import { MAX_LINES_PER_SECOND } from '#electron/engine/terminal/line-rate.ts';
import { spawnServer } from '#electron/engine/terminal/spawn-server.ts';
import { runTurn } from '#test/support/cli.ts';
import { sendDelta } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

test.each(['stdout', 'stderr'] as const)(
  "a server's endless %s is read at a bounded rate, from its first line, and named once",
  async (name) => {
    const { root, env } = scratch();
    const onFlood = vi.fn();
    const started = performance.now();
    const server = await spawnServer(
      'sh',
      ['-c', `read go; (echo first; yes 'debug: polling') >&${name === 'stdout' ? 1 : 2}`],
      { cwd: root, env, onFlood },
    );
    onTestFinished(() => server.stop());
    let text = '';
    server.child[name].on('data', (chunk) => (text += chunk));
    server.child.stdin.write('\n');
    await expect.poll(() => onFlood.mock.calls).toEqual([[expect.stringContaining('lines a second')]]);
    const seconds = Math.ceil((performance.now() - started) / 1000);
    expect(text.startsWith('first\n')).toBe(true);
    expect(text.split('\n').length).toBeLessThan(seconds * MAX_LINES_PER_SECOND * 2);
  },
);

test('a reply that never ends is refused', async () => {
  const endless = (response) => {
    const more = () =>
      response.destroyed || (sendDelta(response, { content: 'word '.repeat(20_000) }), response.once('drain', more));
    more();
  };
  const run = await runTurn(scratch(), [endless]);
  expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining('larger than 4,000,000 characters') });
});

test('a streaming reply is still saved when the clock is set back', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const save = vi.fn();
  const transcript = new Transcript([], { save, remove() {}, publish() {} });
  transcript.put({
    id: 'a',
    at: 0,
    kind: 'assistant',
    text: 'One',
    reasoning: '',
    state: 'streaming',
    model: { provider: '', model: '' },
  });
  vi.setSystemTime(Date.now() - 3_600_000);
  vi.advanceTimersByTime(2000);
  transcript.append('a', 'text', ' two');
  expect(save).toHaveBeenLastCalledWith([expect.objectContaining({ text: 'One two' })]);
});

test('a new store opens while another process is in the middle of making it', async () => {
  const place = scratch();
  place.write(`${place.dataDir}/lathe.db`, '');
  const holder = `const store = new (require('node:sqlite').DatabaseSync)(process.argv[1]); store.exec('BEGIN IMMEDIATE'); console.log(); setTimeout(() => store.exec('ROLLBACK'), 500)`;
  const other = execFile(process.execPath, ['-e', holder, `${place.dataDir}/lathe.db`]);
  await new Promise((held) => other.stdout!.once('data', held));
  const database = openDatabase(place.dataDir, () => {});
  expect(database.prepare('PRAGMA journal_mode').get()).toEqual({ journal_mode: 'wal' });
  database.close();
});

test('a data folder that cannot be written is named', () => {
  const place = scratch();
  place.write('blocked', '');
  expect(() => openDatabase(place.path('blocked/lathe'), () => {})).toThrow(
    `its data folder, ${place.path('blocked/lathe')}`,
  );
});
