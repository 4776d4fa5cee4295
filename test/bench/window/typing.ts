import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import { type ScriptedModel, sendDelta } from '../../support/scripted-model.ts';
import type { Lathe } from '../../support/window.ts';
import { inTurns, median, percentile, type Row, TWO_FRAMES } from '../row.ts';
import { LONG_CHAT, reply } from './chats.ts';
import { watchMainProcess } from './main-process.ts';
import { openChat, openNewChat } from './opening.ts';

const TYPED = 'and then look at how the coupons are rounded';
/** Not a whole number of frames, so that keys fall on every part of one. */
const KEY_MS = 53;
/** About 200 tokens a second. */
const STREAM = { characters: 16, everyMs: 20 };

/** For each key, the time from its event's stamp to the end of the next frame's painting. */
async function type(page: Page): Promise<number[]> {
  const message = page.getByRole('textbox', { name: 'Message', exact: true });
  await message.focus();
  const watch = await page.evaluateHandle(() => {
    const delays: Promise<number>[] = [];
    const untilPainted = async (since: number) => {
      await new Promise(requestAnimationFrame);
      return scheduler.postTask(() => performance.now() - since, { priority: 'user-blocking' });
    };
    const onKey = ({ timeStamp }: Event) => delays.push(untilPainted(timeStamp));
    addEventListener('keydown', onKey, true);
    return () => (removeEventListener('keydown', onKey, true), Promise.all(delays));
  });
  // A typist does not wait for the page.
  const presses: Promise<void>[] = [];
  for (const key of TYPED) {
    presses.push(page.keyboard.press(key));
    await setTimeout(KEY_MS);
  }
  await Promise.all(presses);
  const delays = await watch.evaluate((finish) => finish());
  assert.equal(await message.inputValue(), TYPED);
  await message.clear();
  return delays;
}

async function typeDuringReply(lathe: Lathe, model: ScriptedModel) {
  const { page, send } = lathe;
  const held = model.hold();
  const longestPause = await watchMainProcess(lathe);
  await send('Explain it once more.');
  const response = await held;
  const pause = await longestPause();
  const text = reply('the stream').repeat(50);
  let sent = 0;
  const stream = setInterval(
    () => sendDelta(response, { content: text.slice(sent, (sent += STREAM.characters)) }),
    STREAM.everyMs,
  );
  const growing = page.locator('article[aria-busy=true]');
  const delays = await growing
    .waitFor()
    .then(() => type(page))
    .finally(() => clearInterval(stream));
  sendDelta(
    response,
    { content: `${text.slice(sent, text.indexOf('The total', sent))}That is all for the last turn.` },
    'stop',
  );
  await expect(growing).toHaveCount(0);
  await openNewChat(page);
  return { delays, pause };
}

export async function measureTyping(lathe: Lathe, model: ScriptedModel): Promise<Row[]> {
  const [streaming, long, still] = await inTurns(4, [
    () => typeDuringReply(lathe, model),
    () => openChat(lathe.page, LONG_CHAT).then(() => typeDuringReply(lathe, model)),
    async () => ({ delays: await type(lathe.page), pause: 0 }),
  ]);
  const slowKey = (runs: typeof long) =>
    percentile(
      runs.flatMap(({ delays }) => delays),
      0.95,
    );
  const typing = {
    name: 'Key to paint in that chat, during a reply',
    unit: 'ms',
    figure: slowKey(long),
  } as const;
  return [
    { ...typing, against: 'an empty chat, during a reply', baseline: slowKey(streaming), limit: 1.5 },
    // At rest a key is drawn at once. While anything moves, it waits for the next frame.
    { ...typing, against: 'an empty chat, at rest', baseline: slowKey(still) },
    {
      name: "The main process's longest pause on sending in that chat",
      figure: median(long.map(({ pause }) => pause)),
      ...TWO_FRAMES,
    },
  ];
}
