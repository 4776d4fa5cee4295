import { join } from 'node:path';
import { app, protocol } from 'electron';
import { appRoot } from '../platform/locations.ts';

export const PAGE_SCHEME = 'lathe';

export const pageUrl = (!app.isPackaged && process.env.LATHE_DEV_SERVER) || `${PAGE_SCHEME}://app/`;

/** Monaco and xterm write style elements. Nothing else is inline, and nothing is remote. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = { 'content-security-policy': POLICY, 'x-dns-prefetch-control': 'off' };

export function servePage(): void {
  // Its successor, `protocol.handle`, loads all of Node's fetch first, which adds a tenth to the launch.
  protocol.registerFileProtocol(PAGE_SCHEME, ({ url }, respond) => {
    // Parsing has resolved every `..`, and the path is not decoded, so it stays inside the folder.
    const { pathname } = new URL(url);
    respond({ path: join(appRoot, 'dist/renderer', pathname === '/' ? 'index.html' : pathname), headers: HEADERS });
  });
}
