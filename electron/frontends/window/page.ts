import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { app, net, protocol } from 'electron';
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

export function servePage(): void {
  protocol.handle(PAGE_SCHEME, async ({ url }) => {
    // Parsing has resolved every `..`, and the path is not decoded, so it stays inside the folder.
    const { pathname } = new URL(url);
    const file = join(appRoot, 'dist/renderer', pathname === '/' ? 'index.html' : pathname);
    const { body, headers } = await net.fetch(pathToFileURL(file).href);
    return new Response(body, { headers: { ...Object.fromEntries(headers), ...HEADERS } });
  });
}
