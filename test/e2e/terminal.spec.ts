import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronPath } from '../../scripts/lib/electron.mjs';
import { oddServer } from '../support/mcp-programs.ts';
import { button, messageBox } from '../support/page.ts';
import { ESCAPEES, isAlive, lingerers } from '../support/processes.ts';
import { bash, call, view } from '../support/scripted-model.ts';
import { expect, test } from '../support/window.ts';

const vite = join(import.meta.dirname, '../../node_modules/vite/bin/vite.js');
const languageServer = join(import.meta.dirname, '../support/mock-language-server.ts');
const allowBash = (place) => ({ allow: { bash: [place.root] } });

test('a dev server goes to the background, is read by the model and stopped by the user', async ({
  place,
  model,
  launch,
}) => {
  place.write('index.html', '<h1>Shop</h1>');
  place.write(
    'dev',
    `#!/bin/sh\necho $$ > server.pid\nexec '${process.execPath}' '${vite}' --host 127.0.0.1 --port 0\n`,
    0o755,
  );
  const readUntilReady = () => {
    if (model.results.join().includes('Local:')) return 'The server is up.';
    model.play(readUntilReady);
    const shell_id = /shell_id: (\w+)/.exec(model.results[0])![1];
    return call('job_output', { shell_id, wait: model.results.length / 2 });
  };
  model.play(bash('./dev', { description: 'Start the dev server', auto_background_after: 0.05 }), readUntilReady);
  const lathe = await launch({ config: allowBash(place) });
  const { page } = lathe;

  await lathe.send('Start the dev server.');
  await expect(page.getByText('The server is up.')).toBeVisible();
  const url = /http:\S+/.exec(model.results.join('\n'))![0];
  expect(await (await fetch(url)).text()).toContain('Shop');

  await test.step('the job is replayed after a reload', async () => {
    await page.reload();
    await page.getByRole('button', { name: 'Toggle side panel' }).click();
    await page.getByRole('tab', { name: /Terminal/ }).click();
    await page.getByRole('button', { name: /\.\/dev.*Running/ }).click();
    await expect(page.getByRole('tabpanel', { name: 'Terminal' })).toContainText(url);
  });

  await test.step('the user stops it, and the model hears', async () => {
    await page.getByRole('button', { name: 'Stop job' }).click();
    await expect(page.getByRole('list', { name: 'Terminals' })).toContainText('Stopped');
    expect(isAlive(Number(place.read('server.pid')))).toBe(false);
    model.play('I see.');
    await lathe.send('Is it up?');
    await expect(page.getByText('I see.')).toBeVisible();
    expect(JSON.stringify(model.requests.at(-1))).toContain('has ended. Stopped by the user.');
  });
});

test('quitting asks about a command that runs, and leaves no process', async ({ place, model, launch }) => {
  const { started, alive } = lingerers(place);
  model.play(bash(ESCAPEES), 'They run.');
  const { app, page, send } = await launch({ config: allowBash(place) });
  await send('Start the workers.');
  await expect(page.getByText('They run.')).toBeVisible();
  await expect.poll(started).toBe(4);
  const question = place.path('question.json');
  await app.evaluate(({ dialog }, file) => {
    dialog.showMessageBox = (...args) => {
      process.getBuiltinModule('fs').writeFileSync(file, JSON.stringify(args.at(-1)));
      return Promise.resolve({ response: 1, checkboxChecked: false });
    };
  }, question);
  await app.close();
  expect(place.read(question)).toContain('1 command still running');
  expect(alive()).toBe(0);
});

test('the user answers a command’s question, and a password is not stored', async ({ place, model, launch }) => {
  place.write(
    '../bin/deploy',
    '#!/bin/bash\nread -p "Deploy? [y/N] " a\nread -sp "Password: " b\necho; echo "$a ${#b}"',
    0o755,
  );
  model.play(bash('deploy'), 'Deployed.');
  const lathe = await launch({ config: allowBash(place) });
  const { page } = lathe;
  const terminal = page.locator('.command-terminal').last();
  await lathe.send('Deploy it.');
  await expect(terminal).toContainText('Waiting for input');
  await expect(messageBox(page)).toBeFocused();
  await button(page, 'Click to type').click();
  await page.keyboard.type('y\n');
  await expect(terminal).toContainText('Password:');
  await page.keyboard.type('hunter2\n');
  await expect(page.getByText('Deployed.')).toBeVisible();
  expect(model.results[0]).toBe('Deploy? [y/N] y\nPassword: \ny 7\n\nExit code 0.');
  const stored = readdirSync(place.dataDir).filter((name) => /\.(db|sqlite)/.test(name));
  const bytes = stored.map((name) => readFileSync(join(place.dataDir, name), 'latin1')).join();
  expect([bytes.includes('Password:'), bytes.includes('hunter2')]).toEqual([true, false]);
});

