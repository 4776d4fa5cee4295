import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Call {
  name: string;
  args: object | string;
}

/** A request as it was sent, untyped so that a test can look at any part of it. */
type Body = ReturnType<typeof JSON.parse>;

/** Text ends the turn; calls go on with it. A function returns either, or answers by itself. */
export type Reply = string | Call | (string | Call)[];
export type Step = Reply | ((response: ServerResponse, body: Body) => Reply | void | Promise<Reply | void>);

export const call = (name: string, args: object | string = {}): Call => ({ name, args });
export const view = (file_path: string, more?: object) => call('view', { file_path, ...more });
export const edit = (file_path: string, old_string: string, new_string: string) =>
  call('edit', { file_path, old_string, new_string });
export const write = (file_path: string, content: string) => call('write', { file_path, content });
export const bash = (command: string, more?: object) =>
  call('bash', { command, description: 'Run a command', ...more });

/** Sends one piece of a streamed reply. A finish reason ends it. */
export function sendDelta(response: ServerResponse, delta: object, finish_reason: string | null = null) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  const usage = { choices: [], usage: { prompt_tokens: 1200, completion_tokens: 40 } };
  if (finish_reason) response.end(`data: ${JSON.stringify(usage)}\n\ndata: [DONE]\n\n`);
}

export function sendError(response: ServerResponse, status: number, error: object, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify({ error }));
}

/** A Chat Completions endpoint that plays its steps in order, then says "All done." */
export class ScriptedModel {
  /** The bodies of the requests that offered tools. */
  requests = [] as Body[];
  /** When each of them had arrived whole. */
  arrivals: number[] = [];
  /** The answer to a request with no tools: a title or a summary. */
  aside: Step = 'Scripted chat';
  #steps: Step[] = [];
  #server = createServer((request, response) => {
    if (request.method !== 'POST') response.end(JSON.stringify({ data: [{ id: 'm' }] }));
    else
      request.toArray().then(
        (chunks) => this.#answer(chunks, response),
        () => response.destroy(),
      );
  });

  static async start(steps: Step[] = []) {
    const model = new ScriptedModel().play(...steps);
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  play(...steps: Step[]) {
    this.#steps.push(...steps);
    return this;
  }

  /** Adds a step that the test streams by itself, with `sendDelta`, once the request has come. */
  hold() {
    return new Promise<ServerResponse>((resolve) => this.play((response) => resolve(response)));
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** The part of crush.json that selects this model. */
  config(model: object = {}) {
    const models = [{ id: 'm', name: 'Scripted', context_window: 200_000, ...model }];
    return {
      providers: { scripted: { type: 'openai-compat', base_url: this.url, api_key: 'test-key', models } },
      models: { large: { provider: 'scripted', model: 'm' } },
    };
  }

  /** The text of every tool result in the latest request. */
  get results(): string[] {
    return (this.requests.at(-1)?.messages ?? [])
      .filter(({ role }: Body) => role === 'tool')
      .map(({ content }: Body) => content);
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #answer(chunks: Buffer[], response: ServerResponse) {
    const arrival = performance.now();
    const body: Body = JSON.parse(Buffer.concat(chunks).toString());
    const offersTools = body.tools?.length > 0;
    if (offersTools) this.arrivals.push(arrival);
    const number = offersTools ? this.requests.push(body) : 0;
    const step = offersTools ? (this.#steps.shift() ?? 'All done.') : this.aside;
    const reply = typeof step === 'function' ? await step(response, body) : step;
    if (!reply) return;
    const parts = [reply].flat();
    const calls = parts.filter((part) => typeof part !== 'string');
    for (const content of parts.filter((part) => typeof part === 'string')) sendDelta(response, { content });
    for (const [index, { name, args }] of calls.entries()) {
      const fn = { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) };
      sendDelta(response, { tool_calls: [{ index, id: `call_${number}_${index}`, type: 'function', function: fn }] });
    }
    sendDelta(response, {}, calls.length > 0 ? 'tool_calls' : 'stop');
  }
}
