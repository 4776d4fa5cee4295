import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);

/** Starts Xvfb for the life of this script when there is no display, and points DISPLAY at it. */
export async function ensureDisplay() {
  if (hasDisplay) return;
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => server.kill());
  // The whole line: Xvfb writes its end separately, and exits if the pipe has closed by then.
  const line = await once(createInterface(server.stdout), 'line');
  process.env.DISPLAY = `:${String(line[0])}`;
  server.stdout.destroy();
  server.unref();
}
