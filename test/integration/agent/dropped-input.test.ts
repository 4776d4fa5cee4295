import { expect, test } from 'vitest';
import { runTurn, serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { view } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

test('each mentioned path that is not attached is named with its cause, and other @ words are not', async () => {
  const place = scratch();
  for (const file of ['src/a.ts', '.env', '../private.txt', 'denied/a.txt']) place.write(file, 'text');
  const prompt = [
    'See @src/a.ts, @src/gone, @typo.ts, @.env, @../private.txt and @denied/a.txt.',
    'Ask @ann about @types/node, @Override and @@ -1 +1 @@.',
    '```\n@app.task\n```',
  ].join('\n');
  const { stderr } = await runTurn(place, ['Done.'], { prompt, config: { lathe: { deny: { paths: ['denied'] } } } });
  expect(stderr.match(/`@.*/g)).toEqual([
    '`@src/gone` was not attached. There is no such file or folder.',
    '`@typo.ts` was not attached. There is no such file or folder.',
    expect.stringMatching(/^`@.env` was not attached.*secret/),
    expect.stringMatching(/^`@..\/private.txt` was not attached.*outside/),
    expect.stringMatching(/^`@denied\/a.txt` was not attached.*rule/),
  ]);
});

test('mentions past the limit are named too', async () => {
  const place = scratch();
  const names = Array.from({ length: 27 }, (_, index) => `f${index}.txt`);
  for (const name of names) place.write(name, 'text');
  const { stderr } = await runTurn(place, ['Done.'], { prompt: names.map((name) => `@${name}`).join(' ') });
  expect(stderr).toMatch(/`@f20.txt` was not attached. A message can mention 20[^]*Nor were 2 more/);
});

test.for([
  [false, 2],
  [true, 0],
])('with supports_attachments %s, two messages with images bring %i warnings', async ([takesImages, count]) => {
  const place = scratch();
  place.write('a.txt', 'a');
  const model = await serve(place, [view('a.txt'), 'One.', 'Two.', 'Three.']);
  const config = model.config();
  for (const { models } of Object.values(config.providers))
    Object.assign(models[0], { supports_attachments: takesImages });
  place.configure(config);
  const { request, chatId, chat, items } = await openEngine(place);
  const image = { mediaType: 'image/png', base64: 'AAAA' } as const;
  for (const images of [[image], [], [image]]) {
    await request('chat.send', { chatId, prompt: { text: 'Look.', images, attachments: [] } });
    expect(await chat.outcome).toBe('done');
  }
  expect(items().filter((item) => item.kind === 'notice' && /images are not sent/.test(item.text))).toHaveLength(count);
});
