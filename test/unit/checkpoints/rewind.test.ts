import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openCheckpoints, treeOf } from '#test/support/checkpoints.ts';
import { scratch } from '#test/support/unit.ts';

function project(files: Record<string, string> = { 'a.txt': 'a\n', 'b.txt': 'b\n' }) {
  const place = scratch();
  for (const [name, text] of Object.entries(files)) place.write(name, text);
  return { place, ...openCheckpoints(place) };
}

test('after any run of edits and commands, rewind and its undo restore the tree byte for byte', async () => {
  const name = fc.constantFrom('a', 'b', 'd', 'd/x', 'd/é y', 'e/f/g', '-dash', ':(x)*', 'new\nline');
  const path = name.map((text) => `'./${text}'`);
  const bytes = fc.uint8Array({ maxLength: 12 });
  const hex = (data: Uint8Array) => [...data].map((byte) => `\\x${byte.toString(16)}`).join('');
  const command = fc.oneof(
    fc.tuple(path, bytes).map(([to, data]) => `mkdir -p "$(dirname ${to})"; printf '${hex(data)}' >> ${to}`),
    fc.tuple(path, path).map(([from, to]) => `mv -f ${from} ${to}`),
    fc.tuple(name, path).map(([target, link]) => `rm -rf ${link}; ln -s -- '${target}' ${link}`),
    path.map((file) => `rm -rf ${file}`),
    path.map((file) => `rm -rf ${file}; mkdir ${file}; echo in > ${file}/x`),
    path.map((file) => `chmod +x ${file}`),
    path.map((file) => `test -f ${file} && chmod -x ${file}`),
    path.map((file) => `sed -i s/e/E/ ${file}`),
    // So many at once that they go into git's index, with the few that were held until then.
    fc.constant('mkdir -p many; echo $RANDOM | tee many/{1..20}'),
  );
  const step = fc.oneof({ weight: 3, arbitrary: command }, { weight: 1, arbitrary: bytes });
  const turns = fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 });

  await fc.assert(
    fc.asyncProperty(turns, fc.nat(), async (steps, pick) => {
      const {
        place,
        write,
        command: run,
        rewind,
        restorer,
        undo,
      } = project({ a: 'one\r\n', 'd/x': 'deep', tool: 'e' });
      place.sh('printf "echo" > b; chmod +x b; ln -s a ./-dash');
      const trees: object[] = [];
      for (const [turn, actions] of steps.entries()) {
        trees.push(treeOf(place.root));
        for (const action of actions) {
          if (typeof action !== 'string') await write('tool', action, `${turn}`);
          else expect((await run(`${action}; true`, `${turn}`)).missing).toBeUndefined();
        }
      }
      const end = treeOf(place.root);
      const from = pick % steps.length;
      const turnIds = [...steps.keys()].slice(from).map(String);
      const restoreIds: number[] = [];
      // A deleted file first comes back with its uncertain changes, which a second rewind takes back.
      for (let pass = 0; pass < 2; pass++) {
        const { files } = await restorer.preview(turnIds);
        const ticked = files.filter(({ action, isDefault }) => isDefault || action !== 'recreate');
        const { restoreId, failed } = await rewind(
          turnIds,
          ticked.map((row) => row.path),
        );
        expect(failed).toEqual([]);
        if (restoreId) restoreIds.unshift(restoreId);
      }
      expect(treeOf(place.root)).toEqual(trees[from]);
      for (const restoreId of restoreIds) await undo(restoreId);
      expect(treeOf(place.root)).toEqual(end);
    }),
    { seed: 6, numRuns: 20 },
  );
});

test('a few changed files cost no rewrite of the index, and are followed back to where they were', async () => {
  const { place, command, rewind } = project(Object.fromEntries([...Array(20).keys()].map((n) => [`f${n}`, 'old'])));
  await command('true', 'earlier');
  const git = place.sh('command -v git').trim();
  place.write('../bin/git', `#!/bin/sh\necho $1 >> ../runs; exec ${git} "$@"\n`, 0o755);
  place.sh('cp -p f0 ../f0');
  expect((await command('echo new | tee f0 made; rm f1', 'earlier')).names).toHaveLength(3);
  const tree = treeOf(place.root);
  const undone = await command('cp -p ../f0 f0; rm made; printf old > f1');
  expect(undone.names).toEqual(['added f1', 'changed f0', 'deleted made']);
  expect(place.read('../runs')).not.toContain('update-index');
  await rewind();
  expect(treeOf(place.root)).toEqual(tree);
});

test('a formatter that rewrites hundreds of files is recorded and rewound', async () => {
  const files = [...Array(230).keys()].map((n) => [`p${n % 7}/q${n % 3}/f${n}`, `old ${n % 100}\n`]);
  const { place, command, rewind } = project(Object.fromEntries(files));
  const tree = treeOf(place.root);
  const { files: changed } = await command('cp -r p0 copy; rm -r p1; sed -i s/old/new/ p*/*/*');
  expect(changed).toHaveLength(230 + 33);
  expect((await rewind()).restored).toHaveLength(changed.length);
  expect([treeOf(place.root), place.exists('copy')]).toEqual([tree, false]);
});

