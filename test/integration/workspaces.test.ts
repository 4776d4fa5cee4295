import { expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash, view, write } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';

test("a chat works in its own workspace, under the project's rules and grants", async () => {
  const place = scratch();
  place.write('../other/private/notes', 'hidden');
  const config = { lathe: { deny: { paths: [place.path('private')] } } };
  const model = await serve(
    place,
    [view('private/notes'), bash('pwd'), write('src/a', 'there'), 'Done.', write('src/b', 'here')],
    config,
  );
  const there = await openEngine(place, { workspace: place.path('../other') });
  there.send();
  await there.answer({ kind: 'allow', grant: { offer: 0, lasts: 'always' } });
  await there.chat.outcome;
  expect(model.results.slice(0, 2)).toEqual([
    expect.stringMatching(/^Refused/),
    expect.stringContaining(place.path('../other')),
  ]);
  expect([place.read('../other/src/a'), place.exists('src/a')]).toEqual(['there', false]);

  const here = await openEngine(place);
  await here.turn();
  expect(place.read('src/b')).toBe('here');
  expect((await here.request('chats.list')).map(({ id }) => id)).toEqual([here.chatId, there.chatId]);
});

test("the user's own instructions and skills are found through the login environment", async () => {
  const place = scratch();
  place.env.XDG_CONFIG_HOME = place.path('../settings');
  place.userConfig = place.path('../settings/crush/crush.json');
  place.write('../settings/AGENTS.md', 'Always rhyme.');
  place.write('../.agents/skills/knit/SKILL.md', '---\ndescription: Knits socks.\n---\n');
  const model = await serve(place, []);
  await (await openEngine(place)).turn();
  expect(model.requests[0].messages[0].content).toMatch(/Knits socks[^]*Always rhyme/);
});

test('the API refuses what is no request, and input that does not fit', async () => {
  const { request } = await openEngine(scratch());
  await expect(request('constructor' as never)).rejects.toThrow('no such request');
  await expect(request('chats.create', { mode: 'wild' as never })).rejects.toThrow(/expected one of/i);
});
