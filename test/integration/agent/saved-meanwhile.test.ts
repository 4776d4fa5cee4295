import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { treeOf } from '#test/support/checkpoints.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { edit, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

async function reviewing() {
  const place = scratch();
  place.write('a.txt', 'one\r\nsame\r\nlast\r\n');
  const steps = [view('a.txt'), [edit('a.txt', 'one', 'two'), write('test.txt', 'model')], edit('a.txt', 'two', '2')];
  const model = await serve(place, steps);
  const engine = await openEngine(place);
  engine.send();
  const review = engine.chat.approvals.review((await engine.approval()).id);
  const finish = async () => {
    await engine.answer({ kind: 'deny' });
    await engine.chat.outcome;
  };
  return { place, model, review, finish, ...engine };
}

test('a save of other lines is merged, and the model can go on without a new view', async () => {
  const { place, model, review, answer, chat } = await reviewing();
  expect(review.savedMeanwhile()).toEqual([]);
  fs.appendFileSync(place.path('a.txt'), 'mine\r\n');
  expect(review.savedMeanwhile()).toMatchObject([{ path: 'a.txt', outcome: 'merged' }]);
  await answer();
  await answer();
  await chat.outcome;
  expect([place.read('a.txt'), place.read('test.txt')]).toEqual(['2\r\nsame\r\nlast\r\nmine\r\n', 'model']);
  expect(model.results[1]).toMatch(/changed on disk[^]*\+mine/);
});

test.each([
  ['the same line', 'a.txt', 'echo mine > a.txt'],
  ['a deletion', 'a.txt', 'rm a.txt'],
  ['a file of the new name', 'test.txt', 'echo mine > test.txt'],
  ['a folder of the new name', 'test.txt', 'mkdir test.txt'],
])('after %s, nothing is written until the user has chosen', async (_, path, command) => {
  const { place, answer, chat, calls } = await reviewing();
  place.sh(command);
  const saved = treeOf(place.root);
  await expect(answer()).rejects.toThrow(`${path} has changed on disk. Choose`);
  expect(treeOf(place.root)).toEqual(saved);
  await answer({ kind: 'allow', files: [{ path, keep: false }] });
  const expected = path === 'a.txt' ? ['denied', 'done'] : ['done', 'denied'];
  await expect
    .poll(() =>
      calls()
        .slice(1, 3)
        .map(({ state }) => state),
    )
    .toEqual(expected);
  await chat.stop();
});

test('the choice to overwrite holds only for the version that was shown', async () => {
  const { place, review, answer, finish } = await reviewing();
  const overwriting = () => ({
    kind: 'allow' as const,
    files: [{ path: 'a.txt', keep: true, overwrites: review.savedMeanwhile()[0].version }],
  });
  place.write('a.txt', 'mine\r\n');
  const stale = overwriting();
  place.write('a.txt', 'mine, and more\r\n');
  await expect(answer(stale)).rejects.toThrow('Choose');
  expect(review.sides('a.txt', true)).toMatchObject({ before: 'mine, and more\n', after: 'two\nsame\nlast\n' });
  await answer(overwriting());
  await finish();
  expect([place.read('a.txt'), place.read('test.txt')]).toEqual(['two\r\nsame\r\nlast\r\n', 'model']);
});

test('a save between the answer and the write holds back every file, and what the user typed reaches the model', async () => {
  const { place, model, answer, chat, workspace } = await reviewing();
  const baseline = workspace.lsp.baseline.bind(workspace.lsp);
  vi.spyOn(workspace.lsp, 'baseline').mockImplementationOnce((...args) => {
    place.write('a.txt', 'mine\n');
    return baseline(...args);
  });
  await answer({ kind: 'allow', files: [{ path: 'test.txt', keep: true, text: 'typed' }] });
  await chat.outcome;
  expect([place.read('a.txt'), place.exists('test.txt')]).toEqual(['mine\n', false]);
  expect(model.results[2]).toMatch(/Nothing was written. a.txt has changed on disk[^]*\+typed/);
});

test('a new mode does not write what the user has dropped in a review that is open', async () => {
  const { place, review, chat, answer } = await reviewing();
  const files = [{ path: 'test.txt', keep: false }];
  review.savedMeanwhile(files);
  chat.configure({ mode: 'accept-edits' });
  await chat.approvals.dropSettled();
  await answer({ kind: 'allow', files });
  await chat.outcome;
  expect([place.read('a.txt'), place.exists('test.txt')]).toEqual(['2\r\nsame\r\nlast\r\n', false]);
});

test('an answer that comes after a mode has settled the question is not taken, so that its note can be kept', async () => {
  const { chat, chatId, request, approval } = await reviewing();
  const { id: approvalId } = await approval();
  chat.configure({ mode: 'accept-edits' });
  await chat.outcome;
  expect(await request('chat.answer', { chatId, approvalId, answer: { kind: 'deny', note: 'Wait.' } })).toBe(false);
});
