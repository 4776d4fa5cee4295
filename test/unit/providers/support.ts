import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Message, Model, ModelError } from '#electron/engine/agent/model.ts';
import { ProjectConfig } from '#electron/engine/config/project-config.ts';
import { Models } from '#electron/engine/providers/models.ts';
import { type Dialect, StrictService } from '#test/support/strict/service.ts';
import { projectContext, scratch } from '#test/support/unit.ts';

export async function serveStrictly(dialect: Dialect) {
  const service = await new StrictService(dialect).start();
  onTestFinished(() => service.close());
  return service;
}

/** Returns the server's origin. */
export async function listen(listener: (...args: Parameters<RequestListener>) => unknown) {
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The same for a server that only chats, and has none of the paths at which Lathe asks about a model. */
export const listenForChat = (listener: Parameters<typeof listen>[0]) =>
  listen((request, response) =>
    request.method === 'GET' ? response.writeHead(404).end() : listener(request, response),
  );

/** `Models` on a real crush.json. With `inWindow` there is a key store, whose contents are `keys`. */
export async function openModels(settings: object, { env = {}, inWindow = false } = {}) {
  const place = scratch();
  place.configure(settings);
  Object.assign(place.env, env);
  const keys = new Map<string, string>();
  const secrets = {
    get: async (name) => keys.get(name),
    set: async (name, value) => void keys.set(name, value),
    delete: async (name) => void keys.delete(name),
    isProtected: async () => true,
  };
  const context = projectContext(place, inWindow ? { capabilities: { secrets, showsProject: true } } : {});
  const config = await ProjectConfig.open(context);
  onTestFinished(() => config.close());
  return { place, context, config, keys, models: new Models(context, config) };
}

export const modelOf = async (provider: object, options = {}) =>
  (await openModels({ providers: { shop: { models: [{ id: 'm' }], ...provider } } }, options)).models.resolve();

/** Keeps a history as the agent does, and answers each call at once. */
export class Conversation {
  system = 'Be brief.';
  tools = [{ name: 'view', description: 'Shows a file.', parameters: { type: 'object', properties: {} } as object }];
  messages: Message[] = [{ role: 'user', text: 'Begin.', images: [] }];
  shown = { text: '', reasoning: '' };

  async step(model: Model, result: object = {}, signal = new AbortController().signal) {
    this.shown = { text: '', reasoning: '' };
    const reply = await model.stream(this as never, (field, delta) => void (this.shown[field] += delta), signal);
    // As after a restart, only what can be stored is left.
    const stored = JSON.parse(JSON.stringify(reply));
    this.messages.push({ ...stored, role: 'assistant', model: model.choice, prefixChanged: false });
    for (const { id } of reply.calls)
      this.messages.push({ role: 'tool', callId: id, text: 'Result', images: [], failed: false, ...result });
    if (reply.calls.length === 0) this.messages.push({ role: 'user', text: 'Go on.', images: [] });
    return reply;
  }
}

export const failureOf = (model: Model) =>
  new Conversation().step(model).then(
    () => Promise.reject(new Error('The request succeeded.')),
    (error: ModelError) => error,
  );

export const eventStream = (...events: unknown[]) =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

export const GREETING = eventStream({ choices: [{ delta: { content: 'Hello' }, finish_reason: 'stop' }] });
