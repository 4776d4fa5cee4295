import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, onTestFinished, test } from 'vitest';
import { workspaceHandlers } from '#electron/engine/api/workspace-handlers.ts';
import { folderArguments } from '#electron/frontends/window/folders.ts';
import { splitBlocks } from '#renderer/features/chat/markdown-blocks.ts';
import { describeCost } from '#renderer/features/chat/usage.ts';
import { chatRows } from '#renderer/features/sidebar/chat-rows.ts';
import { Scratch } from '#test/support/scratch.ts';

test('Markdown draws the same in blocks as whole', () => {
  const draw = (text) => renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text));
  const part = fc.constantFrom(
    '# Title',
    'Some *words*\nand more',
    '- one\n- two',
    '1. first\n\n   more\n\n2. second',
    '1. run\n   ```sh\n   a\n\n   b\n   ```',
    '```js\na\n\nb\n```',
    '````md\n```\n\ninner\n```\n````',
    '~~~\n\n```\n\nx\n~~~',
    '```inline``` code',
    '> quote',
    '| a | b |\n| - | - |\n| 1 | 2 |',
    '[site][1]',
    '[1]: https://example.com',
  );
  const document = fc.tuple(fc.array(part, { maxLength: 6 }), fc.constantFrom('\n', '\r\n'));
  fc.assert(
    fc.property(document, ([parts, lineEnd]) => {
      const text = parts.join('\n\n').replaceAll('\n', lineEnd);
      expect(splitBlocks(text).join('')).toBe(text);
      expect(splitBlocks(text).map(draw).join('\n')).toBe(draw(text));
    }),
    { seed: 7, numRuns: 150 },
  );
  expect(splitBlocks('a\n\nb\n\n```\nc\n\nd')).toEqual(['a\n\n', 'b\n\n', '```\nc\n\nd']);
});

test('chats are grouped by day, with branches under the chat that replaced them', () => {
  const at = (day, hour) => new Date(2026, 2, day, hour).getTime();
  const chat = (id, updatedAt, branchOf?) => ({ id, title: id, updatedAt, activity: 'idle' as const, branchOf });
  const chats = [
    chat('new', at(10, 0)),
    chat('other', at(9, 23)),
    chat('old', at(9, 8), 'new'),
    chat('oldest', at(8, 8), 'old'),
    chat('march', at(2, 8)),
    chat('also march', at(1, 8)),
  ];
  const ids = (currentId) => chatRows(chats, currentId, at(10, 9)).map((row) => row.id);
  expect(ids('other')).toEqual(['Today', 'new', 'Yesterday', 'other', 'March 2026', 'march', 'also march']);
  expect(ids('oldest').slice(0, 5)).toEqual(['Today', 'new', 'old', 'oldest', 'Yesterday']);
});

test.each([
  [0.42, true, '$0.42'],
  [0.0031, true, '$0.0031'],
  [0, true, '$0.00'],
  [0, false, 'price unknown'],
  [1.5, false, 'at least $1.50'],
])('a cost of %d, complete: %s, reads %s', (dollars, complete, text) => {
  expect(describeCost({ dollars, complete }).text).toBe(text);
});

test('folders are told from switches and from the app itself', () => {
  expect(folderArguments(['electron', '--no-sandbox', '.', '/code/shop'], true)).toEqual(['/code/shop']);
  expect(folderArguments(['lathe', '/code/shop', '--inspect=0'], false)).toEqual(['/code/shop']);
});

const folderStatus = async (root: string) =>
  workspaceHandlers['workspace.status'](undefined, { root, shown: { root }, config: { refresh() {} } } as never);

test('the branch is found from a subfolder, in a worktree and when detached', async () => {
  const place = new Scratch();
  onTestFinished(() => place.remove());
  place.write('src/a.txt', '');
  place.commitAll();
  place.sh('git worktree add -q -b fix/cents ../tree');
  expect(await folderStatus(place.path('src'))).toEqual({ missing: false, branch: 'main' });
  expect(await folderStatus(place.path('../tree'))).toEqual({ missing: false, branch: 'fix/cents' });
  const commit = place.sh('git checkout -q --detach && git rev-parse HEAD');
  expect((await folderStatus(place.root)).branch).toBe(commit.slice(0, 7));
  expect(await folderStatus(place.path('gone'))).toEqual({ missing: true });
});
