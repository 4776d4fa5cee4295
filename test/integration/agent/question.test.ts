import { expect, test } from 'vitest';
import { runTurn, serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { call } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const STORES = [
  { id: 'pg', label: 'Postgres', description: 'Needs a server' },
  { id: 'lite', label: 'SQLite' },
];
const ask = (...questions: object[]) => call('question', { questions });
const ROUND = { type: 'yes_no', question: 'Round up?', description: 'For totals.' };

async function start(...questions: object[]) {
  const place = scratch();
  const model = await serve(place, [ask(...questions)]);
  const engine = await openEngine(place, { yolo: true });
  return { model, engine, outcome: engine.turn() };
}

test('the model gets the answer to each kind of question', async () => {
  const { model, engine, outcome } = await start(
    { type: 'single_choice', question: 'Which store?', choices: STORES },
    { type: 'multi_choice', question: 'Test on?', options: STORES },
    { type: 'free_text', question: 'Its name?', choices: [] },
    ROUND,
  );
  const values = { 'question-1': 'Postgres', 'question-2': ['SQLite', 'MySQL'], 'question-3': 'shop' };
  const form = await engine.reply({ action: 'accept', values });
  await outcome;
  expect(form.fields.map(({ kind }) => kind)).toEqual(['one', 'many', 'text', 'one']);
  expect(model.results[0]).toBe(
    'The user answered:\n\nWhich store?\n- Postgres (pg)\n\nTest on?\n- SQLite (lite)\n- MySQL\n\nIts name?\n- shop\n\nRound up?\n(not answered)',
  );
});

test('a skipped question is not to be asked again', async () => {
  const { model, engine, outcome } = await start(ROUND);
  await engine.reply({ action: 'decline' });
  await outcome;
  expect(model.results[0]).toContain('chose not to answer');
});

test('the chat waits, and Stop withdraws the question', async () => {
  const { engine, outcome } = await start(ROUND);
  await expect.poll(() => engine.shown().status.activity).toBe('waiting');
  const [{ id: formId }] = engine.shown().status.forms;
  await engine.chat.stop();
  expect(await outcome).toBe('stopped');
  expect(engine.calls()).toMatchObject([{ state: 'stopped' }]);
  expect(await engine.request('chat.reply', { chatId: engine.chatId, formId, reply: { action: 'decline' } })).toBe(
    false,
  );
});

test.for([
  [{ type: 'single_choice', question: 'Which?' }, 'needs choices'],
  [{ type: 'single_choice', question: 'Which?', choices: [STORES[0], STORES[0]] }, 'a label of its own'],
  [{ type: 'yes_no', question: 'x'.repeat(241) }, '240'],
] as const)('a question that cannot be shown goes back to the model: %#', async ([question, fault]) => {
  const { model, outcome } = await start(question);
  await outcome;
  expect(model.results[0]).toContain(fault);
});

test('in `lathe run` the model is told that nobody can answer', async () => {
  const { status, results } = await runTurn(scratch(), [ask(ROUND)]);
  expect(results[0]).toContain('Nobody can answer');
  expect(status).toBe(0);
});
