import { expect, test, vi } from 'vitest';
import { revertFile, rewind, turnIdsOf, undoRestore } from '#electron/engine/project/rewind.ts';
import { serve, startLathe } from '#test/support/cli.ts';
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

  const { restoreId } = await rewind(project, { chatId, turnId, restore: 'both', overwrite: [] });
  expect([place.exists('one'), place.exists('two')]).toEqual([true, false]);
  const [branch] = project.chats.list().filter(({ branchOf }) => branchOf === chatId);
  const textsOf = (id) =>
    project.chats
      .get(id)
      .turns()
      .map(({ text }) => text);
  expect([textsOf(chatId), textsOf(branch.id)]).toEqual([['First'], ['First', 'Second']]);
  expect(engine.shown().items.map(({ id }) => id)).toEqual(engine.items().map(({ id }) => id));
  const inherited = await engine.workspace.checkpoints.changes.list(turnIdsOf(project, chatId), {});
  expect(inherited.files).toMatchObject([{ path: 'one' }]);

  await undoRestore(project, { restoreId: restoreId! });
  expect(textsOf(chatId)).toEqual(['First', 'Second']);
  expect(place.read('two')).toBe('2\n');
  expect(project.chats.list().map(({ id, branchOf }) => [id, branchOf])).toEqual([[chatId, undefined]]);

  await revertFile(project, { chatId, scope: {}, path: 'one' });
  await engine.turn('Third');
  expect(place.exists('one')).toBe(false);
  expect(JSON.stringify(model.requests.at(-1))).toContain('reverted your changes to one');

  const turnIds = turnIdsOf(project, chatId);
  await project.deleteChat(chatId);
  expect(engine.workspace.checkpoints.changes.chains(turnIds)).toEqual([]);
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

test('a rewound chat keeps its job, its grant and its saved output, also once the branch is deleted', async () => {
  const place = scratch();
  const model = await serve(place, [
    bash('sleep 300; touch late', { run_in_background: true }),
    bash('seq 100000'),
    bash('mkdir a'),
  ]);
  const engine = await openEngine(place);
  const { request, project, chatId, workspace } = engine;
  const job = () => workspace.terminals.list()[0];
  engine.send();
  await engine.answer();
  while (!engine.calls()[2]?.result) {
    await expect.poll(() => engine.chat.approvals.list().length > 0 || engine.calls()[2]?.result).toBeTruthy();
    if (engine.chat.approvals.list().length > 0)
      await engine.answer({ kind: 'allow', grant: { offer: 0, lasts: 'chat' } });
  }
  await engine.chat.outcome;
  await engine.turn('Second');
  await request('changes.rewind', { chatId, turnId: turnIdsOf(project, chatId)[1], restore: 'both', overwrite: [] });
  await request('chat.delete', { chatId: project.chats.list().find(({ branchOf }) => branchOf)!.id });

  const saved = new RegExp(`${place.dataDir}/output/[\\w/-]+(\\.\\w+)?`).exec(model.results[1])![0];
  model.play(view(saved, { limit: 1 }), bash('mkdir b'));
  expect(await engine.turn('Third')).toBe('done');
  expect(
    engine
      .calls()
      .slice(-2)
      .map(({ state, verdict }) => [state, verdict?.outcome]),
  ).toEqual([
    ['done', 'allow'],
    ['done', 'allow'],
  ]);
  expect(job().state).toBe('running');
  await request('chat.stop', { chatId });
  expect(job().state).toBe('stopped');
});

test('files are not rewound under a turn of another process', async () => {
  const place = scratch();
  const gate = Promise.withResolvers<string>();
  const model = await serve(place, [write('one', '1'), 'Done.', () => gate.promise]);
  const { request, turn, project, chatId } = await openEngine(place, { yolo: true });
  await turn();
  const other = startLathe(place, ['run', 'Go.']);
  await expect.poll(() => model.requests.length).toBe(3);
  const input = { chatId, turnId: turnIdsOf(project, chatId)[0], restore: 'both' as const, overwrite: [] };
  await expect(request('changes.rewind', input)).rejects.toThrow('A turn is running');
  await expect(request('changes.revert', { chatId, scope: {}, path: 'one' })).rejects.toThrow('A turn is running');
  expect([place.exists('one'), turnIdsOf(project, chatId).length]).toEqual([true, 1]);
  gate.resolve('Done.');
  await other.ended;
  await request('changes.rewind', input);
  expect(place.exists('one')).toBe(false);
});

