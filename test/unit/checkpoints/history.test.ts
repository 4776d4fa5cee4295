import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Images } from '#electron/engine/checkpoints/images.ts';
import { contentOf, PLAIN_FILE_MODE, readContent } from '#electron/engine/checkpoints/versions.ts';
import { RestoreStore } from '#electron/engine/store/restore-store.ts';
import { openCheckpoints, treeOf } from '#test/support/checkpoints.ts';
import { scratch } from '#test/support/unit.ts';

function project(files: Record<string, string> = { a: 'a\n', b: 'b\n' }) {
  const place = scratch();
  for (const [name, text] of Object.entries(files)) place.write(name, text);
  const opened = openCheckpoints(place);
  return { place, ...opened, states: () => opened.checkpoints.restores.list('chat').map(({ state }) => state) };
}

const lines = (text: string) => `${text.replaceAll(' ', '\n')}\n`;

test("Revert file takes back this chat's steps alone, and can be undone", async () => {
  const { place, write, revert, undo, history } = project({ f: lines('1 - 2 - 3 - 4') });
  await write('f', lines('chat - 2 - 3 - 4'));
  place.write('f', lines('chat - user - 3 - 4'));
  await write('f', lines('chat - user - other - 4'), 'other');
  await write('f', lines('chat - user - other - chat'));
  const restoreId = await revert('f');
  expect([place.read('f'), (await history.list(['turn'], {})).files]).toEqual([lines('1 - user - other - 4'), []]);
  await undo(restoreId);
  expect(place.read('f')).toBe(lines('chat - user - other - chat'));
  await revert('f');
  expect(place.read('f')).toBe(lines('1 - user - other - 4'));
});

test("reverting a moved file's new name brings its old one back", async () => {
  const { place, command, revert } = project();
  const tree = treeOf(place.root);
  await command('mv a moved');
  await revert('moved');
  expect(treeOf(place.root)).toEqual(tree);
});

test('an undo that meets later changes waits, and can then overwrite them, which can be undone too', async () => {
  const { place, write, rewind, undo, states } = project();
  await write('a', 'agent\n');
  place.write('a', 'first work\n');
  const { restoreId } = await rewind(['turn'], ['a']);
  place.write('a', 'second work\n');
  expect([(await undo(restoreId)).kept, states()]).toEqual([['a'], ['partly-undone']]);
  const overwritten = await undo(restoreId, true);
  expect([place.read('a'), states()]).toEqual(['first work\n', ['done', 'undone']]);
  await undo(overwritten.restoreId);
  expect(place.read('a')).toBe('second work\n');
  await expect(undo(restoreId)).rejects.toThrow('undone already');
});

test('any other replacement of files is one call, and is undone after a restart', async () => {
  const { place, checkpoints } = project();
  const tree = treeOf(place.root);
  const files = [
    { path: place.path('a'), from: await readContent(place.path('a')) },
    { path: place.path('new'), to: contentOf(Buffer.from('new'), PLAIN_FILE_MODE) },
  ];
  const { restoreId } = await checkpoints.restores.perform({ chatId: 'chat', kind: 'apply', title: 'Apply', files });
  expect([place.exists('a'), place.read('new')]).toEqual([false, 'new']);
  await openCheckpoints(place).undo(restoreId);
  expect(treeOf(place.root)).toEqual(tree);
});

test.each(['finished', 'undone'])(
  'a rewind that a crash cut short is reported at the next start, and can be %s',
  async (next) => {
    const { place, command, rewind, context } = project();
    const before = treeOf(place.root);
    await command('echo x > a; echo y > new');
    const after = treeOf(place.root);
    // The deletion goes through. Then nothing more is written, to a file or to the store.
    const crashes = [
      vi
        .spyOn(Images.prototype, 'load')
        .mockImplementation((version) => (version ? Promise.reject(new Error('crash')) : Promise.resolve(undefined))),
      vi.spyOn(RestoreStore.prototype, 'update').mockImplementation(() => expect.unreachable('crash')),
    ];
    await expect(rewind()).rejects.toThrow('crash');
    for (const crash of crashes) crash.mockRestore();
    expect([place.read('a'), place.exists('new')]).toEqual(['x\n', false]);

    const restarted = openCheckpoints(place);
    const { restores } = restarted.checkpoints;
    expect(restarted.context.warnings).toEqual([expect.stringContaining('closed in the middle')]);
    expect(restores.list('chat')).toMatchObject([{ state: 'cut-short' }]);
    const [restore] = new RestoreStore(context.database).inStates(place.root, ['started']);
    await (next === 'finished' ? restores.finish(restore) : restores.undo(restore));
    expect([treeOf(place.root), restores.cutShort()]).toEqual([next === 'finished' ? before : after, []]);
  },
);

