// The main job, played through a `lathe` that lies outside the checkout.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { chromium, expect } from '@playwright/test';
import type { Scratch } from './scratch.ts';
import { bash, call, edit, type ScriptedModel, view } from './scripted-model.ts';

export const execute = promisify(execFile);

// `toFixed` is declared in TypeScript's library files, so a clean result shows that they were shipped.
const CART = 'export const total = (cents: number): string => (cents / 10).toFixed(2);\n';

function furnish(place: Scratch, model: ScriptedModel, typescript: string) {
  place.write('package.json', JSON.stringify({ devDependencies: { typescript } }));
  place.write('tsconfig.json', '{ "compilerOptions": { "strict": true } }');
  place.write('src/cart.ts', CART);
  place.configure(model.config());
}

/** Once for each TypeScript server that Lathe ships. */
export async function playCommandLine(launcher: string, place: Scratch, model: ScriptedModel) {
  for (const typescript of ['7.0.0', '6.0.0']) {
    furnish(place, model, typescript);
    model.play(
      call('grep', { pattern: 'toFixed' }),
      bash('test -t 1 && echo "terminal $((6 * 7))"'),
      view('src/cart.ts'),
      edit('src/cart.ts', 'toFixed', 'toUpperCase'),
      'Finished.',
    );
    const { stdout } = await execute(launcher, ['run', '--yolo', 'Do the task.'], { cwd: place.root, env: place.env });
    expect(stdout.trim()).toBe('Finished.');
    expect(model.results).toEqual([
      expect.stringContaining('src/cart.ts'),
      expect.stringContaining('terminal 42'),
      expect.not.stringMatching(/does not exist|global type/),
      expect.stringContaining("'toUpperCase' does not exist on type 'number'"),
    ]);
  }
}

/** Playwright's own launch needs Node's inspector, which a fuse switches off. */
async function openWindow(launcher: string, place: Scratch) {
  const { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR } = process.env;
  const env = { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, ...place.env };
  // Chromium's sandbox needs a set-uid helper on some systems, which a copied folder lacks.
  const child = spawn(launcher, ['--no-sandbox', '--remote-debugging-port=0', place.root], { env });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  try {
    await expect.poll(() => log).toMatch(/ws:\S+\n/);
    const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(log)![0])).contexts();
    return { page: context.pages()[0] ?? (await context.waitForEvent('page')), [Symbol.asyncDispose]: stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

export async function playWindow(launcher: string, place: Scratch, model: ScriptedModel) {
  furnish(place, model, '7.0.0');
  place.commitAll();
  model.play(
    call('grep', { pattern: 'total' }),
    view('src/cart.ts'),
    edit('src/cart.ts', '/ 10', '/ 100'),
    bash('echo passed | tee result', { description: 'Run the tests' }),
    'Totals are right now.',
  );
  {
    await using window = await openWindow(launcher, place);
    const { page } = window;
    const allow = page.getByRole('button', { name: 'Allow', exact: true });
    const message = page.getByRole('textbox', { name: 'Message', exact: true });
    await message.fill('Fix the totals.');
    await message.press('Enter');
    await expect(page.locator('.monaco-diff-editor').first()).toContainText('100');
    await allow.click();
    await expect(page.getByText('echo passed | tee result').first()).toBeVisible();
    await expect.poll(() => place.read('src/cart.ts')).toContain('/ 100');
    await allow.click();
    await expect(page.getByRole('log')).toContainText('Totals are right now.');
    expect(place.read('src/cart.ts')).toBe(CART.replace('/ 10', '/ 100'));
    expect(model.results.at(-1)).toContain('passed');
  }
  await using again = await openWindow(launcher, place);
  await expect(again.page.getByText(model.aside).first()).toBeVisible();
}
