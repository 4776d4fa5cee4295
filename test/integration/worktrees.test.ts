import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pullRequestPage } from '#electron/engine/git/pull-request-page.ts';
import { runTurn, serve, startLathe } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { numbered, openWorktree } from '#test/support/worktrees.ts';

const gitState = (place: Scratch) => place.sh('git status --porcelain --branch; git diff --cached; git stash list');

function committed(files: Record<string, string> = { 'a.txt': numbered() }) {
  const place = scratch();
  for (const [path, text] of Object.entries(files)) place.write(path, text);
  place.commitAll();
  return place;
}

test("it starts from the user's files as they are, and runs none of the repository's programs", async () => {
  const place = committed({ a: 'a', gone: 'x', local: 'x', 'was/folder': 'x', '.gitignore': 'forced\n' });
  place.write('.git/hooks/post-checkout', `#!/bin/sh\ntouch ${place.home}/ran`, 0o755);
  place.sh('echo staged > a && echo f > forced && git add -f a forced && echo later >> a && rm -r gone was');
  place.sh('echo file > was && ln -s a link && git update-index --skip-worktree local && echo mine > local');
  const before = gitState(place);
  const { there, unapplied } = await openWorktree(place, { about: 'Añadir cupones, por favor: ya' });
  expect(there('cat a forced was local; readlink link; ls gone 2>/dev/null; git branch --show-current')).toBe(
    'staged\nlater\nf\nfile\nmine\na\nlathe/anadir-cupones-por-favor\n',
  );
  expect([gitState(place), place.exists('../ran'), await unapplied()]).toEqual([
    before,
    false,
    { files: [], ignored: [] },
  ]);
});

test('it says why there can be none', async () => {
  const place = scratch();
  const { request } = await openEngine(place);
  expect((await request('worktrees.options')).obstacle).toMatch(/needs a git repository/);
  place.sh('git init -q');
  await expect(request('chats.create', { worktree: {} })).rejects.toThrow(/first commit/);
  place.commitAll();
  await expect(request('chats.create', { worktree: { from: 'nope' } })).rejects.toThrow('no branch nope');
  expect([await request('worktrees.options'), await request('worktrees.list')]).toEqual([{ branches: ['main'] }, []]);
});

test('from a branch, a package stays the root, and only the work of the chat is applied', async () => {
  const place = committed({ 'pkg/a': 'a\n', 'pkg/b': 'b\n' });
  place.sh('git switch -qc feature && echo feature > pkg/b && git commit -qam feature && git switch -q main');
  place.root = place.path('pkg');
  const { there, apply, request, chatId } = await openWorktree(place, { from: 'feature' });
  expect(there('cat b; echo chat > a')).toBe('feature\n');
  await expect(request('worktree.update', { chatId })).rejects.toThrow('started from feature');
  expect([(await apply()).files, place.read('a'), place.read('b')]).toEqual([['a'], 'chat\n', 'b\n']);
});

test("copies never lead back into the user's folder, and a command waits for them and for the set-up", async () => {
  const place = committed({
    '.gitignore': 'node_modules\n.env\nbuilt\n',
    '.worktreeinclude': '.env\n',
    'lib/a': 'a',
  });
  place.write('.env', 'PORT=1');
  place.write('.venv/pyvenv.cfg', '');
  place.write('.venv/bin/tool', `#!${place.root}/.venv/bin/python\n${place.root}-other\n`, 0o755);
  place.write('.venv/site/shop.pth', `${place.root}/lib\n`);
  place.sh(
    'mkdir node_modules && ln -s ../lib node_modules/near && ln -s "$PWD/lib" node_modules/far && ln -s ../../.gitconfig node_modules/out',
  );
  const look =
    'cat built .venv/bin/tool .venv/site/shop.pth; realpath node_modules/*; test -x .venv/bin/tool -a -f .env';
  const config = { lathe: { worktree: { setup: 'sleep 0.3; ls node_modules | wc -l | tr -d " " > built' } } };
  const { results, stdout } = await runTurn(place, [bash(look)], { flags: ['--worktree', '--yolo', '--json'], config });
  const { path } = JSON.parse(stdout.split('\n').find((line) => line.includes('"start"'))!).worktree;
  const lines = [
    '3',
    `#!${path}/.venv/bin/python`,
    `${place.root}-other`,
    ...Array(3).fill(`${path}/lib`),
    `${place.home}/.gitconfig`,
  ];
  expect(results[0].split('\n').slice(0, lines.length)).toEqual(lines);
  expect(results[0]).toContain('Exit code 0');
  // The virtualenv is not ignored, and is still no work of the chat's.
  expect((await startLathe(place, ['apply']).ended).stderr).toBe('There is nothing to apply.\n');
});

