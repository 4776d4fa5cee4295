import type { Locator } from '@playwright/test';

/** Clicks, and times in the page how long it is until a frame is painted in which `selector` has `text` in view. */
export const timeClick = (target: Locator, selector: string, text: string): Promise<number> =>
  target.evaluate(
    async (element: HTMLElement, wanted) => {
      const isShown = () =>
        [...document.querySelectorAll(wanted.selector)].some((found) => {
          if (!found.textContent.includes(wanted.text)) return false;
          const { top, bottom } = found.getBoundingClientRect();
          return bottom > 0 && top < innerHeight && found.checkVisibility({ visibilityProperty: true });
        });
      if (isShown()) throw new Error(`"${wanted.text}" was there before the click.`);
      const started = performance.now();
      element.click();
      do {
        await new Promise(requestAnimationFrame);
        if (performance.now() - started > 30_000) throw new Error(`"${wanted.text}" did not appear.`);
      } while (!isShown());
      await scheduler.postTask(() => {}, { priority: 'user-blocking' });
      return performance.now() - started;
    },
    { selector, text },
  );
