import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { editorCommand } from '#electron/engine/files/open-in-editor.ts';
import { writeChange } from '#electron/engine/files/write.ts';
import { openCheckpoints } from '#test/support/checkpoints.ts';
import { scratch } from '#test/support/unit.ts';

test.each([0o750, 0o600, 0o666])('mode %o is kept', async (mode) => {
  const place = scratch();
  place.write('f', 'old');
  fs.chmodSync(place.path('f'), mode);
  await openCheckpoints(place).write('f', 'new');
  expect([place.read('f'), fs.statSync(place.path('f')).mode & 0o777]).toEqual(['new', mode]);
});

test('hard links stay linked, whether the file grows, shrinks or is restored', async () => {
  const place = scratch();
  place.sh('printf middle > f; ln f twin');
  const { write, rewind } = openCheckpoints(place);
  for (const text of ['a longer text', 'x']) {
    await write('f', text);
    expect(place.read('twin')).toBe(text);
  }
  await rewind();
  expect(place.read('twin')).toBe('middle');
});

test('a read-only file is refused, and nothing is recorded', async () => {
  const place = scratch();
  place.write('f', 'old', 0o444);
  const { write, history } = openCheckpoints(place);
  await expect(write('f', 'new')).rejects.toThrow('was not written: it is read-only.');
  expect([place.read('f'), history.chains(['turn'])]).toEqual(['old', []]);
});

test.each([
  ['a save', 'echo mine > f', /changed on disk/],
  ['a link', 'cp f ../f; ln -sf ../f f', /symbolic link/],
  ['a pipe', 'rm f; mkfifo f', /pipe/],
])('%s at the last moment stops the write', async (_, command, message) => {
  const place = scratch();
  place.write('f', 'old');
  const change = { path: place.path('f'), before: Buffer.from('old'), after: Buffer.from('new') };
  await expect(writeChange(change, () => Promise.resolve(void place.sh(command)))).rejects.toThrow(message);
  expect(fs.readdirSync(place.root)).toEqual(['f']);
});

describe.each(['true', 'ln f ../twin'])('with no room left (%s)', (setUp) => {
  test('the file stays whole, and the cause is named', () => {
    const place = scratch();
    place.sh(`printf old > f; ${setUp}`);
    const script = `
      process.on('SIGXFSZ', () => {});
      const { writeChange } = await import('#electron/engine/files/write.ts');
      const change = { path: process.argv[1], before: Buffer.from('old'), after: Buffer.alloc(4e6, 'x') };
      await writeChange(change, async () => {}).catch((error) => console.log(error.message));`;
    const limited = ['-c', 'ulimit -f 1000; exec "$@"', 'bash', process.execPath, '--input-type=module', '-e', script];
    expect(execFileSync('bash', [...limited, place.path('f')], { encoding: 'utf8' })).toMatch(/not written.*larger/);
    expect([place.read('f'), fs.readdirSync(place.root)]).toEqual(['old', ['f']]);
  });
});

test('the next turn removes the temporary file of a killed write, but not that of a live one', async () => {
  const place = scratch();
  await openCheckpoints(place).write('src/f', 'new');
  const [dead, live] = [place.sh('printf $$'), process.pid].map((pid) => `.lathe-${pid}-0123456789ab.tmp`);
  for (const name of [dead, live]) place.write(`src/${name}`, 'half');
  const { checkpoints } = openCheckpoints(place);
  checkpoints.turnStarted();
  await checkpoints.close();
  expect(fs.readdirSync(place.path('src'))).toEqual([live, 'f']);
});

test.runIf(process.platform === 'linux')(
  'only an installed editor opens a file, never a program of the project',
  () => {
    const place = scratch();
    for (const program of ['bin/code', '../bin/zed', '../bin/subl', '../bin/sh']) place.write(program, '', 0o755);
    const PATH = `${place.path('bin')}:bin:${place.path('../bin')}`;
    expect(editorCommand(place.root, { PATH, EDITOR: 'sh' })).toEqual([place.path('../bin/zed')]);
    expect(editorCommand(place.root, { PATH, VISUAL: 'subl --wait' })).toEqual([place.path('../bin/subl')]);
    expect(editorCommand(place.root, { PATH: place.path('bin') })).toBeUndefined();
  },
);