test('a turn that is sent in the middle of a rewind waits for it', async () => {
  const place = scratch();
  const model = await serve(place, [write('one', '1'), 'Done.', () => `It exists: ${place.exists('one')}`]);
  const engine = await openEngine(place, { yolo: true });
  const { request, project, chatId, workspace } = engine;
  await engine.turn();
  const { restorer } = workspace.checkpoints;
  const restore = restorer.rewind.bind(restorer);
  const waits = vi.spyOn(workspace.lock, 'forTurn');
  vi.spyOn(restorer, 'rewind').mockImplementation(async (...args) => {
    engine.send('Meanwhile');
    await new Promise((done) => setTimeout(done, 200));
    expect([waits.mock.settledResults.filter(({ type }) => type === 'fulfilled'), model.requests.length]).toEqual([
      [],
      2,
    ]);
    return restore(...args);
  });
  await request('changes.rewind', { chatId, turnId: turnIdsOf(project, chatId)[0], restore: 'files', overwrite: [] });
  await engine.chat.outcome;
  expect(engine.items().at(-1)).toMatchObject({ text: 'It exists: false' });
  expect(JSON.stringify(model.requests[2])).toContain('The user restored these files');
});

test("a background job's changes are recorded with nobody waiting, under the turn in which they happen", async () => {
  const place = scratch();
  const job = 'until test -e ../go; do sleep 0.02; done; touch ../output; cp ../output made.$$; echo new > named';
  await serve(place, [bash(job, { run_in_background: true }), 'Started.']);
  const { turn, request, project, chatId, workspace } = await openEngine(place, { yolo: true });
  await turn('First');
  place.write('early', 'mine');
  await turn('Second');
  const [first, second] = turnIdsOf(project, chatId);
  const rowsFrom = async (turnId: string) => (await request('changes.previewRewind', { chatId, turnId })).files;
  await rowsFrom(first);
  place.write('../go', '');
  await expect.poll(() => workspace.terminals.runningJobs()).toEqual([]);
  expect(await rowsFrom(second)).toMatchObject([
    { path: expect.stringMatching(/^made/), isDefault: false, caution: { command: job } },
    { path: 'named', isDefault: true },
  ]);
  expect(await rowsFrom(first)).toMatchObject([{ path: 'early', isDefault: false }, {}, {}]);
});

test("the preview names the chat that changed a file, but not for the user's change", async () => {
  const place = scratch();
  await serve(place, [[write('a', '1'), write('b', '1')], 'Done.', bash('echo 2 | tee a b')]);
  const { turn, request, project, chatId } = await openEngine(place, { yolo: true });
  await turn();
  place.write('b', 'mine');
  const other = project.chats.create({ mode: 'ask' }).id;
  project.chats.send(other, { text: 'Go.', images: [], attachments: [] }, { title: 'Coupons' });
  await project.chats.get(other).outcome;
  const { files } = await request('changes.previewRewind', { chatId, turnId: turnIdsOf(project, chatId)[0] });
  expect(files.map(({ caution }) => caution)).toEqual([{ kind: 'changed', chat: 'Coupons' }, { kind: 'changed' }]);
});

test('an earlier rewind is undone by its own Undo, whatever came after it', async () => {
  const place = scratch();
  await serve(place, ['Hello.', write('f', 'agent')]);
  const { turn, request, project, chatId } = await openEngine(place, { yolo: true });
  await turn('First');
  await turn('Second');
  place.write('f', 'my work');
  const turnIds = turnIdsOf(project, chatId);
  const earlier = await request('changes.rewind', { chatId, turnId: turnIds[1], restore: 'both', overwrite: ['f'] });
  const later = await request('changes.rewind', { chatId, turnId: turnIds[0], restore: 'chat', overwrite: [] });
  expect(place.exists('f')).toBe(false);
  for (const { restoreId } of [earlier, later]) {
    await request('changes.undo', { restoreId: restoreId! });
    expect([place.read('f'), turnIdsOf(project, chatId)]).toEqual(['my work', turnIds]);
  }
  expect((await request('changes.list', { chatId, scope: {} })).restores).toMatchObject([
    { title: 'Rewind of the chat to before “First”', state: 'undone' },
    { title: 'Rewind to before “Second”', state: 'undone' },
  ]);
  expect(project.chats.list()).toHaveLength(1);
});
