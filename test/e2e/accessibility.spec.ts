import axe from 'axe-core';
import { tour } from '../support/tour.ts';
import { expect, test } from '../support/window.ts';

test('axe finds no serious violation on any screen, in either theme', async ({ place, model, launch }) => {
  test.slow();
  const lathe = await launch({ config: false, args: [] });
  const { page } = lathe;
  await page.addInitScript(axe.source);
  await page.reload();
  const found = new Map<string, string>();
  await tour(lathe, place, model, async (screen) => {
    for (const colorScheme of ['light', 'dark'] as const) {
      // Without motion, nothing is measured halfway through a fade.
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      // Only the colours differ between the themes.
      const rules = colorScheme === 'dark' ? { runOnly: ['color-contrast', 'link-in-text-block'] } : {};
      // Monaco changes its theme in the next frame.
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
      const { violations } = await page.evaluate((options) => globalThis.axe.run(options), {
        ...rules,
        resultTypes: ['violations'],
      });
      for (const { id, impact, nodes } of violations) {
        if (impact !== 'serious' && impact !== 'critical') continue;
        for (const { html, failureSummary } of nodes)
          found.set(html, `${screen}, ${colorScheme}: ${id}: ${failureSummary}`);
      }
    }
  });
  expect([...found]).toEqual([]);
});
