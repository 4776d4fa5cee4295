import { expect, onTestFinished, test } from 'vitest';
import { DiskWatch } from '#electron/engine/project/disk-watch.ts';
import { openEngine } from '#test/support/engine.ts';
import { Scratch } from '#test/support/scratch.ts';
import { bash, ScriptedModel } from '#test/support/scripted-model.ts';

const LINES = Array.from({ length: 30 }, (_, at) => `line ${at}\n`).join('');

async function setUp(files: Record<string, string> = {}) {
  const [place, model] = [new Scratch(), await ScriptedModel.start()];
  onTestFinished(() => place.remove());
  onTestFinished(() => model.close());
  place.configure(model.config());
  for (const [name, text] of Object.entries({ 'a.txt': LINES, 'b.txt': 'b\n', ...files })) place.write(name, text);
  place.commitAll();
  const engine = await openEngine(place, { yolo: true });
  const { request, chatId } = engine;
  const list = (scope: 'uncommitted' | 'branch' = 'uncommitted') => request('git.changes', { chatId, scope });
  const choose = async (...paths: string[]) => (await list()).files.filter(({ path }) => paths.includes(path));
  return { ...engine, place, model, list, choose };
}

test('uncommitted changes hold untracked files and moves, and leave the repository untouched', async () => {
  const { place, request, list } = await setUp({ '.gitignore': 'dist\n', 'same.txt': 'same\n' });
  place.sh('mv a.txt "moved é.txt"; echo more >> "moved é.txt"; rm b.txt; touch same.txt; mkdir dist; echo x > dist/x');
  place.write('.env', 'TOKEN=1\n');
  const state = () => place.sh('find .git -type f | sort | xargs cksum');
  const before = state();
  const { base, files } = await list();
  expect(files).toMatchObject([
    { path: '.env', status: 'added', added: 1, mayHoldSecrets: true },
    { path: 'b.txt', status: 'deleted', removed: 1 },
    { path: 'moved é.txt', from: 'a.txt', status: 'changed', added: 1, removed: 0 },
  ]);
  expect(await request('git.sides', { base, ...files[2] })).toMatchObject({ before: LINES, after: `${LINES}more\n` });
  expect(state()).toBe(before);
  await expect(request('git.sides', { base, path: '../.gitconfig', status: 'added' })).rejects.toThrow(
    'outside the project',
  );
});

test("a chat's move shows what changed inside it, and is reverted as one", async () => {
  const { place, model, request, turn, chatId } = await setUp();
  model.play(bash('sed "s/line 7/seven/" a.txt > c.txt'), bash('rm a.txt'));
  await turn();
  const { files } = await request('changes.list', { chatId, scope: {} });
  expect(files).toMatchObject([{ path: 'c.txt', from: 'a.txt', added: 1, removed: 1 }]);
  const target = { chatId, scope: {}, path: 'c.txt', from: 'a.txt' };
  expect(await request('changes.sides', target)).toMatchObject({ before: LINES });
  await request('changes.revert', target);
  expect(place.sh('git status --porcelain')).toBe('');
});

test('an uncommitted move is reverted and brought back, unless it has changed since it was shown', async () => {
  const { place, request, chatId, list } = await setUp();
  place.sh('mv a.txt c.txt');
  const { base, files } = await list();
  const restoreId = await request('git.revert', { chatId, base, ...files[0] });
  expect(place.sh('git status --porcelain')).toBe('');
  await request('changes.undo', { restoreId });
  expect(place.read('c.txt')).toBe(LINES);
  place.write('c.txt', `${LINES}mine\n`);
  await expect(request('git.revert', { chatId, base, ...files[0] })).rejects.toThrow('has just changed');
});

test('a commit holds only the chosen files and hunks, and what was staged stays staged', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const { place, request, choose } = await setUp({ 'a.txt': crlf(LINES) });
  const edited = (...numbers: number[]) =>
    numbers.reduce((text, at) => text.replace(`line ${at}\n`, `NEW ${at}\n`), LINES);
  place.write('a.txt', crlf(edited(1)));
  place.write('b.txt', 'staged\n');
  place.sh('git add -A');
  place.write('a.txt', crlf(edited(1, 14, 28)));
  place.write('new.txt', 'new\n');
  const [part, whole] = await choose('a.txt', 'new.txt');
  await request('git.commit', { files: [{ ...part, text: edited(14) }, whole], message: '#1 Change it\n\nWhy.' });
  expect(place.sh('git show --format=%B --name-status')).toBe('#1 Change it\n\nWhy.\n\n\nM\ta.txt\nA\tnew.txt\n');
  expect([place.sh('git show HEAD:a.txt'), place.sh('git show :a.txt'), place.read('a.txt')]).toEqual(
    [edited(14), edited(1, 14), edited(1, 14, 28)].map(crlf),
  );
  expect(place.sh('git status --porcelain')).toBe('MM a.txt\nM  b.txt\n');
});

