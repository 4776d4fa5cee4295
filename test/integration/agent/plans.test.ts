import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPlan } from '#shared/plan.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { call, sendDelta, type Step, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

async function planned(steps: Step[] = ['1. Add a.txt', write('a.txt', 'a')], place = scratch()) {
  const model = await serve(place, steps);
  const engine = await openEngine(place, { mode: 'plan' });
  const { chatId, request } = engine;
  await engine.turn();
  const approve = async (more: object = {}) => {
    const planId = openPlan(engine.items())!.id;
    await request('chat.approvePlan', { chatId, planId, mode: 'accept-edits', ...more });
    return request('chat.outcome', { chatId });
  };
  return { place, model, engine, approve };
}

function repository() {
  const place = scratch();
  place.write('README.md', 'Shop\n');
  place.commitAll();
  return place;
}

test('approving sets the mode, hands on the feedback and starts the work', async () => {
  const { place, model, engine, approve } = await planned();
  expect(await approve({ feedback: 'Keep it short.' })).toBe('done');
  expect(JSON.stringify(model.requests[1].messages.slice(-2))).toMatch(/Keep it short.*Mode: accept-edits/);
  expect(place.read('a.txt')).toBe('a');
  expect(openPlan(engine.items())).toBeUndefined();
});

test('a plan that hit the output limit is whole', async () => {
  const { engine } = await planned([(response) => sendDelta(response, { content: '1. One\n' }, 'length'), '2. Two']);
  expect(openPlan(engine.items())?.text).toBe('1. One\n2. Two');
});

test.for([
  ['Totals are rounded in `total`, since version 2.1.', false],
  ['Two places:\n\n- `total`\n- `withTax`', false],
  ['## Plan\n\n1) Round once', true],
  ['### 1. Round once', true],
  ['**Schritt 1:** Einmal runden', true],
  ['- [ ] Round once', true],
] as const)('only a reply with steps is offered as a plan: %j', async ([reply, isOffered]) => {
  const { engine } = await planned([reply]);
  expect(openPlan(engine.items()) !== undefined).toBe(isOffered);
});

test('a plan can still be approved after a question about it', async () => {
  const { engine, approve } = await planned(['1. Add a.txt', 'Because it is missing.']);
  await engine.turn('Why?');
  expect(await approve()).toBe('done');
});

test('a plan that has been replaced cannot be approved', async () => {
  const { engine, approve } = await planned(['1. First', '1. Second']);
  const planId = openPlan(engine.items())!.id;
  await engine.turn('Think again.');
  await expect(approve({ planId })).rejects.toThrow('gone on since');
});

test('with a worktree, the same chat goes on there', async () => {
  const { place, model, engine, approve } = await planned(undefined, repository());
  await approve({ inWorktree: true });
  const [{ id, workspace }] = await engine.request('chats.list');
  expect(id).toBe(engine.chatId);
  expect(readFileSync(join(workspace, 'a.txt'), 'utf8')).toBe('a');
  expect(place.exists('a.txt')).toBe(false);
  expect(JSON.stringify(model.requests[1].messages)).toContain('1. Add a.txt');
  expect(await engine.request('worktree.unapplied', { root: workspace! })).toMatchObject({ files: ['a.txt'] });
});

test('another process that has the chat open does not go on in the folder that it left', async () => {
  const { place, engine, approve } = await planned(undefined, repository());
  const other = await openEngine(place, { chatId: engine.chatId });
  await approve({ inWorktree: true });
  expect(() => other.send()).toThrow('moved to a worktree');
});

test('where there can be no worktree, the plan stays open', async () => {
  const { engine, approve } = await planned();
  await expect(approve({ inWorktree: true })).rejects.toThrow(/git/);
  expect(engine.chat.state.settings.mode).toBe('plan');
  expect(await approve()).toBe('done');
});

test('a chat that has changed files stays where they can be rewound', async () => {
  const { engine, approve } = await planned(['1. First', write('a.txt', 'a'), 'Done', '1. Second'], repository());
  await approve();
  engine.chat.configure({ mode: 'plan' });
  await engine.turn();
  await expect(approve({ inWorktree: true })).rejects.toThrow('has changed files in your folder');
});

test('the status has the latest to-do list, also after a restart and a rewind', async () => {
  const list = (content: string) => [{ content, status: 'pending' }];
  const steps = ['One', 'Two'].flatMap((content) => [call('todos', { todos: list(content) }), 'Done']);
  const { place, engine } = await planned(steps);
  await engine.turn();
  await expect.poll(() => engine.shown().status.todos).toEqual(list('Two'));
  expect((await openEngine(place, { chatId: engine.chatId })).shown().status.todos).toEqual(list('Two'));
  engine.chat.rewind(engine.chat.turns()[1].id);
  expect(engine.shown().status.todos).toEqual(list('One'));
});
