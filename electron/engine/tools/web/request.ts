import type { WebRequest } from '#shared/approval.ts';
import { messageOf } from '#shared/text.ts';

/** They say where a request goes or ends, which the question must not be wrong about. */
const RESERVED_HEADER = /^(host|content-length|transfer-encoding|connection|upgrade|proxy-.*)$/;

function headersOf(given: Record<string, string>): Headers {
  try {
    return new Headers(given);
  } catch (error) {
    throw new Error(`The headers cannot be sent: ${messageOf(error)}`, { cause: error });
  }
}

/** Exactly what will be sent. A plain GET is empty. */
export function requestOf(given: { [Key in keyof WebRequest]?: WebRequest[Key] | null }): WebRequest {
  const { body } = given;
  const method = given.method ?? (body ? 'POST' : 'GET');
  if (body && ['GET', 'HEAD'].includes(method)) throw new Error(`A ${method} request cannot have a body.`);
  const headers = headersOf(given.headers ?? {});
  const reserved = [...headers.keys()].find((name) => RESERVED_HEADER.test(name));
  if (reserved) throw new Error(`The header "${reserved}" cannot be set. Leave it out.`);
  if (body && !headers.has('content-type') && /^\s*[[{]/.test(body)) headers.set('content-type', 'application/json');
  const entries = [...headers];
  return {
    ...(method !== 'GET' && { method }),
    ...(entries.length > 0 && { headers: Object.fromEntries(entries) }),
    ...(body && { body }),
  };
}

/** As browsers do it, except that no header follows to another site, since any of them may be a key. */
export function afterRedirect(
  { method, headers = {}, body }: WebRequest,
  status: number,
  isSameOrigin: boolean,
): WebRequest {
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
  const kept = Object.entries(headers).filter(([name]) => (name === 'content-type' ? !becomesGet : isSameOrigin));
  return requestOf({ headers: Object.fromEntries(kept), ...(!becomesGet && { method, body }) });
}
