import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { launcher, runTurn, serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, edit, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const canMount = spawnSync('bwrap', ['--dev-bind', '/', '/', '--size', '4096', '--tmpfs', '/mnt', 'true']).status === 0;

/** Runs a script, in which `$0` is Lathe, with `folder` on a disk of 4 MB. */
function onSmallDisk(place: Scratch, folder: string, script: string) {
  fs.mkdirSync(folder, { recursive: true });
  const mount = ['--dev-bind', '/', '/', '--size', '4194304', '--tmpfs', folder, '--chdir', place.root];
  return promisify(execFile)('bwrap', [...mount, 'sh', '-c', script, launcher], { env: place.env });
}

test.runIf(canMount)('a full disk under the project fails the edit with its cause, and the file is whole', async () => {
  const place = scratch();
  const model = await serve(place, [view('a.txt'), edit('a.txt', 'one', 'two'), write('b.txt', 'new')]);
  const script = 'echo one > a.txt; cat /dev/zero > fill; "$0" run --yolo Edit. && cat a.txt && ls -A';
  expect((await onSmallDisk(place, place.root, script)).stdout).toBe('All done.\none\na.txt\nfill\n');
  expect(model.results.slice(1)).toEqual([
    expect.stringMatching(/disk is full/),
    expect.stringMatching(/disk is full/),
  ]);
});

test.runIf(canMount)(
  'a full disk under the store fails the turn with its cause, and the chat goes on later',
  async () => {
    const place = scratch();
    place.write('a.txt', 'one\n');
    const fill = join(place.dataDir, 'fill');
    const model = await serve(place, [view('a.txt'), [bash(`cat /dev/zero > ${fill}`), edit('a.txt', 'one', 'two')]]);
    const script = `"$0" run --yolo First. ; echo "status $?"; rm ${fill}; "$0" run --continue Second.`;
    const { stdout, stderr } = await onSmallDisk(place, place.dataDir, script);
    expect([stdout, place.read('a.txt')]).toEqual(['status 1\nAll done.\n', 'one\n']);
    expect(stderr).toMatch(/disk is full/);
    expect(model.results).toEqual([expect.stringContaining('one'), expect.any(String), expect.any(String)]);
  },
);

test('a read-only file is left as it is, and the model hears why', async () => {
  const place = scratch();
  place.write('a.txt', 'one\n', 0o444);
  const run = await runTurn(place, [view('a.txt'), edit('a.txt', 'one', 'two')], { flags: ['--yolo'] });
  expect([run.results[1], place.read('a.txt')]).toEqual([expect.stringMatching(/read-only/), 'one\n']);
});

test('a project folder that vanishes is not made anew, and the chat goes on once it is back', async () => {
  const place = scratch();
  await serve(place, [write('src/a.txt', 'a')]);
  const engine = await openEngine(place);
  engine.send();
  await engine.approval();
  fs.renameSync(place.root, `${place.root}-moved`);
  await engine.answer();
  expect(await engine.chat.outcome).toBe('failed');
  expect(engine.items().at(-1)).toMatchObject({ text: expect.stringMatching(/is gone/), canRetry: true });
  expect(fs.existsSync(place.root)).toBe(false);

  fs.renameSync(`${place.root}-moved`, place.root);
  engine.chat.retry();
  expect(await engine.chat.outcome).toBe('done');
});

test.each([
  ['its header', 0],
  ['its tables', 4096],
])('a store that is damaged in %s is set aside, with a message', async (_, from) => {
  const place = scratch();
  await runTurn(place, []);
  const file = join(place.dataDir, 'lathe.db');
  const damaged = fs.readFileSync(file).fill('damage', from);
  fs.writeFileSync(file, damaged);

  const run = await runTurn(place, []);
  const aside = /kept as (.*)\.$/m.exec(run.stderr)?.[1] ?? '';
  expect(run.status).toBe(0);
  expect(fs.readFileSync(aside).equals(damaged)).toBe(true);
});

test('a store from a newer version is refused, and not touched', async () => {
  const place = scratch();
  await runTurn(place, []);
  const file = join(place.dataDir, 'lathe.db');
  const database = new DatabaseSync(file);
  database.exec('PRAGMA user_version = 999');
  database.close();
  const before = fs.readFileSync(file);

  expect(await runTurn(place, [])).toMatchObject({
    status: 1,
    requests: [],
    stderr: expect.stringMatching(/newer version of Lathe/),
  });
  expect(fs.readFileSync(file).equals(before)).toBe(true);
});
