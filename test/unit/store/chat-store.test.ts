import { expect, test } from 'vitest';
import { newItem } from '#electron/engine/agent/transcript.ts';
import { chatMarkdown } from '#electron/engine/chat/chat-markdown.ts';
import { ChatStore } from '#electron/engine/store/chat-store.ts';
import type { ChatItem } from '#shared/chat.ts';
import { projectContext, scratch } from '#test/support/unit.ts';

const said = (text: string): ChatItem => ({ ...newItem(), kind: 'user', text, images: [], attachments: [] });

function stores() {
  const { database } = projectContext(scratch());
  return [new ChatStore(database, '/a'), new ChatStore(database, '/b')];
}

function chatWith(store: ChatStore, ...texts: string[]) {
  const id = store.create({ mode: 'ask' });
  store.rename(id, 'Untitled');
  store.items(id).save(texts.map(said));
  return id;
}

test("a project's old chats are listed and found, however many another has", () => {
  const [a, b] = stores();
  const ids = [chatWith(a, 'rounding bug'), chatWith(a, 'rounding again')];
  for (let count = 0; count < 120; count++) chatWith(b, 'rounding elsewhere');
  expect(a.list().map(({ id }) => id)).toEqual(ids.toReversed());
  expect(a.search('ROUNDING').map(({ chat }) => chat.id)).toEqual(ids.toReversed());
  expect(() => b.settings(ids[0])).toThrow(/no chat/);
});

test.each(['toCents(', 'a"b', 'NEAR OR', '100%', '税', '税金の計', 'cart.ts *', 'Éclair', 'untitled'])(
  'a search for %s is text',
  (query) => {
    const [store] = stores();
    const id = chatWith(store, 'Call toCents(x) in cart.ts * 100% near or far, a"b, 税金の計算, éclair');
    store.rename(chatWith(store, 'Something else'), 'Other');
    expect(store.search(query).map(({ chat }) => chat.id)).toEqual([id]);
  },
);

test('a match shows its line as plain words', () => {
  const [store] = stores();
  chatWith(store, '# Cause\n\n## It is **Rounded** in `src/**/*.ts`\n\n| a | b |');
  expect(store.search('rounded')).toMatchObject([{ excerpt: 'It is Rounded in src/**/*.ts' }]);
  chatWith(store, 'Unquestionably the totals are off by a cent');
  expect(store.search('cent')).toMatchObject([{ excerpt: '…the totals are off by a cent' }]);
});

test('pages follow each other without a gap', () => {
  const [store] = stores();
  const items = store.items(chatWith(store, 'a', 'b', 'c', 'd', 'e'));
  const last = items.page(3);
  const first = items.page(3, last.items[0].id);
  expect([...first.items, ...last.items]).toEqual(items.all());
  expect([first.hasEarlier, last.hasEarlier]).toEqual([false, true]);
});

test('a rewind keeps the later chat whole in a branch, which can be deleted alone', () => {
  const [store] = stores();
  const id = chatWith(store, 'one', 'two');
  const items = store.items(id).all();
  const branch = store.rewind(id, items[1].id);
  expect([store.items(id).all(), store.items(branch).all()]).toEqual([items.slice(0, 1), items]);
  expect([store.heading(branch).branchOf, store.withBranches(id)]).toEqual([id, [id, branch]]);
  store.delete(store.withBranches(branch));
  expect([store.items(id).all(), store.search('one').length, store.search('two')]).toEqual([items.slice(0, 1), 1, []]);
});

test("an export fences a tool's text, whatever that holds", () => {
  const result = { content: '```\n# Not a heading', metadata: {} };
  const call: ChatItem = {
    ...newItem(),
    kind: 'call',
    callId: 'a',
    name: 'view',
    arguments: '{}',
    title: '',
    state: 'done',
    result,
  };
  expect(chatMarkdown('A <b>', [said('Hello'), call])).toBe(
    '# A \\<b\\>\n\n## You\n\nHello\n\n## Lathe\n\n**view** (done)\n\n```json\n{}\n```\n\n````text\n```\n# Not a heading\n````\n',
  );
});
