// The Playwright fixtures: a scratch project, a scripted model, and the real app on both.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { runInThisContext } from 'node:vm';
import { test as base, _electron, type ElectronApplication, expect, type Page } from '@playwright/test';
import { electronPath } from '../../scripts/lib/electron.mjs';
import { root } from '../../scripts/lib/run.mjs';
import { Scratch } from './scratch.ts';
import { ScriptedModel } from './scripted-model.ts';

export interface LaunchOptions {
  /** Added to the scripted model's crush.json. `false` leaves the file as it is. */
  config?: object | false;
  args?: string[];
  env?: Record<string, string | undefined>;
}

export function controlsOf(page: Page) {
  const message = page.getByRole('textbox', { name: 'Message', exact: true });
  return {
    page,
    send: (text: string) => message.fill(text).then(() => message.press('Enter')),
    /** Presses "Allow", "Allow all" or "Deny". */
    answer: (name: string) => page.getByRole('button', { name, exact: true }).click(),
  };
}

export type Lathe<App = ElectronApplication> = ReturnType<typeof controlsOf> & { app: App };

/** The scratch folder's variables, with those that lead to the display. */
export function windowEnvironment(place: Scratch, env?: LaunchOptions['env']): Record<string, string> {
  const { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR } = process.env;
  const variables = Object.entries({ DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, ...place.env, ...env });
  return Object.fromEntries(variables.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}

/** Node's inspector interrupts a busy main process, whose garbage collector may then take the answer. So each evaluation waits its turn. */
function evaluateBetweenTasks(app: ElectronApplication): void {
  const evaluate = app.evaluate.bind(app);
  app.evaluate = (work, argument?) =>
    evaluate(
      runInThisContext(`(...given) => new Promise((go) => setImmediate(go)).then(() => (${String(work)})(...given))`),
      argument,
    );
}

/** Chromium drops keys until the first paint, and on a busy machine the composer exists before that. */
const untilKeysArrive = (page: Page) =>
  page.waitForFunction(() => performance.getEntriesByName('first-contentful-paint').length > 0);

export async function startApp(place: Scratch, { args = [place.root], env }: LaunchOptions = {}) {
  const app = await _electron.launch({
    executablePath: electronPath(),
    args: [root, ...args],
    env: windowEnvironment(place, env),
    colorScheme: null,
  });
  evaluateBetweenTasks(app);
  return app;
}

/** Killed, since a polite quit would ask about running jobs. */
export async function killApp(child: ChildProcess) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  // With its group, or Chromium's helpers would go on writing to the scratch folder.
  process.kill(-child.pid!, 'SIGKILL');
  await once(child, 'exit');
}

export const test = base.extend<{
  place: Scratch;
  model: ScriptedModel;
  launch: (options?: LaunchOptions) => Promise<Lathe>;
}>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  place: async ({}, provide) => {
    const place = new Scratch();
    await provide(place);
    place.remove();
  },
  // oxlint-disable-next-line no-empty-pattern -- As above.
  model: async ({}, provide) => {
    const model = await ScriptedModel.start();
    await provide(model);
    model.close();
  },
  launch: async ({ place, model }, provide) => {
    const processes: ChildProcess[] = [];
    const pageErrors: Error[] = [];
    await provide(async ({ config = {}, args, env } = {}) => {
      if (config) place.configure({ ...model.config(), ...config });
      const app = await startApp(place, { args, env });
      processes.push(app.process());
      const page = await app.firstWindow();
      page.on('pageerror', (error) => pageErrors.push(error));
      await untilKeysArrive(page);
      const reload = page.reload.bind(page);
      page.reload = (options) => reload(options).then((response) => untilKeysArrive(page).then(() => response));
      return { app, ...controlsOf(page) };
    });
    for (const child of processes) await killApp(child);
    expect(pageErrors).toEqual([]);
  },
});

export { expect };