test("a commit runs the user's hooks and filters, and one that is refused or stopped changes nothing", async () => {
  const { place, request, choose } = await setUp({ '.gitattributes': 'up.txt filter=upper\n' });
  place.sh('git config filter.upper.clean "tr a-z A-Z"');
  place.write('up.txt', 'quiet\n');
  const commit = async () => request('git.commit', { files: await choose('up.txt'), message: 'Add it' });
  const hook = (body: string) => place.write('.git/hooks/pre-commit', `#!/bin/sh\n${body}\n`, 0o755);
  hook('exit 1');
  await expect(commit()).rejects.toThrow('nothing was committed');
  hook('touch ../started; sleep 600');
  const stopped = commit().catch(String);
  await expect.poll(() => place.exists('../started')).toBe(true);
  await request('git.stop');
  expect(await stopped).toContain('Stopped');
  expect(place.sh('git rev-list --count HEAD; git status --porcelain')).toBe('1\n?? up.txt\n');
  hook('echo formatted > up.txt; git add up.txt');
  await commit();
  expect(place.sh('git show HEAD:up.txt; git status --porcelain')).toBe('FORMATTED\n');
});

test('a file that was taken out of git is committed as deleted, and stays on disk', async () => {
  const { place, request, choose } = await setUp();
  place.sh('git rm -q --cached b.txt; echo b.txt > .gitignore; echo private > b.txt');
  await request('git.commit', { files: await choose('b.txt', '.gitignore'), message: 'Ignore it' });
  expect([place.sh('git ls-tree --name-only HEAD; git status --porcelain'), place.read('b.txt')]).toEqual([
    '.gitignore\na.txt\n',
    'private\n',
  ]);
});

test('a virtualenv that git does not ignore is only counted', async () => {
  const { place, list } = await setUp({ 'fixture/kept.py': '' });
  for (const path of ['.venv/pyvenv.cfg', '.venv/lib/a.py', 'fixture/pyvenv.cfg', 'mine.py']) place.write(path, path);
  expect(await list()).toMatchObject({ files: [{ path: 'fixture/pyvenv.cfg' }, { path: 'mine.py' }], unlisted: 2 });
});

test('a submodule is named while it has uncommitted files, or is at another commit', async () => {
  const { place, list } = await setUp();
  place.sh('git init -q ../lib && cd ../lib && echo one > f && git add f && git commit -qm lib');
  place.sh('git -c protocol.file.allow=always submodule add -q "$HOME/lib" "my lib" && git commit -qm sub');
  const after = async (command: string) => (place.sh(command), (await list()).submodules);
  expect(await after('true')).toEqual([]);
  expect(await after('echo two > "my lib/f"')).toEqual(['my lib']);
  expect(await after('git -C "my lib" commit -qam two')).toEqual(['my lib']);
  expect(await after('git commit -qam two')).toEqual([]);
});

test('a package below the top lists and commits only its own files', async () => {
  const place = new Scratch();
  onTestFinished(() => place.remove());
  place.sh(
    'cd ..; git init -q; echo "/.*" > .git/info/exclude; echo 1 | tee top.txt shop/a.txt; git add -A; git commit -qm first; echo 2 | tee top.txt shop/a.txt',
  );
  const { request } = await openEngine(place);
  const { base, files } = await request('git.changes', { scope: 'uncommitted' });
  expect(files).toMatchObject([{ path: 'a.txt' }]);
  expect(await request('git.sides', { base, ...files[0] })).toMatchObject({ before: '1\n', after: '2\n' });
  await request('git.commit', { files, message: 'Two' });
  expect(place.sh('git status --porcelain')).toBe(' M top.txt\n');
});

