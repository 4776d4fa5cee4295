import type { WebRequest } from '#shared/approval.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import type { Environment } from '../../../base/context.ts';
import { decodeText } from '../../../base/text.ts';
import type { RunContext } from '../../agent/tool.ts';
import { afterRedirect } from './request.ts';

const MAX_BYTES = 5_000_000;
const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const BINARY_TYPE = /^(image\/(?!svg)|audio\/|video\/(?!mp2t)|font\/|application\/(pdf|zip|gzip|wasm)$)/;

export interface Page {
  /** Where the redirects ended. */
  url: URL;
  ok: boolean;
  /** Such as "404 Not Found". */
  status: string;
  mediaType: string;
  /** Absent for binary content. */
  text?: string;
  /** In bytes, when known. */
  size?: number;
  /** Why the body stops before its end. */
  incomplete?: string;
}

export function parseWebUrl(address: string, base?: URL): URL {
  const url = URL.parse(address, base?.href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    const subject = base ? 'The server redirects to' : 'Cannot fetch';
    throw new Error(`${subject} "${ellipsize(address, 200)}": only full http:// and https:// URLs are fetched.`);
  }
  // https://example.com@elsewhere.test reads as one host and reaches another.
  if (url.username || url.password) throw new Error('A URL with a user name or a password in it is not fetched.');
  return url;
}

export async function download(
  start: URL,
  first: WebRequest,
  environment: Environment,
  seconds: number,
  run: RunContext,
): Promise<Page> {
  const { createHttpClient } = await import('../../../base/http.ts');
  const client = createHttpClient(environment);
  const limit = `the limit of ${countOf(seconds, 'second')}`;
  let timeLeft = seconds * 1000;
  let url = start;
  let request = first;
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      // Each hop is timed alone, so that the wait for the user's answer does not count.
      const began = performance.now();
      const deadline = AbortSignal.timeout(Math.max(0, Math.ceil(timeLeft)));
      const signal = AbortSignal.any([run.signal, deadline]);
      const response = await client
        .fetch(url, { ...request, redirect: 'manual', headers: { 'user-agent': 'Lathe', ...request.headers }, signal })
        .catch((error: unknown) => {
          throw deadline.aborted ? new Error(`Timed out: ${url.host} did not answer within ${limit}.`) : error;
        });
      const location = REDIRECTS.has(response.status) && response.headers.get('location');
      if (!location) {
        const page = await readPage(url, response, () => (deadline.aborted ? `timed out at ${limit}` : undefined));
        run.signal.throwIfAborted();
        return page;
      }
      await response.body?.cancel();
      timeLeft -= performance.now() - began;
      // A header arrives as one character for each byte.
      const next = parseWebUrl(decodeText(Buffer.from(location, 'latin1')), url);
      request = afterRedirect(request, response.status, next.origin === url.origin);
      if (next.host !== url.host)
        await run.authorize({ kind: 'fetch', url: next.href, ...request, redirectedBy: url.host });
      url = next;
    }
    throw new Error(`Gave up after ${MAX_REDIRECTS} redirects, at ${ellipsize(url.href, 200)}.`);
  } finally {
    await client.close();
  }
}

async function readPage(url: URL, response: Response, timeoutNote: () => string | undefined): Promise<Page> {
  const contentType = response.headers.get('content-type') ?? '';
  const mediaType = ellipsize(
    contentType
      .replace(/[;,].*/, '')
      .trim()
      .toLowerCase(),
    100,
  );
  const status = ellipsize(`${response.status} ${response.statusText}`.trim(), 100);
  const page: Page = { url, ok: response.ok, status, mediaType, size: Number(response.headers.get('content-length')) };
  if (BINARY_TYPE.test(mediaType)) return page;

  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) {
        page.incomplete = `only the first ${MAX_BYTES / 1e6} MB were read`;
        break;
      }
    }
  } catch {
    // The part that has arrived is still of use.
    page.incomplete = timeoutNote() ?? 'the transfer broke off';
    if (size === 0) throw new Error(`${url.host} sent no content: ${page.incomplete}.`);
  }
  const bytes = Buffer.concat(chunks, Math.min(size, MAX_BYTES));
  const charset = declaredCharset(contentType, mediaType, bytes);
  const text = charset ? new TextDecoder(charset).decode(bytes) : decodeText(bytes);
  return text.includes('\0') ? { ...page, size: page.size || size } : { ...page, text };
}

/** The header wins. HTML and XML may also declare it in their opening bytes. */
function declaredCharset(contentType: string, mediaType: string, bytes: Buffer): string | undefined {
  const opening = /html|xml/.test(mediaType) ? bytes.toString('latin1', 0, 1024) : '';
  const declaration =
    /;\s*charset=["']?([\w:.-]+)/i.exec(contentType) ??
    /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w:.-]+)/i.exec(opening);
  return declaration?.[1];
}
