import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { app, protocol } from 'electron';
import { appRoot } from '../../base/locations.ts';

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

const MAX_HEAD_START_MS = 500;
const styleSheetServed = Promise.withResolvers<void>();

/** Loading the engine keeps this process from serving the first page, so it waits for that page's last file. */
export const pageServed: Promise<void> = styleSheetServed.promise.then(() => setTimeout(1));

export function servePage(): void {
  // Its successor, `protocol.handle`, loads all of Node's fetch first, which adds a tenth to the launch.
  protocol.registerFileProtocol(PAGE_SCHEME, ({ url }, respond) => {
    // Parsing has resolved every `..`, and the path is not decoded, so it stays inside the folder.
    const { pathname } = new URL(url);
    respond({ path: join(appRoot, 'dist/renderer', pathname === '/' ? 'index.html' : pathname), headers: HEADERS });
    if (pathname.endsWith('.css')) styleSheetServed.resolve();
  });
  // The page may come from the development server, or not at all.
  void setTimeout(MAX_HEAD_START_MS).then(styleSheetServed.resolve);
}
