import { existsSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MAX_RESULT_LENGTH, CommandOutput } from '#electron/engine/terminal/command-output.ts';
import { Feed } from '#electron/engine/terminal/feed.ts';
import { SavedOutput } from '#electron/engine/terminal/saved-output.ts';
import { scratch } from '#test/support/unit.ts';

const transcriptIn = (place) => new CommandOutput(place.path('output/chat/a.txt'), () => {});

test('each line is read once, and again only if it has changed', async () => {
  const transcript = transcriptIn(scratch());
  transcript.screen.write('one\r\n10%');
  expect(await transcript.takeNew()).toBe('one\n10%');
  expect(await transcript.takeNew()).toBe('');
  transcript.screen.write('\r99%\r\n');
  expect(await transcript.takeNew()).toBe('99%');
  transcript.screen.write('more\r\n'.repeat(500));
  expect(await transcript.takeNew()).toBe('more\n'.repeat(500).trimEnd());
  await transcript.close();
  expect(await transcript.takeNew()).toBe('');
});

test.each([0, 1])('a cut never splits an emoji (offset %i)', async (offset) => {
  const place = scratch();
  const transcript = transcriptIn(place);
  const text = `${'a'.repeat(offset)}${'🚀'.repeat(MAX_RESULT_LENGTH)}${'z'.repeat(offset)}`;
  transcript.screen.write(text);
  await transcript.close();
  expect(await transcript.takeNew()).toMatch(/^a?🚀+\n\[… .* left out.* …\]\n🚀+z?$/u);
  expect(place.read('output/chat/a.txt')).toBe(text);
});

test('saved output keeps both ends within its limit, and the oldest files make room', async () => {
  const place = scratch();
  const limits = { fileBytes: 10_000, totalBytes: 25_000 };
  const paths = ['a/1.txt', 'b/2.txt', 'a/3.txt'].map((name) => place.path(`output/${name}`));
  for (const [age, path] of paths.entries()) {
    const saved = new SavedOutput(path, limits);
    for (let line = 0; line < 9000; line++) saved.append(`é ${line}\n`);
    await saved.close(true);
    expect(statSync(path).size).toBeLessThanOrEqual(limits.fileBytes);
    utimesSync(path, age + 1, age + 1);
  }
  expect(paths.map(existsSync)).toEqual([false, true, true]);
  expect(place.read(paths[2])).toMatch(/^é 0\n[^]*characters not saved[^]*é 8999\n$/);
});

test('output that cannot be saved still gives both ends, and the cause', async () => {
  const place = scratch();
  place.write('output', 'a file where the folder should be');
  const transcript = transcriptIn(place);
  transcript.screen.write(`first\r\n${'filler\r\n'.repeat(9000)}last`);
  await transcript.close();
  expect(await transcript.takeNew()).toMatch(/^first\n[^]*could not be saved: ENOTDIR[^]*last$/);
});

test('the feed waits for output, replays it, and lets a slow reader skip ahead', async () => {
  const feed = new Feed();
  const first = feed.read(0);
  feed.push('hello');
  expect(await first).toEqual({ data: 'hello', next: 5, skipped: false, replayed: false, ended: false });
  expect(await feed.read(0)).toMatchObject({ data: 'hello', replayed: true });

  for (let i = 0; i < 2000; i++) feed.push('a flood\r\n'.repeat(500));
  feed.push('the end');
  feed.end();
  let piece = await feed.read(5);
  expect(piece.skipped).toBe(true);
  let text = piece.data;
  while (!piece.ended) text += (piece = await feed.read(piece.next)).data;
  expect(text).toMatch(/^(a flood\r\n)+the end$/);
  expect(text.length).toBeLessThanOrEqual(256_000);
});
