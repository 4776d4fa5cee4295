// Opens a sample project with a scripted model. Its home, settings and chats are all in one scratch folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Scratch } from '#test/support/scratch.ts';
import { ScriptedModel } from '#test/support/scripted-model.ts';
import { windowCommand } from '../lib/electron.mjs';
import { setUpDemo } from './set-up.ts';

/** What the window needs of the user's environment. Their API keys stay out. */
const DESKTOP_VARIABLE =
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_(RUNTIME_DIR|SESSION_TYPE|CURRENT_DESKTOP)|DBUS_.*|SystemRoot)$/i;

const place = new Scratch();
const model = await ScriptedModel.start();
try {
  setUpDemo(place, model);
  console.log(
    `Lathe's demo: a scripted model in ${place.root}, which is deleted afterwards. Press Enter in its window.`,
  );
  const desktop = Object.entries(process.env).filter(([name]) => DESKTOP_VARIABLE.test(name));
  const app = spawn(...windowCommand([place.root]), {
    env: { XAUTHORITY: join(homedir(), '.Xauthority'), ...Object.fromEntries(desktop), ...place.env },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.kill());
  await once(app, 'exit');
  process.exitCode = app.exitCode ?? 1;
} finally {
  model.close();
  place.remove();
}
