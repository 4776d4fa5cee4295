// The pipeline is driven by effects alone, so these tests bring a tool that has whichever effects they name.
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { defineTool } from '#electron/engine/agent/tool.ts';
import type { Effect } from '#electron/engine/permissions/effects.ts';
import { treeOf } from '#test/support/checkpoints.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { mockServer } from '#test/support/language-servers.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash, call, edit, type Step, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

async function open(
  place: Scratch,
  effects: Effect[],
  { steps = [call('refactor')] as Step[], config = {}, yolo = false } = {},
) {
  const model = await serve(place, steps, config);
  const engine = await openEngine(place, { yolo });
  const run = vi.fn(() => Promise.resolve({ content: 'Refactored.', metadata: {} }));
  const tool = defineTool({
    name: 'refactor',
    description: 'Refactors.',
    input: z.object({}),
    kind: 'other',
    prepare: () => ({ title: '', effects, run }),
  });
  const tools = engine.workspace.tools.all();
  vi.spyOn(engine.workspace.services, 'tools').mockReturnValue([...tools, tool]);
  return { ...engine, model, run };
}

function furnished() {
  const place = scratch();
  place.write('a.txt', 'a\n');
  place.write('run.sh', 'old\n', 0o750);
  place.write('gone.txt', 'gone\n');
  const bytes = (text: string) => Buffer.from(text);
  const effects: Effect[] = [
    { kind: 'write', path: place.path('a.txt'), before: bytes('a\n'), after: bytes('A\n') },
    { kind: 'write', path: place.path('new.txt'), after: bytes('new\n') },
    {
      kind: 'move',
      from: place.path('run.sh'),
      path: place.path('bin/run.sh'),
      before: bytes('old\n'),
      after: bytes('moved\n'),
    },
    { kind: 'delete', path: place.path('gone.txt'), before: bytes('gone\n') },
  ];
  return { place, effects, original: treeOf(place.root) };
}

test("one call's writes, moves and deletions make one question that names it, all land, and all rewind", async () => {
  const { place, effects, original } = furnished();
  const { send, answer, chat, chatId, calls, request } = await open(place, effects);
  send();
  const asked = await answer();
  await chat.outcome;
  const files = [
    { path: 'a.txt', status: 'changed' },
    { path: 'new.txt', status: 'added' },
    { path: 'bin/run.sh', from: 'run.sh' },
    { path: 'gone.txt', status: 'deleted' },
  ];
  expect(asked).toMatchObject({ callIds: [calls()[0].id], subject: { kind: 'files', files } });
  expect(treeOf(place.root)).toEqual({ 'a.txt': 'holds A\n', 'new.txt': 'holds new\n', 'bin/run.sh': 'runs moved\n' });
  expect(calls()[0]).toMatchObject({ state: 'done', result: { content: 'Refactored.' }, changes: { files } });

  await request('changes.rewind', { chatId, turnId: chat.turns()[0].id, restore: 'files', overwrite: [] });
  expect(treeOf(place.root)).toEqual(original);
  expect(fs.statSync(place.path('run.sh')).mode & 0o777).toBe(0o750);
});

test('a move that is dropped leaves its source, and the model hears of each file', async () => {
  const { place, effects } = furnished();
  const { send, answer, chat, model } = await open(place, effects);
  send();
  await answer({ kind: 'allow', files: [{ path: 'bin/run.sh', keep: false }], note: 'Leave the script.' });
  await chat.outcome;
  expect(Object.keys(treeOf(place.root)).sort()).toEqual(['a.txt', 'new.txt', 'run.sh']);
  expect(model.results[0]).toMatch(/a.txt: done[^]*run.sh: The user dropped[^]*gone.txt: done[^]*Leave the script/);
});

test.each(['run.sh', 'bin', 'gone.txt'])('a deny rule for edits of %s refuses the whole call', async (path) => {
  const { place, effects, original } = furnished();
  const config = { lathe: { deny: { paths: [{ tool: 'edit', path: place.path(path) }] } } };
  const { turn, calls, run } = await open(place, effects, { config, yolo: true });
  await turn();
  expect([calls()[0].verdict?.basis, treeOf(place.root), run.mock.calls]).toEqual(['deny-rule', original, []]);
});

test('a call that writes and runs a command asks about both, and does neither if one is denied', async () => {
  const { place, effects, original } = furnished();
  const command: Effect = { kind: 'command', command: 'make', description: '', cwd: place.root };
  const { send, answer, chat, calls, run } = await open(place, [...effects, command]);
  send();
  const asked = [await answer(), await answer({ kind: 'deny' })];
  await chat.outcome;
  expect(asked.map(({ subject }) => subject.kind)).toEqual(['command', 'files']);
  expect([calls()[0].state, treeOf(place.root), run.mock.calls]).toEqual(['denied', original, []]);
});

test('a view, an edit of that file and a view of the result work within one reply', async () => {
  const { place } = furnished();
  const steps = [[view('a.txt'), edit('a.txt', 'a', 'b'), view('a.txt')]];
  const { turn, model } = await open(place, [], { steps, yolo: true });
  await turn();
  expect(model.results).toEqual([
    expect.stringContaining('|a'),
    expect.stringContaining('Edited'),
    expect.stringContaining('|b'),
  ]);
});

test('an edit of a file that the call before it moves away fails, and makes no second file', async () => {
  const { place, effects } = furnished();
  const steps = [view('run.sh'), [call('refactor'), edit('run.sh', 'old', 'edited')]];
  const { turn, model } = await open(place, effects, { steps, yolo: true });
  await turn();
  expect([model.results[2], place.exists('run.sh')]).toEqual(['run.sh no longer exists.', false]);
});

test('nothing is written after Stop, however long the language server takes', async () => {
  const place = scratch();
  const { origin: _, ...slow } = mockServer(place, '--mute');
  await serve(place, [write('a.mock', 'text')], { lsp: { slow } });
  const engine = await openEngine(place, { mode: 'accept-edits' });
  engine.send();
  await expect.poll(() => place.exists('../journal')).toBe(true);
  await engine.chat.stop();
  expect([place.exists('a.mock'), engine.calls()[0].state]).toEqual([false, 'stopped']);
});

test('Stop between two writes of a call keeps the second off the disk, and the result says so', async () => {
  const { place, effects } = furnished();
  const { turn, chat, calls, workspace } = await open(place, effects.slice(0, 2), { yolo: true });
  const writeFile = workspace.checkpoints.write.bind(workspace.checkpoints);
  vi.spyOn(workspace.checkpoints, 'write').mockImplementationOnce((...args) =>
    writeFile(...args).then(() => void chat.stop()),
  );
  expect(await turn()).toBe('stopped');
  expect([place.read('a.txt'), place.exists('new.txt')]).toEqual(['A\n', false]);
  expect(calls()[0]).toMatchObject({
    state: 'stopped',
    result: { content: expect.stringMatching(/a.txt: done[^]*new.txt was not written/) },
  });
});

test('a command that the analyser throws on is a failed call that does not run, and the turn goes on', async () => {
  const place = scratch();
  place.sh('ln -s loop loop');
  const steps = [[bash('[[ -f loop ]]; touch first'), bash('touch second')]];
  const { turn, calls, model } = await open(place, [], { steps, yolo: true });
  expect(await turn()).toBe('done');
  expect(calls().map(({ state }) => state)).toEqual(['failed', 'done']);
  expect(model.results[0]).toMatch(/not run\. .*loop of symbolic links/);
  expect([place.exists('first'), place.exists('second')]).toEqual([false, true]);
});