test('a change made between two commands is not put down to either', async () => {
  const { place, command, rewind } = project();
  expect((await command('echo 1 >> a.txt')).names).toEqual(['changed a.txt']);
  place.write('b.txt', 'mine\n');
  place.write('notes/new.txt', 'mine\n');
  expect((await command('touch b.txt; echo 2 > c.txt')).names).toEqual(['added c.txt']);
  await rewind();
  expect(treeOf(place.root)).toEqual({
    'a.txt': 'holds a\n',
    'b.txt': 'holds mine\n',
    'notes/new.txt': 'holds mine\n',
  });
});

test('files that the user changed, since or in between, are flagged and kept unless named', async () => {
  const { place, write, rewind, restorer, undo } = project();
  await write('a.txt', 'agent\n');
  await write('b.txt', 'agent\n');
  place.write('b.txt', 'agent\nmine\n');
  await write('b.txt', 'agent\nmine\nagent\n');
  place.write('a.txt', 'mine\n');
  expect((await restorer.preview(['turn'])).files.map((file) => file.caution?.kind)).toEqual(['changed', 'changed']);
  const { restoreId, ...outcome } = await rewind(['turn'], ['a.txt']);
  expect(outcome).toEqual({ restored: ['a.txt'], kept: ['b.txt'], failed: [] });
  expect(place.read('a.txt')).toBe('a\n');
  await undo(restoreId);
  expect(place.read('a.txt')).toBe('mine\n');
  expect((await rewind()).kept).toEqual(['a.txt', 'b.txt']);
});

test('an undo keeps what the user changed after the rewind', async () => {
  const { place, command, rewind, undo } = project();
  await command('echo x | tee a.txt b.txt');
  const { restoreId } = await rewind();
  place.write('a.txt', 'mine\n');
  expect(await undo(restoreId)).toEqual({ restoreId, restored: ['b.txt'], kept: ['a.txt'], failed: [] });
});

test('nested repositories, even empty ones, are covered, and a manual edit survives', async () => {
  const { place, command, rewind } = project();
  await command('true', 'earlier');
  place.sh(
    'git init -q empty; git init -q lib; cd lib; echo v1 > f; git add f; git commit -qm one; git init -q in; echo i > in/g',
  );
  place.write('a.txt', 'by hand\n');
  const changes = await command('echo v2 > lib/f; echo new > empty/n; rm b.txt lib/in/g');
  expect(changes.names).toEqual(['added empty/n', 'changed lib/f', 'deleted b.txt', 'deleted lib/in/g']);
  await rewind();
  expect(['a.txt', 'b.txt', 'lib/f', 'lib/in/g'].map((file) => place.read(file))).toEqual([
    'by hand\n',
    'b\n',
    'v1\n',
    'i\n',
  ]);
});

test("the user's repository, programs, filters, attributes and settings play no part", async () => {
  const { place, command, rewind } = project({ 'crlf.txt': '$Id$\r\nb\r\n' });
  place.commitAll();
  place.write('.gitattributes', '* text=auto eol=lf ident filter=spy\n');
  place.sh(`for scope in --global --local; do
    git config $scope filter.spy.clean 'touch ~/ran; cat'; git config $scope core.fsmonitor 'touch ~/ran'
  done`);
  place.write('bin/git', '#!/bin/sh\ntouch ../ran\n', 0o755);
  place.env.PATH = `bin:${place.path('bin')}:${place.env.PATH}`;
  const before = treeOf(place.root);
  await command('echo lost > crlf.txt');
  await rewind();
  expect(treeOf(place.root)).toEqual(before);
  expect(place.exists('../ran')).toBe(false);
});

test('a failed snapshot shows as missing, and nothing older stands in for it', async () => {
  const { place, command, rewind, restorer } = project();
  await command('true', 'earlier');
  place.write('../bin/git', '#!/bin/sh\necho "fatal: broken" >&2; exit 1\n', 0o755);
  place.write('a.txt', 'by hand\n');
  expect(await command('echo x > b.txt')).toMatchObject({ files: [], missing: 'git failed: fatal: broken' });
  fs.rmSync(place.path('../bin/git'));
  expect((await command('echo y > c.txt')).names).toEqual(['added c.txt']);
  expect((await restorer.preview(['turn'])).gaps).toEqual([{ reason: 'git failed: fatal: broken' }]);
  await rewind();
  expect(treeOf(place.root)).toEqual({ 'a.txt': 'holds by hand\n', 'b.txt': 'holds x\n' });
});

test('a command that was cut short by a crash shows as missing', async () => {
  const { place, command, history } = project();
  await command(() => {
    expect(history.gaps(['turn'])).toEqual([]);
    expect(openCheckpoints(place).history.gaps(['turn'])[0].reason).toMatch(/closed while/);
    return Promise.resolve();
  });
  expect(history.gaps(['turn'])).toEqual([]);
});

