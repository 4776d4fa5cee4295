import { bash, edit, sendDelta, view } from '#test/support/scripted-model.ts';
import { playStory } from '#test/support/story.ts';
import { expect, test } from '#test/support/window.ts';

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

test('Stop works in a stream, a question and a command, and the chat goes on', async ({ place, model, launch }) => {
  model.play(
    (response) => sendDelta(response, { content: 'Half a thought' }),
    bash('touch asked'),
    bash('touch started; sleep 100'),
    'Still here.',
  );
  const { page, send, answer } = await launch();
  const stop = async (count: number) => {
    await page.getByRole('button', { name: 'Stop', exact: true }).last().click();
    await expect(page.getByText('Stopped.', { exact: true })).toHaveCount(count);
  };

  await send('One.');
  await expect(page.getByText('Half a thought')).toBeVisible();
  await stop(1);
  await send('Two.');
  await expect(page.getByRole('button', { name: 'Deny' })).toBeVisible();
  await stop(2);
  await send('Three.');
  await answer('Allow');
  await expect.poll(() => place.exists('started')).toBe(true);
  await stop(3);
  await send('Four.');
  await expect(page.getByText('Still here.')).toBeVisible();
  expect(model.results).toEqual([expect.stringMatching(/stopped/i), expect.stringMatching(/stopped/i)]);
  expect(place.exists('asked')).toBe(false);
});
