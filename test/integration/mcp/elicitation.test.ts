import { expect, test, vi } from 'vitest';
import { withTimeout } from '#electron/base/timeout.ts';
import { entriesOf, valuesOf } from '#shared/form-entries.ts';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { everythingServer, oddServer } from '#test/support/mcp-programs.ts';
import { startMcp } from '#test/support/mcp.ts';
import { type Call, call } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

const PAGE = 'https://shop.example/pay';
const AGE = {
  message: 'How old?',
  requestedSchema: { type: 'object', properties: { age: { type: 'integer', minimum: 18 } }, required: ['age'] },
};

async function start(made: Call, server = oddServer('asking')) {
  const place = scratch();
  const model = await serve(place, [made], { mcp: { s: server } });
  const engine = await openEngine(place, { yolo: true });
  await expect.poll(() => engine.workspace.mcp.get('s').state, { timeout: 30_000 }).toBe('connected');
  const outcome = engine.turn();
  const form = () => vi.waitUntil(() => engine.chat.state.forms.list()[0], { timeout: 30_000 });
  return { engine, form, outcome, result: () => outcome.then(() => model.results[0]) };
}

test('the reference server gets its form back, with the defaults', async () => {
  const { engine, form, result } = await start(call('mcp_s_trigger-elicitation-request'), everythingServer());
  const { fields, server } = await form();
  expect(server).toBe('s');
  expect(new Set(fields.map(({ kind }) => kind))).toEqual(
    new Set(['text', 'boolean', 'integer', 'number', 'one', 'many']),
  );
  await engine.reply({ action: 'accept', values: { ...valuesOf(fields, entriesOf(fields)), name: 'Ada' } });
  expect(await result()).toMatch(/"name": "Ada"/);
  expect(await result()).toMatch(/"integer": 42/);
});

test('a reply that breaks the schema is refused, and the form stays', async () => {
  const { engine, result } = await start(call('mcp_s_elicit', AGE));
  await expect(engine.reply({ action: 'accept', values: {} })).rejects.toThrow('needs an answer');
  await expect(engine.reply({ action: 'accept', values: { age: 17 } })).rejects.toThrow('at least 18');
  await engine.reply({ action: 'decline' });
  expect(await result()).toBe('{"action":"decline"}');
});

test('Stop withdraws the form', async () => {
  const { engine, form, outcome } = await start(call('mcp_s_elicit', AGE));
  await form();
  await engine.chat.stop();
  expect(await outcome).toBe('stopped');
  expect(engine.chat.state.activity).toBe('idle');
});

test('a page is shown by its real host, and only a web page is', async () => {
  const page = (url: string) => call('mcp_s_elicit', { mode: 'url', elicitationId: 'a', message: 'Go.', url });
  const web = await start(page('https://sh\u043Ep.example/'));
  expect((await web.engine.reply({ action: 'accept', values: {} })).url).toMatch(/^https:\/\/xn--/);
  expect(await web.result()).toBe('{"action":"accept"}');
  expect(await (await start(page('file:///notes.txt'))).result()).toContain('only http and https');
});

test.for(['user', 'server'])('a call that needs a visit is made again once the %s says it is over', async (who) => {
  const { engine, form, result } = await start(call('mcp_s_visit', { url: PAGE }));
  expect(await engine.reply({ action: 'accept', values: {} })).toMatchObject({ url: PAGE, message: 'Pay first.' });
  expect((await form()).title).toBe('Finish in your browser');
  const signal = new AbortController().signal;
  if (who === 'user') await engine.reply({ action: 'accept', values: {} });
  else
    await engine.workspace.mcp
      .get('s')
      .request((remote, options) => remote.callTool('visited', {}, options), { signal });
  expect(await result()).toBe('paid');
});

test('a declined visit fails the call', async () => {
  const { engine, result } = await start(call('mcp_s_visit', { url: PAGE }));
  await engine.reply({ action: 'decline' });
  expect(await result()).toContain('they did not');
});

test('where nobody can answer, the server is offered no forms, and the model hears of the page', async () => {
  const mcp = await startMcp({ s: oddServer('asking') });
  await mcp.ready();
  expect((await mcp.call('mcp_s_elicit', AGE)).content).toContain('Method not found');
  await expect(mcp.call('mcp_s_visit', { url: PAGE })).rejects.toThrow(PAGE);
});

test('a deadline waits for the user, and runs again after that', async () => {
  vi.useFakeTimers();
  const user = Promise.withResolvers<void>();
  const timedOut = vi.fn();
  withTimeout((deadline) => (deadline.holdFor(user.promise), new Promise(() => {})), { ms: 1 }).catch(timedOut);
  await vi.advanceTimersByTimeAsync(1000);
  expect(timedOut).not.toHaveBeenCalled();
  user.resolve();
  await vi.advanceTimersByTimeAsync(1000);
  vi.useRealTimers();
  expect(timedOut).toHaveBeenCalledOnce();
});
