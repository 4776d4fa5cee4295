import { spawn } from 'node:child_process';
import { once } from 'node:events';

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);

/** Starts Xvfb for the life of this script when there is no display, and points DISPLAY at it. */
export async function ensureDisplay() {
  if (hasDisplay) return;
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => server.kill());
  process.env.DISPLAY = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
  server.stdout.destroy();
  server.unref();
}
