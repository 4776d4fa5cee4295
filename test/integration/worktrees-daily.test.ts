import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { runTurn } from '#test/support/cli.ts';
import { bash } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { numbered, openWorktree } from '#test/support/worktrees.ts';

function committed() {
  const place = scratch();
  place.write('a.txt', 'one\n');
  place.commitAll();
  return place;
}

test.each(['active', 'linked'])(
  "a virtualenv outside the project that is %s imports the worktree's code",
  async (how) => {
    const place = committed();
    const packages = '../env/lib/python3.12/site-packages';
    place.write('../env/pyvenv.cfg', '');
    place.write(`${packages}/shop.pth`, `import sys\n${place.root}/src\n${place.root}-other\n`);
    place.write(
      `${packages}/__editable___cart_finder.py`,
      `MAPPING: dict[str, str] = {'cart': '${place.root}/lib/cart'}\n`,
    );
    if (how === 'active') place.env.VIRTUAL_ENV = place.path('../env');
    else place.sh('ln -s "$HOME/env" .venv');
    const { results } = await runTurn(place, [bash('pwd; echo "$PYTHONPATH"')], { flags: ['--worktree', '--yolo'] });
    const [root, paths] = results[0].split('\n');
    expect(paths.split(delimiter).toSorted()).toEqual([`${root}/lib`, `${root}/src`]);
  },
);

test("the user's commits that an update brought are no changes of the branch", async () => {
  const place = committed();
  const { there, request, chatId } = await openWorktree(place);
  const changed = async () => (await request('git.changes', { chatId, scope: 'branch' })).files.map(({ path }) => path);
  there('echo chat > a.txt');
  place.sh('echo mine > mine.txt && git add . && git commit -qm second');
  await request('worktree.update', { chatId });
  there('git commit -qam chat');
  expect([there('cat mine.txt'), await changed()]).toEqual(['mine\n', ['a.txt']]);
});

test('work that the user took out with git can be applied again, once its apply is undone', async () => {
  const place = committed();
  const { there, request, apply } = await openWorktree(place);
  there('echo chat | tee a.txt new.txt');
  const { restoreId } = await apply();
  place.sh('git stash -qu');
  expect((await apply()).files).toEqual([]);
  await request('changes.undo', { restoreId: restoreId! });
  expect((await apply()).files).toEqual(['a.txt', 'new.txt']);
});

test("a monorepo's built packages are there, and a stub leads to the worktree's source", async () => {
  const place = committed();
  place.write('.gitignore', 'dist\nout\n');
  place.write('core/package.json', JSON.stringify({ exports: { '.': './dist/index.js' } }));
  place.write('core/source.js', 'module.exports = __filename;');
  place.write('core/dist/index.js', `module.exports = require(${JSON.stringify(place.path('core/source.js'))});`);
  place.write('core/out/report.txt', '');
  const look = bash(`pwd; node -p 'require("./core/dist")'; ls -1 core`);
  const { results } = await runTurn(place, [look], { flags: ['--worktree', '--yolo'] });
  const [root, ...lines] = results[0].split('\n');
  expect(lines.slice(0, 4)).toEqual([`${root}/core/source.js`, 'dist', 'package.json', 'source.js']);
});

test('apply shows a moved file as one move, which is left out whole, or kept less a hunk', async () => {
  const place = scratch();
  place.write('old.sh', numbered(), 0o755);
  place.commitAll();
  const { there, request, chatId, answer, waiting } = await openWorktree(place, {}, { reviews: true });
  there('mv old.sh new.sh; echo more >> new.sh; echo other > other');
  const applyWith = async (choice: { keep: boolean; text?: string }) => {
    const applied = request('worktree.apply', { chatId });
    const { subject } = await waiting();
    await answer({ kind: 'allow', files: [{ path: 'new.sh', ...choice }] });
    await applied;
    await request('chat.outcome', { chatId });
    return subject;
  };
  expect(await applyWith({ keep: false })).toMatchObject({
    files: [{ path: 'new.sh', from: 'old.sh', added: 1, removed: 0 }, { path: 'other' }],
  });
  expect(place.sh('ls')).toBe('old.sh\nother\n');
  await applyWith({ keep: true, text: numbered() });
  expect([place.sh('test -x new.sh && ls'), place.read('new.sh')]).toEqual(['new.sh\nother\n', numbered()]);
});
