// Whose change is it, and what does a rewind do with it unasked?
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { POLL_MS } from '#electron/engine/checkpoints/count-writes.ts';
import { OverBudget, PrivateGit } from '#electron/engine/checkpoints/private-git.ts';
import { openCheckpoints, treeOf } from '#test/support/checkpoints.ts';
import { scratch } from '#test/support/unit.ts';

function project(files: Record<string, string> = { a: 'a\n', b: 'b\n', 'src/f': 'f\n' }) {
  const place = scratch();
  for (const [name, text] of Object.entries(files)) place.write(name, text);
  const opened = openCheckpoints(place);
  return {
    place,
    ...opened,
    /** Runs a command, and then, before it counts as over, what the user does meanwhile. */
    meanwhile: (text: string, user: string) =>
      opened.command(() => Promise.resolve(place.sh(`${text}; ${user}`)), 'turn', `${text} && npm test`),
    rows: async (turnId = 'turn') =>
      (await opened.restorer.preview([turnId])).files.map(({ isDefault, action, path, caution }) =>
        [isDefault ? '[x]' : '[ ]', action, path, caution?.kind].filter(Boolean).join(' '),
      ),
  };
}

test.each([
  'rm -r src a',
  'echo x > new; cat b >> a',
  "cat > src/new <<'EOF'\ntext\nEOF",
  'cd src && sed -i s/f/g/ *',
  'mv a src/; mv src lib',
  'mv a c && sed -i s/a/c/ c',
  'cp -r src copy; cp a b src',
  'sed s/a/b/ a > ../tmp && mv ../tmp a',
  'chmod -R +x src; touch new; ln -s a link',
  'for f in a b; do echo x >> $f; done',
])('the text accounts for all that this does: %s', async (text) => {
  const { place, command, rewind } = project();
  const tree = treeOf(place.root);
  expect((await command(text)).names).not.toEqual([]);
  await rewind();
  expect(treeOf(place.root)).toEqual(tree);
});

test.each([
  ['true', 'echo mine > a', '[ ] restore a uncertain'],
  ['true', 'rm a', '[x] recreate a uncertain'],
  ['cat a', 'echo mine > a', '[ ] restore a uncertain'],
  ['rm a', 'echo mine > a', '[ ] restore a uncertain'],
  ['touch a', 'echo mine > a', '[ ] restore a uncertain'],
  ['mkdir -p src', 'echo mine > src/new', '[ ] delete src/new uncertain'],
  ['cp a src', 'echo mine > src/f', '[ ] restore src/f uncertain'],
  ['mv src lib', 'echo mine > lib/f', '[ ] delete lib/f uncertain'],
])('during `%s`, what the user does is uncertain: %s', async (text, user, row) => {
  const { meanwhile, rows } = project();
  await meanwhile(text, user);
  expect(await rows()).toContain(row);
});

test.each([
  ['npm test && sed -i s/a/b/ a', ['echo mine >> a', 'sed -i s/a/b/ a'], '[ ] restore a uncertain'],
  ['npm test; echo x >> a', ['echo mine >> a', 'echo x >> a'], '[ ] restore a uncertain'],
  ['prettier --write a b', ['echo tidy > a', 'echo mine >> a'], '[ ] restore a uncertain'],
  ['npm test; echo x >> a; echo y >> a', ['echo x >> a', 'echo y >> a'], '[x] restore a'],
  ['npm test > a', ['echo 1 > a', 'echo 2 >> a'], '[x] restore a'],
])('`%s` accounts for only as many writes as it names', async (text, writes, row) => {
  const { place, command, rows } = project();
  const run = async () => {
    for (const write of writes) {
      place.sh(write);
      // Each wait lets at least one poll through, however busy the machine is.
      for (let polls = 0; polls < 3; polls++) await sleep(POLL_MS);
    }
  };
  await command(run, 'turn', text);
  expect(await rows()).toEqual([row]);
});

test('a file that is saved long after the quick start of a command wrote it is uncertain', async () => {
  const { place, command, rows } = project();
  // The command starts a minute before its files get their times.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await command(() => Promise.resolve(place.sh('echo x | tee a b')), 'turn', 'echo x > a; npm test > b');
  expect(await rows()).toEqual(['[ ] restore a uncertain', '[x] restore b']);
});

test('uncertain files are shown under their command, and every row can be ticked or unticked', async () => {
  const { place, meanwhile, rewind, restorer } = project();
  await meanwhile('echo x > a', 'echo y > b');
  expect((await restorer.preview(['turn'])).files[1].caution).toEqual({
    kind: 'uncertain',
    command: 'echo x > a && npm test',
  });
  await rewind(['turn'], ['b'], { keep: ['a'] });
  expect([place.read('a'), place.read('b')]).toEqual(['x\n', 'b\n']);
});

