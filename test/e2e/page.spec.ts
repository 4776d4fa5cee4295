import { expect, test } from '#test/support/window.ts';

test('the page comes with its policy, and no file outside its folder is served', async ({ launch }) => {
  const { app, page } = await launch();
  await expect(page.getByRole('textbox', { name: 'Message', exact: true })).toBeVisible();
  const inlineScriptRan = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    return 'ran' in window;
  });
  expect(inlineScriptRan).toBe(false);

  const served = await app.evaluate(({ net }) => {
    const paths = ['index.html', '../../package.json', '%2e%2e/%2e%2e/package.json', '..%2f..%2fpackage.json'];
    const isServed = (path: string) =>
      net.fetch(`lathe://app/${path}`).then(
        ({ ok }) => ok,
        () => false,
      );
    return Promise.all(paths.map(isServed));
  });
  expect(served).toEqual([true, false, false, false]);
});
