import { bash, edit, sendDelta, view } from '#test/support/scripted-model.ts';
import { playStory } from '#test/support/story.ts';
import { expect, type Lathe, test } from '#test/support/window.ts';

test('ask for a fix, review it, run the tests, and find the chat again', async ({ place, model, launch }) => {
  await playStory(place, model, launch);
  expect(model.requests).toHaveLength(5);
});

test('Deny is one click: nothing is written, the model is told, and the turn goes on', async ({
  place,
  model,
  launch,
}) => {
  place.write('a.txt', 'one\n');
  model.play(view('a.txt'), edit('a.txt', 'one', 'two'), bash('touch made'), 'Understood.');
  const { page, send, answer } = await launch();
  await send('Change it.');
  await answer('Deny');
  await expect(page.getByRole('region', { name: 'Command', exact: true })).toHaveText('touch made');
  await page.getByRole('textbox', { name: 'Note to the model' }).fill('Not now.');
  await answer('Deny');
  await expect(page.getByText('Understood.')).toBeVisible();
  expect(model.results.slice(1)).toEqual([expect.stringMatching(/denied/), expect.stringMatching(/denied[^]*Not now/)]);
  expect([place.read('a.txt'), place.exists('made')]).toEqual(['one\n', false]);
});

async function stopAndGoOn({ page, send }: Lathe) {
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(page.getByText('Stopped.', { exact: true })).toHaveCount(1);
  await send('Go on.');
  await expect(page.getByText('All done.')).toBeVisible();
}

test('Stop ends a reply, and the chat goes on', async ({ model, launch }) => {
  model.play((response) => sendDelta(response, { content: 'Half a thought' }));
  const lathe = await launch();
  await lathe.send('Think.');
  await expect(lathe.page.getByText('Half a thought')).toBeVisible();
  await stopAndGoOn(lathe);
});

test('Stop ends a question: nothing runs, and the model is told', async ({ place, model, launch }) => {
  model.play(bash('touch asked'));
  const lathe = await launch();
  await lathe.send('Ask.');
  await expect(lathe.page.getByRole('button', { name: 'Deny' })).toBeVisible();
  await stopAndGoOn(lathe);
  expect([model.results, place.exists('asked')]).toEqual([[expect.stringMatching(/stopped/i)], false]);
});

test('Stop ends a command, and the model is told', async ({ place, model, launch }) => {
  model.play(bash('touch started; sleep 100'));
  const lathe = await launch();
  await lathe.send('Run.');
  await lathe.answer('Allow');
  await expect.poll(() => place.exists('started')).toBe(true);
  await stopAndGoOn(lathe);
  expect(model.results).toEqual([expect.stringMatching(/stopped/i)]);
});
