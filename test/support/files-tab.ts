import { expect, type Page } from '@playwright/test';

/** The Files tab, as a user works it. */
export function filesTab(page: Page) {
  const panel = page.getByRole('tabpanel', { name: 'Files' });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key.replace('Ctrl', 'ControlOrMeta'));
  };
  const editor = (path: string) => panel.getByRole('textbox', { name: path });
  async function find(query: string) {
    await press('Ctrl+p');
    await expect(page.getByRole('textbox', { name: 'File', exact: true })).toBeFocused();
    await page.keyboard.type(query);
    await press('Enter');
  }
  return {
    panel,
    press,
    editor,
    find,
    lines: panel.locator('.view-lines'),
    cursorLine: panel.locator('.active-line-number'),
    button: (name: string) => panel.getByRole('button', { name, exact: true }),
    row: (name: string) => panel.getByRole('treeitem', { name, exact: true }),
    /** Opens a file of text, and waits until it can be typed in. */
    open: async (path: string, line = 1) => {
      await find(`${path}:${line}`);
      await expect(editor(path)).toBeFocused();
    },
  };
}