test("a project's set-up waits for trust, and the user's folder is refused even with --yolo", async () => {
  const place = committed({ 'crush.json': JSON.stringify({ lathe: { worktree: { setup: 'touch ran' } } }) });
  const steps = [bash('ls'), write(place.path('new'), 'x'), bash(`cd ${place.root} && npm version patch`)];
  const { results, stderr } = await runTurn(place, steps, { flags: ['--worktree', '--yolo'] });
  expect(stderr).toMatch(/until you trust.*touch ran/);
  expect(results).toEqual([
    expect.not.stringMatching(/\bran\b/),
    expect.stringMatching(/^Refused.*Use `.*lathe-worktrees.*\/shop\/new`/),
    expect.stringMatching(/^Refused.*own folder/),
  ]);
  expect((await startLathe(place, ['apply']).ended).stderr).toBe('There is nothing to apply.\n');
  expect((await startLathe(place, ['apply', '--chat', 'x']).ended).status).toBe(2);
});

test('apply can be repeated: a dropped hunk stays out, a file that was left out comes again, and undo forgets', async () => {
  const place = committed();
  const { there, request, chatId, answer, apply, file } = await openWorktree(place, {}, { reviews: true });
  fs.writeFileSync(file('a.txt'), numbered({ 1: 'kept', 20: 'dropped' }));
  there('echo b > b');
  const first = request('worktree.apply', { chatId });
  await answer({
    kind: 'allow',
    files: [
      { path: 'a.txt', keep: true, text: numbered({ 1: 'kept' }) },
      { path: 'b', keep: false },
    ],
  });
  const { restoreId } = await first;
  expect([place.read('a.txt'), place.exists('b')]).toEqual([numbered({ 1: 'kept' }), false]);

  fs.writeFileSync(file('a.txt'), numbered({ 1: 'kept again', 20: 'dropped' }));
  const second = await apply();
  expect([place.read('a.txt'), place.read('b')]).toEqual([numbered({ 1: 'kept again' }), 'b\n']);
  for (const id of [second.restoreId!, restoreId!]) await request('changes.undo', { restoreId: id });
  expect(place.sh('git status --porcelain')).toBe('');
  await apply();
  expect(place.read('a.txt')).toBe(numbered({ 1: 'kept again', 20: 'dropped' }));
});

test('a side wins only the lines in conflict, and files that git cannot see are not overwritten or deleted', async () => {
  const place = committed({ 'a.txt': numbered(), b: 'b\n', '.gitignore': 'secret\n' });
  place.sh('echo mine > secret; echo notes > notes');
  const { there, apply, file } = await openWorktree(place);
  fs.writeFileSync(file('a.txt'), numbered({ 1: 'chat', 10: 'both: chat' }));
  there('rm b; echo notes > .gitignore; echo chat > secret');
  place.write('a.txt', numbered({ 10: 'both: mine', 20: 'mine' }));
  place.write('b', 'mine\n');
  const before = gitState(place);
  expect((await apply()).conflicts.map(({ path }) => path)).toEqual(['a.txt', 'b', 'secret']);
  expect(gitState(place)).toBe(before);
  await apply({ 'a.txt': 'folder', b: 'chat', secret: 'folder' });
  expect([place.read('a.txt'), place.exists('b'), place.read('secret'), place.read('notes')]).toEqual([
    numbered({ 1: 'chat', 10: 'both: mine', 20: 'mine' }),
    false,
    'mine\n',
    'notes\n',
  ]);
});

