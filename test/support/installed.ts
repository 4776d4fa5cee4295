// The main job, played through a `lathe` that lies outside the checkout.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { chromium, expect } from '@playwright/test';
import { everythingServer } from './mcp-programs.ts';
import type { Scratch } from './scratch.ts';
import { bash, call, edit, type ScriptedModel, view } from './scripted-model.ts';
import { playStory } from './story.ts';
import { controlsOf } from './window.ts';

export const execute = promisify(execFile);

// `toFixed` is declared in TypeScript's library files, so a clean result shows that they were shipped.
const CART = 'export const total = (cents: number): string => (cents / 10).toFixed(2);\n';

/** Once for each TypeScript server that Lathe ships. */
export async function playCommandLine(launcher: string, place: Scratch, model: ScriptedModel) {
  place.configure({ ...model.config(), mcp: { everything: everythingServer() } });
  place.write('tsconfig.json', '{ "compilerOptions": { "strict": true } }');
  // Pages are converted in a worker thread, whose script must load from the archive.
  await using site = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end('<h1>Prices</h1>'),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  for (const typescript of ['7.0.0', '6.0.0']) {
    place.write('package.json', JSON.stringify({ devDependencies: { typescript } }));
    place.write('src/cart.ts', CART);
    model.play(
      call('grep', { pattern: 'toFixed' }),
      bash('test -t 1 && echo "terminal $((6 * 7))"'),
      view('src/cart.ts'),
      edit('src/cart.ts', 'toFixed', 'toUpperCase'),
      call('fetch', { url, format: 'markdown' }),
      call('mcp_everything_echo', { message: 'hello' }),
      'Finished.',
    );
    const { stdout } = await execute(launcher, ['run', '--yolo', 'Do the task.'], { cwd: place.root, env: place.env });
    expect(stdout.trim()).toBe('Finished.');
    expect(model.results).toEqual([
      expect.stringContaining('src/cart.ts'),
      expect.stringContaining('terminal 42'),
      expect.not.stringMatching(/does not exist|global type/),
      expect.stringContaining("'toUpperCase' does not exist on type 'number'"),
      expect.stringContaining('# Prices'),
      'Echo: hello',
    ]);
  }
}

/** Over the DevTools protocol: Playwright's own launch needs Node's inspector, which a fuse switches off. */
export async function playWindow(launcher: string, place: Scratch, model: ScriptedModel) {
  const { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR } = process.env;
  const env = { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, ...place.env };
  let stop: ((signal: NodeJS.Signals) => Promise<unknown>) | undefined;
  const start = async () => {
    // Chromium's sandbox needs a set-uid helper on some systems, which a copied folder lacks.
    const child = spawn(launcher, ['--no-sandbox', '--remote-debugging-port=0', place.root], { env });
    const exited = once(child, 'exit');
    const kill = (stop = (signal) => {
      child.kill(signal);
      return exited;
    });
    let log = '';
    child.stderr.on('data', (text) => (log += text));
    await expect.poll(() => log).toMatch(/ws:\S+\n/);
    const browser = await chromium.connectOverCDP(/ws:\S+/.exec(log)![0]);
    // Playwright removes its temporary folder on closing.
    const end = (stop = (signal) => kill(signal).then(() => browser.close()));
    const [context] = browser.contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    expect(log).not.toMatch(/^\(node:\d+\)/m);
    return { app: { close: () => end('SIGTERM') }, ...controlsOf(page) };
  };
  place.configure(model.config());
  await playStory(place, model, start).finally(() => stop?.('SIGKILL'));
}
