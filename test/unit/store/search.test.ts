import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ChatStore } from '#electron/engine/store/chat-store.ts';
import { emptyWriteAheadLog } from '#electron/engine/store/database.ts';
import { ran, replied, said, viewed } from '#test/support/stored-chat.ts';
import { projectContext, scratch } from '#test/support/unit.ts';

function chatOf(...items) {
  const store = new ChatStore(projectContext(scratch()).database, '/a');
  const id = store.create({ mode: 'ask' });
  store.items(id).save(items);
  return { store, id, items: store.items(id) };
}

test.each([
  ['vitest', 'npx vitest `pwd`'],
  ['ECONNRESET', 'Error: ECONNRESET'],
  ['suite', 'Run the suite'],
])('a search for %s finds a command', (query, excerpt) => {
  const command = ran('npx vitest `pwd`', 'Started\nError: ECONNRESET', 'Run the suite');
  expect(chatOf(said('Go.'), command).store.search(query)).toMatchObject([{ excerpt, itemId: command.id }]);
});

test.each(['exit code', 'marmalade'])('a search for %s skips status lines and the text of viewed files', (query) => {
  const { store, items } = chatOf(ran('ls', 'a.txt'), viewed('a.txt', 'marmalade'));
  expect([store.search(query), items.find(query)]).toEqual([[], []]);
});

test('a branch is found only for what its chat no longer has', () => {
  const second = said('Use a map.');
  const { store, id } = chatOf(said('Mend the totals.'), second);
  const branchId = store.rewind(id, second.id);
  expect(store.search('totals').map(({ chat }) => chat.id)).toEqual([id]);
  expect(store.search('map')).toMatchObject([{ chat: { id: branchId, branchOf: id } }]);
});

test('find counts a phrase in each item of one chat, in order', () => {
  const [first, last] = [said('Round up, ROUND\nup.'), ran('ls', 'round up')];
  const { store, items } = chatOf(first, said('Up and round.'), last);
  store.items(store.create({ mode: 'ask' })).save([said('Round up.')]);
  expect(items.find('round up')).toEqual([
    { itemId: first.id, count: 2 },
    { itemId: last.id, count: 1 },
  ]);
});

test.each([
  ['The totals are **right** now.', 'are right now', 1],
  ['Call `total()` *once*.', 'total() once.', 1],
  ['See [the docs](https://example.com/docs).', 'docs', 1],
  ['```py\n2 ** 3\n```', '2 ** 3', 1],
  ['In `src/**/*.ts`', '**/*', 1],
  ['Say a"b OR 税', 'a"b or 税', 1],
  ['Anything', ' ', undefined],
])('find reads %j as it is shown', (text, phrase, count) => {
  expect(chatOf(replied(text)).items.find(phrase)[0]?.count).toBe(count);
});

test('a page can reach back past any item', () => {
  const all = Array.from('abcdefgh', said);
  expect(chatOf(...all).items.page(2, all[7].id, all[3].id)).toEqual({ items: all.slice(1, 7), hasEarlier: true });
});

test.each([1, 5000])('a deleted chat with %i words of output leaves none in the store', (count) => {
  const { database } = projectContext(scratch());
  const store = new ChatStore(database, '/a');
  const [kept, deleted] = [store.create({ mode: 'ask' }), store.create({ mode: 'ask' })];
  store.items(kept).save([said(Array.from({ length: 20_000 }, (_, number) => number).join(' '))]);
  store.items(deleted).save([ran('ls', '税金計 '.repeat(count))]);
  store.delete([deleted]);
  emptyWriteAheadLog(database);
  expect(readFileSync(database.location()!).includes('金計')).toBe(false);
  expect(store.search('19999')).toMatchObject([{ chat: { id: kept } }]);
});