test('a file keeps the line ends that it has on disk, and a failed write takes the others back', async () => {
  const place = committed({ '.gitattributes': '* text=auto\n', a: 'one\r\ntwo\r\n' });
  const { there, apply } = await openWorktree(place);
  there('printf "one\\nthree\\n" > a; mkdir out; echo x > out/x; echo y > y');
  place.write('.git/info/exclude', '/out\n');
  place.write('out', 'in the way');
  there('git add -f out/x');
  await expect(apply()).rejects.toThrow(/out\/x could not be written.*Nothing was changed/);
  expect([place.read('a'), place.exists('y')]).toEqual(['one\r\ntwo\r\n', false]);
  place.sh('rm out');
  await apply();
  expect([place.read('a'), place.read('out/x')]).toEqual(['one\r\nthree\r\n', 'x\n']);
});

test("the model resolves a conflict in its own files, whose branch follows the user's commits", async () => {
  const place = committed();
  const model = await serve(place, [view('a.txt')]);
  const { there, apply, request, chatId, file } = await openWorktree(place);
  fs.writeFileSync(file('a.txt'), numbered({ 1: 'chat' }));
  place.write('a.txt', numbered({ 1: 'mine' }));
  place.sh('echo new > new && git add . && git commit -qm second');
  await request('worktree.resolve', { chatId });
  await request('chat.outcome', { chatId });
  expect(model.results[0]).toMatch(/<<<<<<< this chat[^]*chat[^]*mine[^]*>>>>>>> the user's folder/);
  expect(there('git log -1 --format=%s; git status --porcelain')).toBe('second\n M a.txt\n');
  expect((await apply()).conflicts[0].reason).toMatch(/conflict markers/);
  fs.writeFileSync(file('a.txt'), numbered({ 1: 'both' }));
  expect([(await apply()).files, place.read('a.txt')]).toEqual([['a.txt'], numbered({ 1: 'both' })]);
});

test('work in a submodule is there, and is applied, removed and brought back like any other', async () => {
  const place = committed();
  place.sh('git init -q ../lib && cd ../lib && echo one > f && git add f && git commit -qm lib');
  place.sh(
    'git -c protocol.file.allow=always submodule add -q "$HOME/lib" lib && git commit -qm sub && echo dirty > lib/g',
  );
  const { there, apply, request, root } = await openWorktree(place);
  expect(there('cat lib/f lib/g; echo two > lib/f')).toBe('one\ndirty\n');
  await request('worktree.remove', { root });
  await request('worktree.restore', { root });
  expect([(await apply()).files, place.read('lib/f')]).toEqual([['lib/f'], 'two\n']);
});

test('files of Git LFS are there, can be compared by a confined git, and are applied', async ({ skip }) => {
  skip(spawnSync('git', ['lfs', 'version']).status !== 0, 'Git LFS is not installed.');
  const place = scratch();
  place.sh('git lfs install --skip-repo; git init -q; git lfs track "*.bin"; echo one > a.bin');
  place.commitAll();
  const flags = ['--worktree', '--mode', 'sandboxed-auto'];
  const first = await runTurn(place, [bash('cat a.bin; echo two > a.bin; git status --short')], { flags });
  const second = await runTurn(place, [bash('git status --short')], { flags: ['--continue', '--mode', 'ask'] });
  expect([first.results[0], second.results.at(-1)]).toEqual([
    expect.stringMatching(/^one\n M a.bin\n/),
    expect.stringMatching(/^ M a.bin\n/),
  ]);
  await startLathe(place, ['apply']).ended;
  expect(place.read('a.bin')).toBe('two\n');
});

test('deleting a chat keeps its unapplied work, commits, ignored files and repositories, until it is forgotten', async () => {
  const place = committed({ a: 'a\n', '.gitignore': 'out\nnode_modules\n' });
  await serve(place, [write('node_modules/dep/patch', 'patched\n')]);
  const { there, request, chatId, root, unapplied, turn } = await openWorktree(place);
  await turn();
  there(
    'echo b > a; git commit -qam b; echo c > c; mkdir out; echo d > out/d; git init -q inner; echo e > inner/e; touch node_modules/big',
  );
  const work = { files: ['a', 'c'], ignored: ['inner', 'node_modules/dep/patch', 'out'] };
  expect(await unapplied()).toEqual(work);
  await request('chat.delete', { chatId });
  place.sh('git branch -qD lathe/chat; git reflog expire --expire=now --all; git gc -q --prune=now');
  expect([fs.existsSync(root), await unapplied(), place.sh('git worktree list | wc -l').trim()]).toEqual([
    false,
    work,
    '1',
  ]);

  const again = await request('worktree.restore', { root });
  expect(there('cat a c out/d inner/e node_modules/dep/patch; git log -1 --format=%s; ls node_modules')).toBe(
    'b\nc\nd\ne\npatched\nb\ndep\n',
  );
  await request('chat.delete', { chatId: again });
  await request('worktree.forget', { root });
  expect(place.sh('git for-each-ref --format="%(refname)"')).toBe('refs/heads/lathe/chat\nrefs/heads/main\n');
  expect(fs.readdirSync(join(root, '../..'))).toEqual([]);
});

test('one whose work is all applied leaves nothing behind with its chat', async () => {
  const place = committed();
  const { there, apply, request, chatId } = await openWorktree(place);
  there('echo b > b');
  await apply();
  await request('chat.delete', { chatId });
  expect([await request('worktrees.list'), place.sh('git for-each-ref --format="%(refname)"')]).toEqual([
    [],
    'refs/heads/main\n',
  ]);
});

test('one that was deleted by hand comes back as the last turn left it', async () => {
  const place = committed();
  await runTurn(place, [write('b', 'work')], { flags: ['--worktree', '--yolo'] });
  place.sh(`rm -rf ${place.dataDir}-worktrees; git worktree prune`);
  const { results, stderr } = await runTurn(place, [bash('cat b; git branch --show-current')], {
    flags: ['--continue', '--yolo'],
  });
  expect([results.at(-1), stderr]).toEqual([
    expect.stringContaining('worklathe/do-the-task\n'),
    expect.stringContaining('had been deleted'),
  ]);
});

test('its branch is pushed, and a pull request opens with gh or else on the page of the host', async () => {
  const place = committed();
  place.sh(
    'git init -q --bare ../remote.git && git remote add origin git@git.example.com:team/shop.git && git config remote.origin.pushurl "$HOME/remote.git"',
  );
  place.write('../bin/gh', '#!/bin/sh\necho "$@" > "$HOME/gh-got"; test -e "$HOME/signed-in"', 0o755);
  const { there, request, chatId, context } = await openWorktree(place);
  const opened: string[] = [];
  context.capabilities.openUrl = async (url) => void opened.push(url);
  await expect(request('worktree.push', { chatId })).rejects.toThrow('Commit first');
  there('git commit -q --allow-empty -m work');
  await request('worktree.pullRequest', { chatId });
  place.write('../signed-in', '');
  await request('worktree.pullRequest', { chatId });
  expect([opened, place.read('../gh-got'), place.sh('git -C ../remote.git log -1 --format=%s lathe/chat')]).toEqual([
    ['https://git.example.com/team/shop/compare/lathe/chat?expand=1'],
    'pr create --web --fill\n',
    'work\n',
  ]);
  expect(
    ['https://me:token@gitlab.example.com/a/b.git', '/srv/shop.git'].map((url) => pullRequestPage(url, 'x/y')),
  ).toEqual(['https://gitlab.example.com/a/b/-/merge_requests/new?merge_request[source_branch]=x%2Fy', undefined]);
});

test('chats that work in one folder at once are told of each other', async () => {
  const place = scratch();
  const model = await serve(place, [write('a', 'x')]);
  const { request, send, answer, approval, chat } = await openEngine(place);
  send('Add coupons');
  await approval();
  const { id: chatId } = await request('chats.create', {});
  await request('chat.send', { chatId, prompt: { text: 'Fix docs', images: [], attachments: [] } });
  await request('chat.outcome', { chatId });
  await answer();
  await chat.outcome;
  expect(model.requests.slice(1).map((body) => /Another chat, \\"(.*?)\\"/.exec(JSON.stringify(body))?.[1])).toEqual([
    expect.stringMatching(/Add coupons|Scripted chat/),
    'Fix docs',
  ]);
});
