// Walks through every screen of the window, and stops at each.
import type { Locator } from '@playwright/test';
import { SAMPLE_FILES } from '../../scripts/demo/sample.ts';
import { oddServer } from './mcp-programs.ts';
import type { Scratch } from './scratch.ts';
import { bash, call, edit, type ScriptedModel, sendDelta, sendError, view, write } from './scripted-model.ts';
import { expect, type Lathe } from './window.ts';

const REPLY = `## What changed

The total is rounded **once**, in \`total\`. See [the docs](https://example.com/rounding).

| Case | Before | After |
| --- | --- | --- |
| Three lines | $12.66 | $12.67 |

- [x] Round once
- [ ] Add a test

> Prices are kept in cents.

\`\`\`js
const exact = sum(lines); // A line that is far too long for the column, so that its block has to scroll sideways to show it.
\`\`\``;

const todos = call('todos', {
  todos: ['completed', 'in_progress', 'pending'].map((status, index) => ({ content: `Step ${index + 1}`, status })),
});

/** `lathe` must show the welcome screen, with no model configured. */
export async function tour(lathe: Lathe, place: Scratch, model: ScriptedModel, stop: (name: string) => Promise<void>) {
  const { app, page, send, answer } = lathe;
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const at = (name: string, sign: Locator) =>
    expect(sign.first())
      .toBeVisible()
      .then(() => stop(name));
  /** A shortcut moves the focus in the next frame, which would close a menu that was opened before then. */
  async function press(key: string) {
    await page.keyboard.press(`ControlOrMeta+${key}`);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const popup = page.locator('.popup, .modal:not(.settings)');
  /** Looks at a menu or a dialog, and closes it. */
  async function peek(name: string, open: Promise<unknown>, sign = popup) {
    await open;
    await at(name, sign);
    await page.keyboard.press('Escape');
    await expect(popup).toHaveCount(0);
  }
  /** In a narrow window it is closed. */
  async function inSidebar(name: string | RegExp) {
    await press('Shift+f');
    await button(name).press('Enter');
  }

  for (const [file, text] of Object.entries(SAMPLE_FILES)) place.write(file, text);
  place.commitAll();
  await at('welcome', button('Open folder…'));
  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [folder] });
  }, place.root);
  await button('Open folder…').click();
  await at('set-up', button(/^Other endpoint/));
  await button(/^Other endpoint/).click();
  await at('provider form', page.getByRole('textbox', { name: 'Base URL' }));

  const mcp = { odd: oddServer(), broken: oddServer('crash') };
  place.configure({ ...model.config(), mcp, permissions: { allowed_tools: ['fetch'] } });
  place.write('crush.json', JSON.stringify({ allow: { write: ['generated'] } }));
  await at('new chat', button('Review settings'));
  const message = page.getByRole('textbox', { name: 'Message', exact: true });
  await peek('modes', button(/^Mode:/).click());
  await peek('models', button(/^Model:/).click());
  await peek('mentions', message.pressSequentially('@cart'));
  await peek('palette', press('k'));
  await press('1');
  await at('empty review', page.getByText('Nothing to review'));
  await press('l');

  model.play(
    (response) => (sendDelta(response, { reasoning_content: 'Look first.' }), [view('src/cart.js'), view('gone.js')]),
    [
      'Each line is rounded, so the errors add up.',
      todos,
      edit('src/cart.js', 'withTax(line), 0);', 'withTax(line), none);'),
      write('NOTES.md', '# Notes\n'),
    ],
    bash('seq 50 && touch built', { description: 'Build the shop' }),
    bash('echo Listening; sleep 600', { description: 'Start the server', run_in_background: true }),
    call('mcp_odd_quit', { reason: 'To try it' }),
    REPLY,
    (response) => sendError(response, 401, { message: 'Bad key' }),
  );
  await send('Totals are off by a cent. Fix it.');
  await at('question about files', page.getByText('adds 1 error'));
  await page.locator('#approval').getByRole('button', { name: 'cart.js' }).click();
  await at('review', page.getByRole('group', { name: 'Hunk 1' }));
  await press('l');
  await answer('Allow');
  await at('question about a command', page.getByRole('heading', { name: 'Build the shop' }));
  await peek('scopes', page.locator('.allow-all > .icon-button').click());
  await answer('Allow all');
  await expect(page.getByRole('heading', { name: 'Use quit of odd' })).toBeVisible();
  await send('And say what changed.');
  await at('question about an MCP tool', page.getByRole('list', { name: 'Queued messages' }));
  await answer('Deny');
  await at('reply', page.locator('.hljs-keyword'));
  await expect(button('Stop')).toBeHidden();
  await press('f');
  await page.getByRole('textbox', { name: 'Find in the chat' }).fill('touch built');
  await at('find', page.getByRole('search').getByText('1 of 1'));
  await button('Close find').click();
  await send('Thanks.');
  await at('failure', button('Retry'));
  await peek('rewind', button('Rewind').last().press('Enter'), page.getByRole('dialog').getByText('Cancel'));

  await press('2');
  await at('changes', page.locator('.monaco-diff-editor .view-line'));
  await button('Commit…').click();
  await at('commit', page.getByRole('textbox', { name: 'Commit message' }));
  await press('4');
  await at('problems', page.getByRole('tabpanel').getByText("Cannot find name 'none'"));
  await press('5');
  await at('files', page.getByRole('treeitem', { name: 'src, modified' }));
  await peek('go to file', press('p'), page.getByRole('option'));
  await press('4');
  await page.getByRole('tabpanel').getByText("Cannot find name 'none'").click();
  await at('file', button('1 problem'));
  await press('3');
  await at('terminal', page.getByRole('tabpanel').locator('.xterm'));
  await button('New shell').click();
  await at('shells', button('Close your shell 2'));
  await button('Toggle side panel').click();
  if (await page.getByRole('contentinfo').isVisible()) await peek('language servers', button(/^LSP/).click());

  model.play(
    call('question', { questions: [{ type: 'yes_no', question: 'Round up?' }] }),
    '1. Add coupons\n2. Test them',
  );
  await press('l');
  await button(/^Mode:/).click();
  await page.getByRole('menuitemradio', { name: /^Plan/ }).click();
  await send('Plan coupons.');
  await at('question of the model', page.getByRole('radio'));
  await answer('Skip');
  await button('Comment on “2. Test them”').click();
  await at('plan', page.getByRole('textbox', { name: 'Comment', exact: true }));

  await peek('projects', inSidebar(/^Project:/));
  await peek('chat menu', inSidebar(/^Actions for/));
  for (const name of ['Rename', 'Delete']) {
    await inSidebar(/^Actions for/);
    await peek(name, page.getByRole('menuitem', { name }).click(), page.getByRole('dialog'));
  }
  await inSidebar(/^Actions for/);
  await page.getByRole('menuitem', { name: 'Archive' }).click();
  await at('archive', button('Archived 1'));
  await page.getByRole('textbox', { name: 'Search chats' }).fill('rounded');
  await at('search', page.locator('.search-results mark'));

  await press(',');
  await page.getByRole('tab', { name: 'Appearance' }).waitFor();
  const dialogs = {
    Models: ['Add provider'],
    Permissions: ['Add allow rule'],
    'MCP servers': ['Add server', 'Paste JSON'],
  };
  for (const name of await page.getByRole('dialog').getByRole('tab').allTextContents()) {
    await page.getByRole('tab', { name, exact: true }).click();
    await at(`settings ${name}`, page.getByRole('tabpanel', { name }).getByRole('heading'));
    for (const opener of dialogs[name] ?? []) await peek(opener, button(opener).click());
  }
}
