import { button, finishChat, messageBox, shortcut, startChat } from '../support/page.ts';
import { bash, sendDelta, write } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const seen = (page, text = '') => expect(page.locator('#approval[data-seen=true]')).toContainText(text);

/** The key did not allow the command if it can still be denied. */
async function expectStillOpen({ page, answer }, place, file = 'made') {
  await answer('Deny');
  await expect(page.getByRole('log')).toContainText('All done.');
  expect(place.exists(file)).toBe(false);
}

/** Presses keys within one task of the page, as soon as the selector matches, so that no time passes between. */
const pressAtOnce = (page, selector: string, keys: string[]) =>
  page.evaluate(
    ([selector, keys]) =>
      new Promise<void>((pressed) => {
        const observer = new MutationObserver(look);
        function look() {
          if (!document.querySelector(selector)) return;
          observer.disconnect();
          const modifier = navigator.userAgent.includes('Macintosh') ? 'metaKey' : 'ctrlKey';
          for (const key of keys) {
            const init = { key, [modifier]: key === 'Enter', bubbles: true, cancelable: true };
            document.activeElement!.dispatchEvent(new KeyboardEvent('keydown', init));
          }
          pressed();
        }
        observer.observe(document.body, { subtree: true, attributes: true });
        look();
      }),
    [selector, keys],
  );

test.describe('a question', () => {
  test('is allowed with Ctrl+Enter and denied with Ctrl+D, as its buttons say', async ({ place, model, launch }) => {
    model.play(bash('touch first'), bash('touch second'));
    const { page, send } = await launch();
    await send('Make them');
    await seen(page, 'first');
    await expect(button(page, 'Allow')).toHaveAttribute('data-keys', /Ctrl\+Enter|⌘↩/);
    await expect(button(page, 'Deny')).toHaveAttribute('data-keys', /Ctrl\+D|⌘D/);
    await shortcut(page, 'Enter');
    await seen(page, 'second');
    await page.getByRole('textbox', { name: 'Note to the model' }).fill('One is enough');
    await shortcut(page, 'd');
    await expect(page.getByRole('log')).toContainText('All done.');
    expect([place.exists('first'), place.exists('second')]).toEqual([true, false]);
    expect(model.results.at(-1)).toContain('One is enough');
  });

  test('is allowed with Ctrl+Enter from its diff, which gains no line', async ({ place, model, launch }) => {
    model.play(write('a.txt', 'one\n'));
    const { page, send } = await launch();
    await send('Write it');
    await page.locator('.editor.modified').getByText('one').click();
    await seen(page);
    await shortcut(page, 'Enter');
    await expect(page.getByRole('log')).toContainText('All done.');
    expect(place.read('a.txt')).toBe('one\n');
  });

  test('takes a key right after the one that leads to it', async ({ place, model, launch }) => {
    model.play(bash('touch made'));
    const { page, send } = await launch();
    await send('Make it');
    await seen(page);
    for (const key of ['Shift+a', 'Enter']) await shortcut(page, key);
    await expect(page.getByRole('log')).toContainText('All done.');
    expect(place.exists('made')).toBe(true);
  });

  test('takes no key in the moment that it appears', async ({ place, model, launch }) => {
    model.play(bash('touch made'));
    const lathe = await launch();
    await Promise.all([pressAtOnce(lathe.page, '#approval[data-seen]', ['Enter']), lathe.send('Make it')]);
    await expectStillOpen(lathe, place);
  });

  test('takes no key right after typing', async ({ place, model, launch }) => {
    model.play(bash('touch made'));
    const lathe = await launch();
    await lathe.send('Make it');
    await pressAtOnce(lathe.page, '#approval[data-seen=true]', ['Backspace', 'Enter']);
    await expectStillOpen(lathe, place);
  });

  test('takes no key that is still held from the one before', async ({ place, model, launch }) => {
    model.play(bash('touch first'), bash('touch made'));
    const lathe = await launch();
    const { page } = lathe;
    await lathe.send('Make them');
    await seen(page, 'first');
    await page.keyboard.down('ControlOrMeta');
    await page.keyboard.down('Enter');
    await seen(page, 'made');
    await page.keyboard.down('Enter');
    await page.keyboard.up('ControlOrMeta');
    await expectStillOpen(lathe, place);
  });

  test('takes no key from a message, or from behind Settings', async ({ place, model, launch }) => {
    model.play(bash('touch made'));
    const lathe = await launch();
    const { page } = lathe;
    await lathe.send('Make it');
    await messageBox(page).fill('And be careful');
    await seen(page);
    await shortcut(page, 'Enter');
    await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('And be careful');
    await shortcut(page, ',');
    await page.getByRole('tab', { name: 'Appearance' }).click();
    await seen(page);
    await shortcut(page, 'Enter');
    await page.keyboard.press('Escape');
    await expectStillOpen(lathe, place);
  });

  test('is not settled by Shift+Tab, which leads to it instead', async ({ place, model, launch }) => {
    model.play(write('made', 'text\n'));
    const lathe = await launch();
    const { page } = lathe;
    await lathe.send('Write it');
    await seen(page);
    await page.keyboard.press('Shift+Tab');
    await expect(page.getByRole('textbox', { name: 'Note to the model' })).toBeFocused();
    await expectStillOpen(lathe, place);
    await expect(button(page, 'Mode: Ask')).toBeVisible();
  });
});