test('the first commit of a repository can be made, but not a part of a merge', async () => {
  const { place, request, choose } = await setUp();
  place.sh('rm -rf .git; git init -q');
  await request('git.commit', { files: await choose('a.txt'), message: 'First' });
  expect(place.sh('git status --porcelain')).toBe('?? b.txt\n');
  place.sh('git rev-parse HEAD > .git/MERGE_HEAD');
  await expect(request('git.commit', { files: await choose('b.txt'), message: 'More' })).rejects.toThrow('merge');
});

test('a draft is made from the recent messages and the chosen changes, without secrets', async () => {
  const { place, model, request, chatId, choose } = await setUp();
  place.sh('git commit -q --allow-empty -m "feat(cart): add tips"');
  place.write('.env', 'API_TOKEN=k9Qz7Lm2Xv8Rt4Wp\n');
  place.write('a.txt', `${LINES}uses k9Qz7Lm2Xv8Rt4Wp\n`);
  place.write('b.txt', 'not chosen\n');
  let asked = '';
  model.aside = (_, body) => ((asked = JSON.stringify(body)), 'feat(cart): use it');
  expect(await request('git.draftMessage', { chatId, files: await choose('a.txt', '.env') })).toBe(
    'feat(cart): use it',
  );
  expect(asked).toMatch(/feat\(cart\): add tips.*\+uses \[secret/);
  expect(asked).not.toMatch(/k9Qz|not chosen|\+API_TOKEN/);
});

test("the preview of a model's commit is what git then commits", async () => {
  const { place, request, chatId } = await setUp({ 'src/c.txt': 'c\n' });
  const commands = [
    'git commit -m x',
    'git commit -am x',
    'git add -A && git commit -m "$(echo x)"',
    'cd src && git add . && git commit -m x',
    'git commit -m x a.txt',
  ];
  for (const command of commands) {
    place.sh(`for f in a.txt b.txt src/c.txt src/new.txt; do echo more >> $f; done; git add b.txt`);
    const preview = await request('git.previewCommit', { chatId, command, folder: '.' });
    const committed = place.sh(`(${command}) >/dev/null; git show --format= --name-only; git reset -q --hard HEAD^`);
    expect(
      preview?.files.map(({ path }) => path),
      command,
    ).toEqual(committed.trim().split('\n'));
    expect(preview?.isUncertain, command).toBe(false);
  }
  const preview = (command: string) => request('git.previewCommit', { chatId, command, folder: '.' });
  expect(await preview('npm run format && git commit -am x')).toMatchObject({ isUncertain: true });
  expect(await preview('echo git commit')).toBeUndefined();
});

test('branches are made and switched, counted against their upstream and compared with their base', async () => {
  const { place, request, list } = await setUp({ '.gitignore': 'local\n' });
  place.sh(
    'git clone -q --bare . ../remote.git; git -C ../remote.git branch theirs; git remote add origin ../remote.git',
  );
  place.sh('git fetch -q; git branch -qu origin/main; git commit -q --allow-empty -m ahead');
  expect(await request('git.status', {})).toEqual({
    branch: 'main',
    upstream: { name: 'origin/main', ahead: 1, behind: 0 },
  });
  await request('git.switch', { name: 'topic', kind: 'new' });
  place.sh('echo 1 > local; git add -f local; git commit -qm one; echo 2 > b.txt');
  expect(await list('branch')).toMatchObject({ baseName: 'main', files: [{ path: 'b.txt' }, { path: 'local' }] });
  expect((await request('git.branches', {})).map(({ name }) => name).sort()).toEqual([
    'main',
    'origin/theirs',
    'topic',
  ]);
  await request('git.switch', { name: 'origin/theirs', kind: 'remote' });
  expect(await request('git.status', {})).toMatchObject({ branch: 'theirs' });
  place.write('local', 'ignored, and mine\n');
  await expect(request('git.switch', { name: 'topic', kind: 'local' })).rejects.toThrow('overwritten');
  await expect(request('git.switch', { name: 'a b', kind: 'new' })).rejects.toThrow('not a valid branch name');
  expect([place.read('local'), place.read('b.txt')]).toEqual(['ignored, and mine\n', '2\n']);
});

test('the watch tells of a save in a folder that was made after it began', async () => {
  const place = new Scratch();
  let told = 0;
  const watch = new DiskWatch(() => told++);
  onTestFinished(() => place.remove());
  onTestFinished(() => watch.close());
  watch.follow(place.root, true);
  for (const text of ['first', 'second', 'third']) {
    const before = told;
    place.write('a/b/c.txt', text);
    await expect.poll(() => told).toBeGreaterThan(before);
  }
});
