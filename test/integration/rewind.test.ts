import { expect, test } from 'vitest';
import { revertFile, rewind, turnIdsOf, undoRewind } from '#electron/engine/project/rewind.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { filesystemServer } from '#test/support/mcp-programs.ts';
import { bash, call, edit, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

test('edits of one reply all land, and none overwrites what the model has not seen', async () => {
  const place = scratch();
  place.write('f', 'a\nb\n');
  place.write('unviewed', 'mine');
  const model = await serve(place, [
    view('f'),
    [edit('f', 'a', 'A'), edit('f', 'b', 'B'), write('unviewed', 'x')],
    () => (place.sh('echo mine >> f'), write('f', 'lost')),
  ]);
  await (await openEngine(place, { yolo: true })).turn();
  expect([place.read('f'), place.read('unviewed')]).toEqual(['A\nB\nmine\n', 'mine']);
  expect(model.results.slice(3)).toEqual([
    expect.stringMatching(/exists already/),
    expect.stringMatching(/has changed/),
  ]);
});

test('a rewind branches the chat, its undo joins it again, and the model hears of reverts', async () => {
  const place = scratch();
  const model = await serve(place, [write('one', '1'), 'Done.', bash('echo 2 > two'), 'Done.']);
  const engine = await openEngine(place, { yolo: true });
  const { project, chatId } = engine;
  await engine.turn('First');
  await engine.turn('Second');
  const turnId = turnIdsOf(project, chatId)[1];

  const rewound = await rewind(project, { chatId, turnId, restore: 'both', overwrite: [] });
  expect([place.exists('one'), place.exists('two')]).toEqual([true, false]);
  expect(project.chats.summary(chatId).branchOf).toBe(rewound.chatId);
  const inherited = await project.checkpoints.history.list(turnIdsOf(project, rewound.chatId), {});
  expect(inherited.files).toMatchObject([{ path: 'one' }]);

  await undoRewind(project);
  expect(place.read('two')).toBe('2\n');
  expect(project.chats.list().map(({ id, branchOf }) => [id, branchOf])).toEqual([[chatId, undefined]]);

  await revertFile(project, { chatId, scope: {}, path: 'one' });
  await engine.turn('Third');
  expect(place.exists('one')).toBe(false);
  expect(JSON.stringify(model.requests.at(-1))).toContain('reverted your changes to one');

  const turnIds = turnIdsOf(project, chatId);
  await project.deleteChat(chatId);
  expect(project.checkpoints.history.chains(turnIds)).toEqual([]);
});

test("what a job changes while the model waits for it is the chat's, and can be rewound", async () => {
  const place = scratch();
  place.write('lock', 'old\n');
  const command = 'until test -e ../go; do sleep 0.02; done; echo new > lock';
  const model = await serve(place, [
    call('bash', { command, description: 'Install', run_in_background: true }),
    () => {
      place.write('notes', 'mine\n');
      return call('job_output', { shell_id: /shell_id: (\w+)/.exec(model.results[0])?.[1], wait: true });
    },
  ]);
  const engine = await openEngine(place, { yolo: true });
  const { project, context, chatId, calls } = engine;
  const outcome = engine.turn();
  // A call has a gap on record from its first snapshot to its second.
  const gapOf = context.database.prepare('SELECT reason FROM change_gaps WHERE call_id = ?');
  await expect.poll(() => gapOf.get(calls()[1]?.id ?? '')).toBeDefined();
  place.write('../go', '');
  await outcome;
  expect(calls()[1].changes?.files).toMatchObject([{ path: 'lock' }]);
  await rewind(project, { chatId, turnId: turnIdsOf(project, chatId)[0], restore: 'files', overwrite: [] });
  expect([place.read('lock'), place.read('notes')]).toEqual(['old\n', 'mine\n']);
});

test('what a local MCP server writes is recorded, and can be rewound', async () => {
  const place = scratch();
  place.write('f', 'old');
  const steps = [call('mcp_files_write_file', { path: place.path('f'), content: 'new' })];
  await serve(place, steps, { mcp: { files: filesystemServer(place.root) } });
  const engine = await openEngine(place, { yolo: true });
  const { project, chatId } = engine;
  await engine.turn();
  expect([place.read('f'), engine.calls()[0].changes?.files[0].path]).toEqual(['new', 'f']);
  await rewind(project, { chatId, turnId: turnIdsOf(project, chatId)[0], restore: 'files', overwrite: [] });
  expect(place.read('f')).toBe('old');
});
