// Find in a chat, and search over all of them.
import { ran, replied, said, storeChat, viewed } from '#test/support/stored-chat.ts';
import { expect, test } from '#test/support/window.ts';

const lines = (count, line = 'A line.\n\n') => line.repeat(count);
const turns = (count) => Array.from({ length: count }, (_, n) => [said(`Ask ${n}.`), replied(`Answer ${n}.`)]).flat();
const marked = (page, name = 'found') => page.evaluate((key) => [...(CSS.highlights.get(key) ?? [])].map(String), name);

/** The text of the element that holds the current match, if nothing hides that match. */
const inSight = (page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get('found-current') ?? [];
    if (!(range instanceof Range)) return undefined;
    const { x, y, height } = range.getBoundingClientRect();
    const holder = range.startContainer.parentElement;
    return document.elementFromPoint(x + 2, y + height / 2) === holder ? holder?.textContent : undefined;
  });

async function find(page, title, phrase) {
  await page.getByRole('button', { name: title, exact: true }).click();
  await expect(page.getByRole('log')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+f');
  await expect(page.getByRole('textbox', { name: 'Find in the chat' })).toBeFocused();
  await page.keyboard.type(phrase);
  return page.getByRole('search').getByRole('status');
}

async function search(page, query) {
  await page.getByRole('textbox', { name: 'Search chats' }).fill(query);
  await page.locator('.search-results mark', { hasText: query }).click();
}

test('Ctrl+F starts at the latest match, Enter goes back, and both ends go round', async ({ place, launch }) => {
  storeChat(place, 'Jam', [said('Quince first.'), ...turns(150), replied('One **quince**, and quince last.')]);
  const { page } = await launch();
  const count = await find(page, 'Jam', 'quince');
  await expect(count).toHaveText('3 of 3');
  await expect.poll(() => marked(page)).toEqual(['quince', 'quince']);
  for (const [key, number, holder] of [
    ['Enter', '2 of 3', 'quince'],
    ['Enter', '1 of 3', 'Quince first.'],
    ['Enter', '3 of 3', 'One quince, and quince last.'],
    ['Shift+Enter', '1 of 3', 'Quince first.'],
  ]) {
    await page.keyboard.press(key);
    await expect(count).toHaveText(number);
    await expect.poll(() => inSight(page)).toBe(holder);
  }
});

test('find opens a command at the match, and Esc leaves it open and unmarked', async ({ place, launch }) => {
  const output = `${lines(60)}${' '.repeat(300)}quince\n${lines(60)}`;
  storeChat(place, 'Jam', [said('Go.'), ran('./cook', output), ...turns(30)]);
  const { page } = await launch();
  await find(page, 'Jam', 'quince');
  await expect.poll(() => inSight(page)).toContain('quince');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeFocused();
  await expect(page.getByText('./cook')).toBeInViewport();
  expect(await marked(page)).toEqual([]);
});

test('find opens a run of reads, also one that the user has folded', async ({ place, launch }) => {
  storeChat(place, 'Jam', [said('Go.'), viewed('src/plum.ts'), viewed('src/quince.ts'), replied('Read.')]);
  const { page } = await launch();
  await find(page, 'Jam', 'src/quince');
  await expect.poll(() => marked(page)).toEqual(['src/quince']);
  await page.getByRole('button', { name: 'Read 2 files' }).click();
  await expect(page.getByText('quince.ts')).toBeHidden();
  await page.getByRole('button', { name: 'Earlier match' }).click();
  await expect(page.getByText('quince.ts')).toBeVisible();
});

test('find says when nothing matches, and counts a reply that arrives later', async ({ place, model, launch }) => {
  storeChat(place, 'Jam', turns(1));
  model.play('A quince.');
  const { page, send } = await launch();
  const count = await find(page, 'Jam', 'quince');
  await expect(count).toHaveText('No matches');
  await send('Name a fruit.');
  await expect(count).toHaveText('1 found');
});

test('a search result opens its chat at the words, however long their message is', async ({ place, launch }) => {
  const reply = replied(`${lines(90)}The marmalade is late.\n\n${lines(90)}`);
  storeChat(place, 'Jam', [said(`${lines(40)}Mind the quince.`), reply, ...turns(120), replied('The end.')]);
  const { page } = await launch();
  await search(page, 'MARMALADE');
  await expect(page.getByRole('log').getByText('The marmalade is late.')).toBeInViewport();
  expect(await marked(page)).toEqual(['marmalade']);
  await page.getByRole('button', { name: 'Jump to the end' }).click();
  await expect(page.getByText('The end.')).toBeInViewport();
  await search(page, 'quince');
  await expect.poll(() => marked(page)).toEqual(['quince']);
  await expect(page.getByRole('button', { name: 'Show less' })).toBeInViewport();
});

test("a search reaches a command's output 10,000 items back in one step", async ({ place, launch }) => {
  storeChat(place, 'Jam', [said('Go.'), ran('./cook', 'Out of quinces'), ...turns(5000)]);
  const { page } = await launch();
  const pages = await page.evaluateHandle(() => {
    const earlier: unknown[] = [];
    globalThis.lathe.on('chat.events', ({ events }) =>
      earlier.push(...events.filter(({ type }) => type === 'earlier')),
    );
    return earlier;
  });
  await search(page, 'quinces');
  await expect.poll(() => inSight(page)).toBe('Out of quinces');
  expect(await pages.evaluate(({ length }) => length)).toBe(1);
});

test('a search marks a branch as one', async ({ place, launch }) => {
  const second = said('Quince, then.');
  storeChat(place, 'Jam', [...turns(1), second, replied('Yes.')], second);
  const { page } = await launch();
  await search(page, 'quince');
  await expect(page.locator('.search-results .chat-row')).toHaveText(['JamBranch from before a rewindQuince, then.']);
});
