// Sorts a failure by what mends it: a wait, a smaller request, a repair of the request, or only the user.
import { isObject } from '#shared/json.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import { isLoopback } from '../../base/loopback.ts';
import { NetworkSettingError } from '../../base/proxy-address.ts';
import { ModelError } from '../agent/model.ts';
import type { Endpoint } from './endpoint.ts';
import { countIn, objectIn, textIn } from './loose-json.ts';

/** Each service has its own words for it. */
const OVERFLOW = [
  /exceed_context_size|request_too_large/i,
  /context[ _](length|window|size)[ _]exceed/i,
  /exceed(s|ed)? (the )?(available |model's )?(context (window|size|limit)|model token limit)/i,
  /max(imum)? (context|prompt|model|allowed input) length/i,
  /(greater|longer) than the (model's )?context length|context length of only/i,
  /(prompt|input) (is )?too long|reduce the length of the messages/i,
  /(input|prompt) token count.{0,80}exceeds/i,
];
/** OpenAI's 429 for one request that exceeds the account's tokens a minute. No wait mends it. */
const TOO_LARGE = /request too large/i;
/** Gemini names a short wait even when the day's quota is used up. */
const DAILY_QUOTA = /"quotaId":"[^"]*PerDay/;
const LOADING = /loading model|model .{0,80}is (currently |still )?loading/i;
/** Groq checks the model's call itself. The next attempt may be well-formed. */
const BAD_CALL = /tool_use_failed|output_parse_failed/;
/** llama.cpp answers 500 to requests that it will never take. */
const NEVER_TAKEN =
  /jinja exception|must alternate|not supported|schema conversion|failed to (load|decode|process|parse) (image|grammar)/i;
const BAD_KEY = /invalid_api_key|authentication_error|api.key.(is )?(not.valid|invalid|expired)|valid api key/i;
const NO_CREDIT = /insufficient_quota|billing_error|credit balance|insufficient (balance|credits)|spend.limit/i;
const NO_TOOLS = /does not support tools|--jinja|enable-auto-tool-choice|support tool use/i;
const BAD_REQUEST = /invalid_(request|prompt|argument)|permission_error|not_found|policy|_mismatch|_image|image_/i;

const PROXY_LOGIN =
  'The proxy wants a user name and password. Put them in HTTPS_PROXY or HTTP_PROXY, as http://name:password@host:port.';

/** Services quote keys back, whole or in part, and an error may quote a proxy's address with its password. */
function withoutSecrets(endpoint: Endpoint, text: string): string {
  const headerValues = Object.values(endpoint.headers).map((value) => value.replace(/^(Bearer|Basic) /i, ''));
  const secrets = [endpoint.key?.value ?? '', endpoint.url.password, ...endpoint.url.searchParams.values()];
  return [...secrets, ...headerValues]
    .filter((secret) => secret.length >= 8)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
    .replace(/\bsk-[\w*.-]{8,}/g, '[hidden]')
    .replace(/:\/\/[^\s/]*@/g, '://');
}

function quote(endpoint: Endpoint, text: string): string {
  const line = ellipsize(withoutSecrets(endpoint, text).replace(/\s+/g, ' ').trim(), 600);
  return line ? `: ${line.replace(/[^.!?…]$/, '$&.')}` : '.';
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** As in "try again in 1m30.5s", "retry after 20 seconds", or Gemini's `retryDelay`. */
function waitInText(text: string): number {
  const part = /(\d+(?:\.\d+)?) ?(ms|millisecond|s|m|h)[a-z]* ?/gi;
  const duration = new RegExp(`(?:(?:again|retry) (?:in|after) |"retryDelay":")((?:${part.source})+)`, 'i').exec(
    text,
  )?.[1];
  if (!duration) return Number.NaN;
  const parts = [...duration.replace(/millisecond/i, 'ms').matchAll(part)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0), 0);
}

function retryAfter(headers: Record<string, string>, body: string): number | undefined {
  const after = headers['retry-after'] ?? '';
  const waits = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
    waitInText(body),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function keyAdvice({ key }: Endpoint): string {
  if (key?.source === 'config') return 'Check its api_key in crush.json.';
  if (key?.source === 'environment') return `Check ${key.variable}.`;
  if (key?.source === 'typed') return 'Check that all of it was copied.';
  if (key) return 'Enter a new key in Settings > Models.';
  return 'No key was sent. Add one in Settings > Models, or as api_key in crush.json.';
}

/** Mistral and other Python servers list the refused fields in place of a message. */
const inWords = (value: unknown) =>
  value && typeof value === 'object'
    ? JSON.stringify(value, (key, each: unknown) => (key === 'input' ? undefined : each))
    : textIn(value);

/** For an error reply or, with no `httpStatus`, an error inside a stream. */
export function serviceError(endpoint: Endpoint, body: unknown, httpStatus?: number, headers = {}): ModelError {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const inner = isObject(outer) ? (outer.error ?? outer) : outer;
  const { message, detail, code, metadata } = objectIn(inner);
  const words = [textIn(inner), ...[message, detail].map(inWords), textIn(objectIn(metadata).raw)].join(' ');
  const quoted = quote(endpoint, /^\s*<(!doctype|html)/i.test(words) ? '' : words);
  const all = JSON.stringify(inner ?? '');
  const status = httpStatus ?? (countIn(code) < 600 ? countIn(code) : 0);
  const { name, url } = endpoint;
  const rejected = (text: string) => new ModelError('rejected', text);

  if (status === 413 || TOO_LARGE.test(all) || (status !== 429 && OVERFLOW.some((words) => words.test(all)))) {
    return new ModelError('overflow', `The chat is too long for this model${quoted}`);
  }
  if (status === 401 || BAD_KEY.test(all)) {
    return new ModelError('auth', `${name} did not accept the API key${quoted} ${keyAdvice(endpoint)}`);
  }
  if (status === 402 || NO_CREDIT.test(all)) {
    return rejected(`${name} says that the account is out of credit${quoted} Add credit, or pick another model.`);
  }
  if (status === 403) {
    return new ModelError('auth', `${name} denied access${quoted} Check that the key may use this model.`);
  }
  if (NO_TOOLS.test(all)) return rejected(`This model cannot call tools on ${name}${quoted} Pick one that can.`);
  if (status === 404 || status === 405) {
    return rejected(
      `${name} has no such model or address${quoted} Check the model's id and the base URL (${url.origin}${url.pathname}).`,
    );
  }
  if (status >= 300 && status < 400)
    return rejected(`${name} has moved (HTTP ${status}). Put its new address in base_url.`);
  if (DAILY_QUOTA.test(all))
    return rejected(`Today's quota at ${name} is used up${quoted} Pick another model, or go on tomorrow.`);
  if (LOADING.test(all)) return new ModelError('loading', `${name} is loading the model.`, retryAfter(headers, all));
  if (BAD_CALL.test(all))
    return new ModelError('transient', `The model wrote a call that ${name} could not read${quoted}`, 0);
  if (status === 429)
    return new ModelError('transient', `${name} is limiting requests${quoted}`, retryAfter(headers, all));
  if (
    status === 408 ||
    status === 409 ||
    (status >= 500 && !NEVER_TAKEN.test(all)) ||
    (!status && !BAD_REQUEST.test(all))
  ) {
    return new ModelError(
      'transient',
      `${name} failed${status ? ` (HTTP ${status})` : ''}${quoted}`,
      retryAfter(headers, all),
    );
  }
  return rejected(`${name} rejected the request${quoted}`);
}

export const cutOff = ({ name }: Endpoint): ModelError =>
  new ModelError('transient', `The reply from ${name} broke off before its end.`);

/** For whatever else is thrown while a reply is fetched and read. */
export function asModelError(endpoint: Endpoint, error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof NetworkSettingError) return new ModelError('config', error.message);
  const { code, status, headers, error: reported, cause } = objectIn(error);
  // The SDKs throw an error reply, or an error event, with its body, and wrap what the connection throws.
  if (typeof status === 'number' && headers instanceof Headers) {
    const text = messageOf(error).replace(/^\d+ (status code \(no body\))?/, '');
    return serviceError(endpoint, reported ?? text, status, Object.fromEntries(headers));
  }
  if (cause) return asModelError(endpoint, cause);
  if (reported) return serviceError(endpoint, reported);
  const { name, url } = endpoint;
  const quoted = quote(endpoint, messageOf(error) || textIn(code));
  if (error instanceof SyntaxError) return new ModelError('transient', `${name} sent a reply that is not JSON.`);
  if (code === 'ECONNRESET' || code === 'UND_ERR_SOCKET') return cutOff(endpoint);
  if (code === 'ECONNREFUSED' && isLoopback(url)) {
    return new ModelError('rejected', `Nothing is listening at ${url.origin}. Start ${name}, then try again.`);
  }
  if (messageOf(error) === 'bad port') {
    return new ModelError(
      'config',
      `Port ${url.port} is reserved for another protocol than HTTP. Serve ${name} on another.`,
    );
  }
  const proxyStatus = Number(/^Proxy .*\((\d+)\)/.exec(messageOf(error))?.[1]);
  if (proxyStatus < 500) {
    const refused = `The proxy does not let Lathe reach ${url.host} (HTTP ${proxyStatus}). Check HTTPS_PROXY and NO_PROXY.`;
    return new ModelError('rejected', proxyStatus === 407 ? PROXY_LOGIN : refused);
  }
  if (/EPROTO|WRONG_VERSION_NUMBER|PACKET_LENGTH/.test(textIn(code))) {
    return new ModelError('rejected', `${url.host} does not speak HTTPS. Check how its base URL starts.`);
  }
  if (/CERT|SELF_SIGNED|VERIFY_LEAF|ERR_SSL/.test(textIn(code))) {
    const advice =
      "Check the base URL. Add a private authority to the system's, or name its file in NODE_EXTRA_CA_CERTS.";
    return new ModelError('rejected', `No secure connection to ${url.host} (${textIn(code)}). ${advice}`);
  }
  return new ModelError(
    'transient',
    `Could not reach ${name} at ${url.host}${quoted} Check the network, any proxy, and the base URL.`,
  );
}
