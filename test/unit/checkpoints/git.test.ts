import { expect, test } from 'vitest';
import { openCheckpoints } from '#test/support/checkpoints.ts';
import { scratch } from '#test/support/unit.ts';

function repository() {
  const place = scratch();
  for (const name of ['a', 'b']) place.write(name, `${name}\n`);
  place.commitAll();
  place.sh('git branch -M main');
  const opened = openCheckpoints(place);
  const state = () => place.sh('git log --format=%s; git status --short --branch');
  return { place, ...opened, state, preview: () => opened.restorer.preview(['turn']) };
}

test('what git checks out is the work of the command, and what the user saves meanwhile is not', async () => {
  const { place, command, rewind } = repository();
  place.write('a', 'uncommitted\n');
  await command(() => Promise.resolve(place.sh('git checkout -- .; echo mine > b')), 'turn', 'git checkout -- .');
  await rewind();
  expect([place.read('a'), place.read('b')]).toEqual(['uncommitted\n', 'mine\n']);
});

test.each(['the user', 'the chat'])(
  'after %s has switched branches, both are named and nothing is restored',
  async (who) => {
    const { place, write, command, rewind, preview } = repository();
    await write('a', 'agent\n');
    if (who === 'the user') place.sh('git switch -qc topic');
    else await command('git switch -qc topic');
    expect(await preview()).toMatchObject({ branches: { earlier: 'main', current: 'topic' }, commits: undefined });
    expect(await rewind()).toMatchObject({ restored: [], kept: ['a'] });
    expect((await rewind(['turn'], ['a'])).restored).toEqual(['a']);
  },
);

test('an undo waits for its own branch', async () => {
  const { place, write, rewind, undo } = repository();
  await write('a', 'agent\n');
  const { restoreId } = await rewind();
  place.sh('git switch -qc topic');
  await expect(undo(restoreId)).rejects.toThrow('That was on the branch main');
});

test('unpushed commits are taken back on request, around what the user has staged, and come back on undo', async () => {
  const { place, command, rewind, undo, state, preview } = repository();
  const start = state();
  await command('echo x > a; git commit -qam One');
  await command('echo y > new; git add new; git commit -qm Two');
  place.sh('echo mine > b; git add b');
  const end = state();
  expect((await preview()).commits).toEqual({
    subjects: [expect.stringMatching(/ Two$/), expect.stringMatching(/ One$/)],
  });

  await undo((await rewind()).restoreId);
  expect(state()).toBe(end);
  const { restoreId, failed } = await rewind(['turn'], [], { takesBackCommits: true });
  expect([state(), failed]).toEqual([`${start}M  b\n`, []]);
  await undo(restoreId);
  expect(state()).toBe(end);
});

test.each([
  ['git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main', /remote/],
  ['git commit -q --allow-empty -m Mine', /somebody else/],
])('a commit stays after `%s`', async (later, obstacle) => {
  const { place, command, rewind, preview } = repository();
  await command('echo x > a; git commit -qam One');
  place.sh(later);
  const head = place.sh('git rev-parse HEAD');
  expect((await preview()).commits?.obstacle).toMatch(obstacle);
  expect((await rewind(['turn'], [], { takesBackCommits: true })).failed).toHaveLength(1);
  expect(place.sh('git rev-parse HEAD')).toBe(head);
});