test.describe('Esc', () => {
  test('stops the turn, and keeps the draft', async ({ model, launch }) => {
    const lathe = await launch();
    const { page } = lathe;
    await startChat(lathe, model, 'Slow');
    await expect(button(page, 'Stop')).toHaveAttribute('data-keys', 'Esc');
    await messageBox(page).fill('half a thought');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('log')).toContainText('Stopped.');
    await expect(messageBox(page)).toHaveValue('half a thought');
  });

  test('that closes a menu or a list, or goes to a shell, stops nothing', async ({ model, launch }) => {
    const lathe = await launch();
    const { page } = lathe;
    const reply = await startChat(lathe, model, 'Slow');
    for (const open of [() => button(page, 'Mode: Ask').click(), () => messageBox(page).pressSequentially('/')]) {
      await open();
      await expect(page.locator('.popup')).toBeVisible();
      await page.keyboard.press('Escape');
      await expect(page.locator('.popup')).toHaveCount(0);
    }
    await button(page, 'Toggle side panel').click();
    await page.getByRole('tab', { name: 'Terminal' }).click();
    await page.getByRole('textbox', { name: /^Your shell/ }).press('Escape');
    sendDelta(reply, { content: 'Undisturbed.' }, 'stop');
    await expect(page.getByRole('log')).toContainText('Undisturbed.');
  });
});

test.describe('Shift+Tab in the composer', () => {
  test('steps through the modes that are available', async ({ launch }) => {
    const { page } = await launch({ env: { LATHE_SANDBOX: 'off' } });
    await expect(button(page, 'Mode: Ask')).toHaveAttribute('aria-keyshortcuts', 'Shift+Tab');
    for (const mode of ['Plan', 'Accept edits', 'Ask']) {
      await page.keyboard.press('Shift+Tab');
      await expect(button(page, `Mode: ${mode}`)).toBeVisible();
    }
    await expect(messageBox(page)).toBeFocused();
  });

  test('sets the mode for the next message', async ({ place, model, launch }) => {
    const lathe = await launch();
    await finishChat(lathe, model, 'Notes');
    model.play(write('made', 'text\n'));
    await lathe.page.keyboard.press('Shift+Tab');
    await lathe.page.keyboard.press('Shift+Tab');
    await lathe.send('Write it');
    await expect.poll(() => place.exists('made')).toBe(true);
  });

  test('sets it during a turn, once the user stays with one', async ({ model, launch }) => {
    const lathe = await launch();
    const { page } = lathe;
    await startChat(lathe, model, 'Slow');
    const changed = page.evaluate(
      () =>
        new Promise((resolve) =>
          globalThis.lathe.on('chat.events', ({ events }) => {
            for (const { status } of events) if (status && status.mode !== 'ask') resolve(status.mode);
          }),
        ),
    );
    await messageBox(page).evaluate(async (box) => {
      for (let presses = 0; presses < 2; presses++) {
        box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Tab', shiftKey: true, bubbles: true }));
        await Promise.resolve();
      }
    });
    expect(await changed).toBe('accept-edits');
    await expect(button(page, 'Mode: Accept edits')).toBeVisible();
  });
});
