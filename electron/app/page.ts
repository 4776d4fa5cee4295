import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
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

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

export function servePage(): void {
  protocol.handle(PAGE_SCHEME, async ({ url }) => {
    // Parsing has resolved every `..`, and the path is not decoded, so it stays inside the folder.
    const { pathname } = new URL(url);
    const file = join(appRoot, 'dist/renderer', pathname === '/' ? 'index.html' : pathname);
    const headers = {
      'content-type': MEDIA_TYPES[extname(file)] ?? 'application/octet-stream',
      'content-security-policy': POLICY,
      'x-dns-prefetch-control': 'off',
    };
    return readFile(file).then(
      (bytes) => new Response(bytes, { headers }),
      () => new Response(null, { status: 404 }),
    );
  });
}
