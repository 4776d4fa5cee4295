import { randomUUID } from 'node:crypto';
import { ChatStore } from '#electron/engine/store/chat-store.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import type { ChatItem } from '#shared/chat.ts';
import type { Scratch } from '../../support/scratch.ts';
import { times } from '../row.ts';

export const SHORT_CHAT = 'Short chat';
export const LONG_CHAT = 'Long chat';

const ITEMS_PER_TURN = 10;
const TURNS_PER_COMPACTION = 40;
const LARGE_RESULT_LINES = 45_000;

export const sourceLines = (count: number): string[] =>
  times(count, (line) => `export const price${line} = round(cost(${line}), 2);\n`);

/** Prose, a list, code and a table. */
export const reply = (
  topic: string,
): string => `The total in \`${topic}\` was **rounded twice**: once for each line, and \
again for the whole cart. That loses a cent whenever two lines end in half of one.

- \`lineTotal\` now keeps whole cents
- \`cartTotal\` rounds once, at the end

\`\`\`ts
${sourceLines(8).join('')}\`\`\`

| Cart | Before | After |
| --- | --- | --- |
| Two lines | 10.01 | 10.00 |

`;

const base = () => ({ id: randomUUID(), at: Date.now() });

const said = (text: string): ChatItem => ({
  ...base(),
  kind: 'assistant',
  text,
  reasoning: '',
  state: 'done',
  model: { provider: 'scripted', model: 'm' },
  usage: { input: 900, output: 200, cacheRead: 60_000, cacheWrite: 0, cost: 0.02 },
});

const called = (name: string, title: string, input: object, lines: number): ChatItem => ({
  ...base(),
  kind: 'call',
  callId: randomUUID(),
  name,
  title,
  arguments: JSON.stringify(input),
  state: 'done',
  result: { content: sourceLines(lines).join(''), metadata: { summary: `${lines} lines` } },
});

function turn(number: number, { compacts, resultLines }: { compacts: boolean; resultLines: number }): ChatItem[] {
  const file_path = `src/cart${number}.ts`;
  const compaction = { summary: reply('the chat so far') };
  return [
    compacts
      ? { ...base(), kind: 'epoch', system: '', tools: [], compaction }
      : { ...base(), kind: 'news', text: 'Hi' },
    { ...base(), kind: 'user', text: `Totals are off by a cent in ${file_path}.`, images: [], attachments: [] },
    said('I will look at how the total is worked out.'),
    called('grep', 'round(', { pattern: 'round(' }, 12),
    called('view', file_path, { file_path }, resultLines),
    said('The sum is rounded twice. I will keep cents until the end.'),
    called('edit', file_path, { file_path, old_string: 'round(sum)', new_string: 'sum' }, 6),
    said('Now the tests.'),
    called('bash', 'npm test', { command: 'npm test', description: 'Run the tests' }, 20),
    said(`${reply(file_path)}That is all for the ${number === 0 ? 'last' : 'earlier'} turn.`),
  ];
}

/** Stores a chat of 100 items, and one of 10,000 that ends alike but has a result of 2 MB on its last page. */
export function seedChats(place: Scratch): void {
  const database = openDatabase(place.dataDir, console.warn);
  const store = new ChatStore(database, place.root);
  for (const [title, size] of [
    [SHORT_CHAT, 100],
    [LONG_CHAT, 10_000],
  ] as const) {
    const turns = times(size / ITEMS_PER_TURN, (fromEnd) =>
      turn(fromEnd, {
        compacts: (fromEnd + 1) % TURNS_PER_COMPACTION === 0,
        resultLines: title === LONG_CHAT && fromEnd === 1 ? LARGE_RESULT_LINES : 80,
      }),
    );
    const id = store.create({ mode: 'ask' });
    store.rename(id, title);
    store.items(id).save(turns.reverse().flat());
  }
  database.close();
}