test("a deleted file comes back with the user's work in it", async () => {
  const { place, write, command, rewind } = project();
  await write('a', 'agent\n');
  place.write('a', 'agent\nmine\n');
  await command('rm a');
  await rewind();
  expect(place.read('a')).toBe('agent\nmine\n');
});

test.each(['this process', 'another process'])("a command's file is not put down to one in %s", async (where) => {
  const { place, command, rows } = project();
  const other = where === 'this process' ? command : openCheckpoints(place).command;
  await command(() => other('echo x > a', 'other'));
  // The other way round: the command that names the file ends last.
  await other(() => command(() => Promise.resolve(place.sh('echo x > b'))), 'other', 'echo x > b');
  expect([await rows(), await rows('other')]).toEqual([[], ['[x] restore a', '[x] restore b']]);
});

test.each([
  'rm -r src && mv ../photos src',
  'mv ../photos/p src/f',
  'cp ../photos/p src/p && rm ../photos/p',
  'mv ../photos/p tmp && mv tmp src/p && rm a',
])('an only copy stays: %s', async (text) => {
  const { place, command, rewind } = project({ a: 'a\n', 'src/f': 'f\n', '../photos/p': 'precious' });
  await command(text);
  await rewind();
  expect(Object.values(treeOf(place.root))).toContain('holds precious');
});

test('a moved file stays while its old name is taken, or cannot be written', async () => {
  const { place, command, rewind } = project();
  await command('mv a a2; mv src/f f2; rmdir src');
  place.sh('echo mine > a; mkdir ../elsewhere; ln -s ../elsewhere src');
  await rewind();
  expect(['a', 'a2', 'f2'].map((file) => place.read(file))).toEqual(['mine\n', 'a\n', 'f\n']);
});

test("a folder's moves are rewound with all that it holds, and undone so too", async () => {
  const { place, command, rewind, undo, restorer } = project({ 'pkg/f': 'f\n', 'pkg/node_modules/m/index.js': 'm' });
  place.sh('mkdir pkg/empty; truncate -s 11M pkg/big');
  const listing = () => place.sh('find . | sort');
  const before = listing();
  await command('mv pkg lib');
  await command('mkdir -p deep && mv lib deep/');
  const after = listing();
  expect((await restorer.preview(['turn'])).gaps).toEqual([]);
  const { restoreId } = await rewind();
  expect(listing()).toBe(before);
  await undo(restoreId);
  expect([listing(), fs.statSync(place.path('deep/lib/big')).size]).toEqual([after, 11 * 2 ** 20]);
});

// These tell more where the disk ignores case, as on macOS.
test.each(['mv a A', 'mv a tmp && mv tmp A', 'mv src Src', 'mv src tmp && mv tmp Src'])(
  'a rename by case is rewound and undone: %s',
  async (text) => {
    const { place, command, rewind, undo } = project();
    const before = treeOf(place.root);
    // GNU mv refuses a rename by case alone on such a disk, and that of macOS does not.
    const renames = text.split(' && ').map((move) =>
      move
        .split(' ')
        .slice(1)
        .map((name) => place.path(name)),
    );
    await command(() => Promise.resolve(renames.forEach(([from, to]) => fs.renameSync(from, to))), 'turn', text);
    const after = treeOf(place.root);
    const { restoreId } = await rewind();
    expect(treeOf(place.root)).toEqual(before);
    await undo(restoreId);
    expect(treeOf(place.root)).toEqual(after);
  },
);

test("a script's rename by case leaves the user's later save in place", async () => {
  const { place, command, rewind } = project();
  await command(() => Promise.resolve(place.sh('mv a tmp; mv tmp A; echo mine >> A')));
  await rewind();
  expect(place.read('A')).toBe('a\nmine\n');
});

test('a deletion does not run when its snapshot runs out of time, and is then known to be for good', async () => {
  const { place, command, checkpoints } = project();
  expect(await checkpoints.unrestorable([place.path('src')])).toEqual([]);
  const git = vi.spyOn(PrivateGit.prototype, 'run').mockRejectedValue(new OverBudget('git took too long'));
  onTestFinished(() => git.mockRestore());
  await expect(command('rm -r src')).rejects.toThrow(/not run.*git took too long/);
  expect(place.exists('src/f')).toBe(true);
  expect(await checkpoints.unrestorable([place.path('src')])).toMatchObject([{ path: 'src' }]);
  expect((await command('rm -r src')).missing).toBe('git took too long');
});
