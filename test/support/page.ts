// Parts of the window, and steps through it, that many tests need.
import type { ElectronApplication, Page } from '@playwright/test';
import { type ScriptedModel, sendDelta } from './scripted-model.ts';
import { expect, type Lathe } from './window.ts';

export const messageBox = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const sidebar = (page: Page) => page.getByRole('navigation', { name: 'Chats' });
export const shortcut = (page: Page, key: string) => page.keyboard.press(`ControlOrMeta+${key}`);

export async function runFromPalette(page: Page, words: string) {
  await button(page, 'Command palette').click();
  await page.getByRole('textbox', { name: 'Command', exact: true }).fill(words);
  await page.keyboard.press('Enter');
}

export async function chatAction(page: Page, title: string | RegExp, action: string) {
  await sidebar(page).getByRole('button', { name: title, exact: true }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: action }).click();
}

/** Starts a chat with this title, and returns its reply, which stays open until the test ends it. */
export async function startChat({ page, send }: Lathe, model: ScriptedModel, title: string) {
  model.aside = title;
  const held = model.hold();
  await button(page, 'New chat').click();
  await send('Have a look');
  await expect(page.getByRole('heading', { name: title })).toBeVisible();
  return held;
}

export async function finishChat(lathe: Lathe, model: ScriptedModel, title: string, content = `About ${title}.`) {
  sendDelta(await startChat(lathe, model, title), { content }, 'stop');
  await expect(lathe.page.getByRole('log')).toContainText(content);
  await expect(button(lathe.page, 'Stop')).toBeHidden();
}

/** Puts the windows in the background. Returns a reader of the notifications and message boxes from then on. */
export async function listenInBackground(app: ElectronApplication) {
  await app.evaluate(({ dialog, BrowserWindow, Notification }) => {
    const told: string[] = [];
    Object.assign(globalThis, { told });
    for (const window of BrowserWindow.getAllWindows()) window.isFocused = () => false;
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      Object.assign(globalThis, { notification: this });
      told.push(this.body);
    };
    dialog.showMessageBox = (options: object) => {
      told.push(Reflect.get(options, 'detail'));
      return Promise.resolve({ response: Reflect.get(globalThis, 'agrees') ? 1 : 0, checkboxChecked: false });
    };
  });
  return () => app.evaluate((): string[] => Reflect.get(globalThis, 'told'));
}