test('keys lead to a command that waits for input, and back to the composer', async ({ place, model, launch }) => {
  model.play(bash('read -p "Name? " name; sleep 100'));
  const { page, send } = await launch({ config: allowBash(place) });
  await send('Ask me.');
  await expect(page.locator('.command-terminal')).toContainText('Waiting for input');
  await page.keyboard.press('ControlOrMeta+Shift+a');
  await expect(page.getByRole('textbox', { name: 'Command input' })).toBeFocused();
  await page.keyboard.press('ControlOrMeta+l');
  await expect(messageBox(page)).toBeFocused();
});

test('a command that floods its terminal can be stopped', async ({ place, model, launch }) => {
  model.play(bash('yes flood'), 'It was stopped.');
  const lathe = await launch({ config: allowBash(place) });
  const { page } = lathe;
  const terminal = page.locator('.command-terminal').last();
  await lathe.send('Flood.');
  await expect(terminal).toContainText('flood');
  await page.getByRole('button', { name: 'Stop command' }).click();
  await expect(page.getByText('It was stopped.')).toBeVisible();
  expect(model.results[0]).toMatch(/Stopped by the user\.$/);
});

test('a command that is sent to the background still takes keys', async ({ place, model, launch }) => {
  model.play(bash('cat'), 'It runs on.');
  const lathe = await launch({ config: allowBash(place) });
  const { page } = lathe;
  const terminal = page.locator('.command-terminal').last();
  await lathe.send('Wait.');
  // The line of a harmless command is folded until it waits, and must stay open while the user types.
  await terminal.locator('.terminal-view').click({ position: { x: 3, y: 3 } });
  await page.keyboard.type('echoed\n', { delay: 30 });
  await expect(terminal).toContainText('echoedechoed');
  await page.getByRole('button', { name: 'Send to background' }).click();
  await expect(page.getByText('It runs on.')).toBeVisible();
  expect(model.results[0]).toContain('The user sent it to the background');
  await terminal.locator('.terminal-view').click();
  await page.keyboard.type('later\n');
  await expect(terminal).toContainText('laterlater');
});

test('from a dock, commands and servers find a tool through a noisy profile that hangs', async ({
  place,
  model,
  launch,
}) => {
  const { started, alive } = lingerers(place);
  place.write('../tools/mytool', `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec '${electronPath()}' "$@"\n`, 0o755);
  place.write('../.bash_profile', `echo PATH=/wrong; ${place.path('linger')}; export PATH=~/tools:$PATH`);
  place.write('a.mock', 'BAD line\n');
  model.play(
    bash('mytool -p 6*7'),
    call('mcp_odd_echo', { _filter_0c097d40: 'heard' }),
    view('a.mock'),
    call('diagnostics', { file_path: 'a.mock' }),
    'All found.',
  );
  const { page, send } = await launch({
    config: {
      permissions: { allowed_tools: ['bash', 'mcp_odd_echo'] },
      mcp: { odd: { command: 'mytool', args: oddServer().args } },
      lsp: { mock: { command: 'mytool', args: [languageServer], filetypes: ['mock'] } },
    },
    env: { TERM: undefined, PATH: '/usr/bin:/bin' },
  });

  await send('Use the tool.');
  await expect(page.getByText('All found.')).toBeVisible();
  const [command, mcp, , problems] = model.results;
  expect(command).toBe('42\n\nExit code 0.');
  expect(mcp).toContain('heard');
  expect(problems).toContain('BAD line');
  expect([started(), alive()]).toEqual([1, 0]);
});

test('a profile that fails is reported, and a narrow pane neither cuts the output nor smears a progress bar', async ({
  place,
  model,
  launch,
}) => {
  place.write('../.bash_profile', 'exit 1');
  const bar = 'for n in 1 2 3; do printf "\\rframe$n%$((columns - 7))s|"; done';
  model.play(bash(`read; read rows columns < <(stty size); ${bar}; read; echo $columns`), 'Drawn.');
  const { page, send } = await launch({ config: allowBash(place), env: { TERM: undefined } });
  await expect(page.getByText('commands may not find your tools')).toBeVisible();

  await page.getByRole('button', { name: 'Toggle side panel' }).click();
  await send('Draw it.');
  const terminal = page.locator('.command-terminal');
  await expect(terminal).toContainText('Waiting for input');
  await terminal.locator('.terminal-view').click();
  await page.keyboard.press('Enter');
  await expect(terminal).toContainText('frame3');
  await expect(terminal).not.toContainText('frame2');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Drawn.')).toBeVisible();
  expect(model.results[0]).toContain('|\n80\n');
});
