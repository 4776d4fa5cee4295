// The real engine against a strict mock of each protocol.
import { describe, expect, onTestFinished, test } from 'vitest';
import { startLathe } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, view, write } from '#test/support/scripted-model.ts';
import { anthropic } from '#test/support/strict/anthropic.ts';
import { deepSeek, gemini } from '#test/support/strict/chat.ts';
import { responses } from '#test/support/strict/responses.ts';
import { StrictService } from '#test/support/strict/service.ts';
import { scratch } from '#test/support/unit.ts';

const PROTOCOLS = { chat: deepSeek, responses, anthropic };
const LOOK = { reasoning: 'Look first.', text: 'Looking.', calls: [view('notes.txt'), view('missing.txt')] };

const idOf = (dialect) => (dialect === deepSeek ? 'deepseek' : dialect.model);

/** The first of the dialects is the default. */
async function start(...dialects) {
  const services = await Promise.all(dialects.map((dialect) => new StrictService(dialect).start()));
  onTestFinished(() => {
    for (const service of services) service.close();
    expect(services.flatMap(({ rejections }) => rejections)).toEqual([]);
  });
  const place = scratch();
  place.write('notes.txt', 'The password is swordfish.\n');
  place.configure({ providers: Object.fromEntries(services.map((each) => [idOf(each.dialect), each.provider()])) });
  return { place, services, service: services[0]!, engine: await openEngine(place) };
}

const lastRequest = (service: StrictService) => JSON.stringify(service.requests.at(-1));

describe.each(Object.entries(PROTOCOLS))('%s', (_, dialect) => {
  test('a tool round trip, whose reasoning still goes back after a restart', async () => {
    const { place, service, engine } = await start(dialect);
    service.play(LOOK, { reasoning: 'Now write.', calls: [write('out.txt', 'done\n')] });
    engine.send();
    await engine.answer();
    expect(await engine.chat.outcome).toBe('done');
    expect(place.read('out.txt')).toBe('done\n');
    await engine.project.close();

    const reopened = await openEngine(place, { chatId: engine.chatId });
    expect(await reopened.turn('Anything else?')).toBe('done');
    expect(lastRequest(service)).toMatch(/Look first.*swordfish.*Now write/);
  });

  test('the chat goes on after Stop at every stage', async () => {
    const { place, service, engine } = await start(dialect);
    async function stopAndGoOn() {
      await engine.chat.stop();
      expect(await engine.chat.outcome).toBe('stopped');
      service.play(LOOK);
      expect(await engine.turn('Go on.')).toBe('done');
    }
    const streamed = () =>
      engine.shown().items.findLast((item) => item.kind === 'assistant' && item.state === 'streaming');
    const shownAt = {
      headers: undefined,
      reasoning: { reasoning: 'Look ' },
      text: { text: 'Look' },
      arguments: { text: 'Looking.' },
    };
    for (const [hold, shown] of Object.entries(shownAt)) {
      service.play({ ...LOOK, hold: hold as keyof typeof shownAt });
      engine.send();
      await expect.poll(() => service.holding).toBe(1);
      if (shown) await expect.poll(streamed).toMatchObject(shown);
      await stopAndGoOn();
      await expect.poll(() => service.holding).toBe(0);
    }

    service.play({ reasoning: 'Ask.', calls: [write('never.txt', ''), view('notes.txt')] });
    engine.send();
    await engine.approval();
    await stopAndGoOn();

    service.play({ reasoning: 'Run.', calls: [bash('touch started; sleep 600'), write('never.txt', '')] });
    engine.send();
    await engine.answer();
    await expect.poll(() => place.exists('started')).toBe(true);
    await stopAndGoOn();
    expect(place.exists('never.txt')).toBe(false);
  });

  test('the chat goes on after a kill in the middle of a call', async () => {
    const { place, service } = await start(dialect);
    service.play({ reasoning: 'Run.', calls: [bash('touch started; sleep 600'), view('notes.txt')] }, LOOK);
    const { child, ended } = startLathe(place, ['run', '--yolo', 'Wait.']);
    await expect.poll(() => place.exists('started')).toBe(true);
    child.kill('SIGKILL');
    await ended;
    expect(await startLathe(place, ['run', '--continue', 'Go on.']).ended).toMatchObject({ stdout: 'All done.\n' });
    expect(lastRequest(service)).toMatch(/Run\..*Lathe ended before.*Go on.*swordfish/);
  });

  test('compaction, on an overflow and on request, keeps steps that the service accepts', async () => {
    const { place, service, engine } = await start(dialect);
    place.write('long.txt', 'a line of some length, to fill the window\n'.repeat(400));
    const read = { reasoning: 'Read on.', calls: [view('long.txt')] };
    service.play(read, read, read, LOOK);
    expect(await engine.turn('Find the password.')).toBe('done');

    service.maxBytes = lastRequest(service).length;
    service.play(LOOK, LOOK);
    expect(await engine.turn('Once more.')).toBe('done');
    expect(lastRequest(service)).toMatch(/Find the password.*A summary\..*swordfish/);
    expect(lastRequest(service).length).toBeLessThan(service.maxBytes / 2);

    const { summaries } = service;
    engine.chat.compact();
    expect(await engine.chat.outcome).toBe('done');
    expect(service.summaries).toBeGreaterThan(summaries);
    service.play(LOOK);
    expect(await engine.turn('And again.')).toBe('done');
  });
});

test('one chat switches from each protocol to each of the others', async () => {
  const { services, engine } = await start(...Object.values(PROTOCOLS), gemini);
  for (const [turn, at] of [0, 1, 2, 0, 2, 1, 0, 3].entries()) {
    const service = services[at]!;
    const { model } = service.dialect;
    engine.chat.state.set('model', { provider: idOf(service.dialect), model, effort: turn % 2 ? 'low' : 'high' });
    service.play({ ...LOOK, reasoning: `Private to ${at}.` });
    expect(await engine.turn(`Turn ${turn}.`)).toBe('done');
    expect(lastRequest(service).match(/swordfish/g)).toHaveLength(turn + 1);
    expect(lastRequest(service)).not.toMatch(new RegExp(`Private to [^${at}]`));
  }
});