test('oversized files are named, and a file that was only ignored is never deleted', async () => {
  const { place, command, rewind, history } = project({ '.gitignore': 'dist\n', 'dist/a': 'built' });
  place.sh('truncate -s 11M big.bin same.bin gone.bin; mkfifo pipe');
  const changes = await command('echo x >> big.bin; rm gone.bin .gitignore');
  expect(changes.names).toEqual(['added dist/a', 'deleted .gitignore']);
  const gaps = history.gaps(['turn']).map(({ path }) => path);
  expect(gaps).toEqual(['big.bin', 'gone.bin']);
  await rewind();
  expect(place.read('dist/a')).toBe('built');
});

test('a file that a command moved in from outside is not deleted', async () => {
  const { place, command, rewind } = project({ 'a.txt': 'a\n', '../only-copy': 'precious' });
  await command('true', 'earlier');
  await command('mv ../only-copy .; echo x >> a.txt');
  await rewind();
  expect(treeOf(place.root)).toEqual({ 'a.txt': 'holds a\n', 'only-copy': 'holds precious' });
});

test('a restored file keeps its other mode bits, and nothing is written through a new link', async () => {
  const { place, command, rewind } = project({ 'a.txt': 'a\n', 'd/f': 'f\n' });
  fs.chmodSync(place.path('a.txt'), 0o640);
  await command('echo x > a.txt; chmod u+x a.txt; rm -r d');
  place.sh('mkdir ../outside; ln -s ../outside d');
  expect((await rewind()).failed).toEqual([{ path: 'd/f', reason: 'one of its folders is now a symbolic link' }]);
  expect(fs.statSync(place.path('a.txt')).mode & 0o777).toBe(0o640);
  expect(place.exists('../outside/f')).toBe(false);
});

test("another chat's edit during a command is not the command's", async () => {
  const { place, command, write } = project();
  const changes = await command(() => write('a.txt', 'other\n', 'other').then(() => place.sh('rm b.txt')));
  expect(changes.names).toEqual(['deleted b.txt']);
});

test('the disk cap holds, and what it or Clear removed is said to be gone', async () => {
  const { place, checkpoints, command, write, restorer } = project();
  await checkpoints.setCap(2 ** 20);
  for (let n = 0; n < 8; n++) await write('a.txt', Buffer.alloc(300_000, 65 + n));
  await checkpoints.setCap(2 ** 20);
  expect((await checkpoints.usage()).bytes).toBeLessThanOrEqual(2 ** 20);
  expect((await restorer.preview(['turn'])).gaps).toEqual([
    { path: 'a.txt', reason: 'its saved copy is no longer kept' },
  ]);
  expect(await checkpoints.unrestorable([place.root])).toEqual([
    { path: 'a.txt', reason: expect.stringMatching(/disk cap/) },
  ]);

  await checkpoints.setCap(2 ** 30);
  await command('true');
  await checkpoints.clear();
  expect((await checkpoints.usage()).bytes).toBe(0);
  expect((await command('rm b.txt')).names).toEqual(['deleted b.txt']);
  expect(place.exists('b.txt')).toBe(false);
});

test('the next process starts from the last one, and blames nothing on its first command', async () => {
  const { place, checkpoints, command } = project();
  await command('echo 1 > a.txt');
  await checkpoints.close();
  place.write('b.txt', 'mine\n');
  expect((await openCheckpoints(place).command('echo 2 > a.txt')).names).toEqual(['changed a.txt']);
});

test('a hunk is reverted around later changes, and a clash writes nothing', async () => {
  const { place, write, restorer, revert, history } = project({ f: '1\r\n2\r\n3\r\n4\r\n5\r\n' });
  await write('f', 'one\r\n2\r\n3\r\n4\r\nfive\r\n');
  place.write('f', 'one\r\n2\r\nmine\r\n4\r\nfive\r\n');
  const scope = { turnId: 'turn' };
  expect(await revert('f', { scope, text: '1\n2\n3\n4\nfive\n' })).toBeDefined();
  expect(place.read('f')).toBe('1\r\n2\r\nmine\r\n4\r\nfive\r\n');
  for (const view of [scope, {}]) expect((await history.list(['turn'], view)).files).toMatchObject([{ added: 1 }]);
  expect((await restorer.preview(['turn'])).files).toMatchObject([{ isDefault: false }]);

  place.write('f', '1\r\n2\r\n3\r\n4\r\nmine\r\n');
  expect(await revert('f')).toBeUndefined();
  expect(place.read('f')).toContain('mine');
  expect(await revert('f', { force: true })).toBeDefined();
  expect(place.read('f')).toBe('1\r\n2\r\n3\r\n4\r\n5\r\n');
  expect((await history.list(['turn'], {})).files).toEqual([]);
  await expect(revert('../other')).rejects.toThrow('has not changed');
});