const file = fc.constantFrom('a', 'b', 'd/c');
const chat = fc.constantFrom('one', 'two');
const action = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constantFrom('edit', 'named', 'script', 'move'),
      chat,
      file,
      at: fc.nat(9),
      saved: fc.option(file),
    }),
  },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('save'), file, at: fc.nat(9) }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('rewind', 'revert', 'undo'), chat, at: fc.nat(9) }) },
);

test("among two chats and the user, no default loses the user's work, and undoing brings back every state", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 8, maxLength: 14, size: 'max' }), async (actions) => {
      const { place, write, command, rewind, revert, undo, history } = project({
        a: lines('a1 a2 a3'),
        b: lines('b1 b2 b3'),
      });
      const turns: Record<string, string[]> = { one: [], two: [] };
      const usersLines = ['a1', 'a2', 'a3', 'b1', 'b2', 'b3'];
      const everyLine = () =>
        Object.values(treeOf(place.root)).flatMap((text) => text.replace('holds ', '').split('\n'));
      const withLine = (name: string, at: number, line: string) => {
        const old = place.exists(name) ? place.read(name).split(/(?<=\n)/) : [];
        return old.toSpliced(at % (old.length + 1), 0, `${line}\n`).join('');
      };
      const save = (name: string, at: number) => {
        const line = `user${usersLines.length}`;
        usersLines.push(line);
        place.write(name, withLine(name, at, line));
      };
      const open: number[] = [];
      /** Rewinds and reverts since anything else happened, each with the state that it replaced. */
      let streak: { restoreId: number; tree: object }[] = [];

      async function takeBack(kind: string, turnIds: string[], at: number) {
        const tree = treeOf(place.root);
        const own = (await history.list(turnIds, {})).files.filter(
          ({ note }) => !/somebody|only copy/.test(note ?? ''),
        );
        const restoreId =
          kind === 'rewind'
            ? (await rewind(turnIds.slice(at % (turnIds.length || 1)))).restoreId
            : own.length > 0 && (await revert(own[at % own.length].path, {}, turnIds));
        if (restoreId) streak.push({ restoreId, tree });
        if (restoreId) open.push(restoreId);
      }

      for (const [number, step] of actions.entries()) {
        if (step.kind === 'rewind' || step.kind === 'revert') await takeBack(step.kind, turns[step.chat], step.at);
        else streak = [];
        if (step.kind === 'undo' && open.length > 0) await undo(open.splice(step.at % open.length, 1)[0]);
        if (step.kind === 'save') save(step.file, step.at);
        if ('saved' in step) {
          const { kind, file: name, saved, at } = step;
          const turnId = `turn${number}`;
          turns[step.chat].push(turnId);
          const text = kind === 'move' ? `mv ${name} moved${number}` : `mkdir -p d; echo ${turnId} >> ${name}`;
          const run = () => {
            place.sh(`${text}; true`);
            // A save within moments of the command's own write to the same file cannot be told from it.
            if (saved && (kind !== 'named' || saved !== name)) save(saved, at);
            return Promise.resolve();
          };
          if (kind === 'edit') await write(name, withLine(name, at, turnId), turnId);
          else await command(run, turnId, kind === 'script' ? 'npm run generate' : text);
        }
        expect(everyLine()).toEqual(expect.arrayContaining(usersLines));
      }

      for (const turnIds of [turns.one, turns.two, turns.one]) await takeBack('rewind', turnIds, 0);
      expect(everyLine()).toEqual(expect.arrayContaining(usersLines));
      for (const { restoreId, tree } of streak.toReversed()) {
        await undo(restoreId);
        expect(treeOf(place.root)).toEqual(tree);
      }
    }),
    { seed: 12, numRuns: 20, endOnFailure: true },
  );
}, 180_000);
