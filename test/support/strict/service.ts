// Mocks of the model services that refuse what the real ones are known to refuse.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Call } from '../scripted-model.ts';

export const KEY = 'strict-key-0123456789';

/** An image that no service can open. */
export const DAMAGED_IMAGE = { mediaType: 'image/png', base64: 'ZGFtYWdlZA==' } as const;

export type Stage = 'headers' | 'reasoning' | 'text' | 'arguments' | 'end';

export interface Turn {
  reasoning?: string;
  text?: string;
  calls?: Call[];
  /** The service's own word for an early end. */
  finish?: string;
  /** Falls silent for good, once this stage has begun. */
  hold?: Stage;
  /** Closes the stream cleanly, before its last events. */
  cut?: boolean;
  /** Sent as an event in place of the last ones. */
  error?: object;
}

export interface Dialect {
  /** As in crush.json. */
  type: string;
  model: string;
  path: string;
  /** Throws what the service would say with a 400. */
  check(body, headers, service: StrictService): void;
  events(turn: Turn, body, service: StrictService): [Stage, { type?: string; [field: string]: unknown } | string][];
  overflow: object;
  /** The entry in its list of models. */
  listing?: object;
  /** For a malformed request, if not 400. */
  refusalStatus?: number;
}

export const demand: (condition: unknown, message: string) => asserts condition = assert.ok;

export const demandOnly = (object: object, known: string) =>
  Object.keys(object).forEach((key) => demand(known.split(' ').includes(key), `Unknown parameter: '${key}'.`));

export function demandTool(name: string, schema) {
  demand(/^[\w-]{1,64}$/.test(name), `Invalid tool name '${name}'.`);
  demand(schema.type === 'object' && !schema.anyOf && !schema.oneOf && !schema.allOf, `Invalid schema for '${name}'.`);
}

export const argumentsOf = ({ args }: Call) => (typeof args === 'string' ? args : JSON.stringify(args));

export const halves = (whole: string) => [whole.slice(0, whole.length >> 1), whole.slice(whole.length >> 1)];

/** Plays its turns in order, then says "All done." A request with no tools is for a summary, and uses up none. */
export class StrictService {
  /** The bodies of the accepted requests that offered tools. */
  requests = [] as Awaited<ReturnType<typeof JSON.parse>>[];
  summaries = 0;
  /** What it has refused as malformed. */
  rejections: string[] = [];
  /** The size of its context window. */
  maxBytes = Infinity;
  /** Replies that have fallen silent, and are still connected. */
  holding = 0;
  /** Signatures hold for one account only. */
  account = 'first';
  /** What it has sent that must come back unchanged, by id. */
  issued = new Map<string, Awaited<ReturnType<typeof JSON.parse>>>();
  readonly dialect: Dialect;
  #turns: Turn[] = [];
  #ids = 0;
  #server = createServer((request, response) => void this.#answer(request, response).catch(() => response.destroy()));

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  play(...turns: Turn[]) {
    this.#turns.push(...turns);
    return this;
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** Its entry under `providers` in crush.json. */
  provider(model: object = {}) {
    const models = [{ id: this.dialect.model, supports_attachments: true, ...model }];
    return { type: this.dialect.type, base_url: this.url, api_key: KEY, models };
  }

  nextId() {
    return ++this.#ids;
  }

  sign(...covered: unknown[]) {
    const withoutCacheMarks = (key, value) => (key === 'cache_control' ? undefined : value);
    return createHash('sha256')
      .update(JSON.stringify([this.account, covered], withoutCacheMarks))
      .digest('base64');
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const { dialect } = this;
    const raw = await text(request);
    const send = (status: number, json: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    const { authorization } = request.headers;
    if (authorization !== `Bearer ${KEY}`)
      return send(401, { error: { message: `Incorrect API key: ${authorization}` } });
    const listing = { id: dialect.model, ...dialect.listing };
    const route = `${request.method} ${request.url?.split('?')[0]}`;
    if (route === 'GET /v1/models') return send(200, { data: [listing, { id: 'text-embedding-3' }] });
    if (route === `GET /v1/models/${dialect.model}`) return send(200, listing);
    if (route !== `POST /v1${dialect.path}`) return send(404, { error: { message: `No route ${route}` } });

    let body;
    try {
      body = JSON.parse(raw, (_, value) => {
        demand(typeof value !== 'string' || value.isWellFormed(), 'The body is not valid JSON: no low surrogate.');
        return value;
      });
      if (body.model !== dialect.model) return send(404, { error: { message: `Unknown model ${body.model}` } });
      demand(body.stream === true, 'This mock only streams.');
      demand(!body.tools || (body.tools.length > 0 && body.tools.length <= 128), 'tools must have 1 to 128 items.');
      demand(!raw.includes(DAMAGED_IMAGE.base64), 'Could not process image');
      dialect.check(body, request.headers, this);
    } catch (error) {
      const { message } = error as Error;
      this.rejections.push(message);
      return send(dialect.refusalStatus ?? 400, { error: { type: 'invalid_request_error', message } });
    }
    if (raw.length > this.maxBytes) return send(400, { error: dialect.overflow });
    if (body.tools) this.requests.push(body);
    else this.summaries++;
    this.#stream(body.tools ? (this.#turns.shift() ?? { text: 'All done.' }) : { text: 'A summary.' }, body, response);
  }

  #stream(turn: Turn, body, response: ServerResponse) {
    const hold = () => {
      this.holding++;
      response.on('close', () => this.holding--);
    };
    const write = (data) => {
      const name = data.type ? `event: ${data.type}\n` : '';
      response.write(`${name}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`);
    };
    if (turn.hold === 'headers') return hold();
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': working\n\n');
    for (const [stage, data] of this.dialect.events(turn, body, this)) {
      if (stage === 'end' && turn.error) write(turn.error);
      if (stage === 'end' && (turn.cut || turn.error)) break;
      write(data);
      if (stage === turn.hold) return hold();
    }
    response.end();
  }
}
