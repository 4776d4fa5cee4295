import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  LATEST_PROTOCOL_VERSION,
  McpError,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { JsonObject } from '#shared/json.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import manifest from '../../../../package.json' with { type: 'json' };
import { withTimeout } from '../../../base/timeout.ts';
import {
  callResultSchema,
  type Connection,
  type ConnectionEvents,
  contentSchema,
  remotePromptSchema,
  remoteToolSchema,
  type RequestOptions,
  resourceSchema,
} from '../connection.ts';
import { takeElicitations, visitRequired } from './elicitation.ts';

const MAX_PAGES = 100;
const PING_MS = 10_000;
/** Deadlines come as signals, so the SDK's own 60 seconds are lifted. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** A transport, with what differs between stdio and HTTP. */
export interface Link {
  transport: Transport;
  signedIn: boolean;
  /** Puts a failure of the transport into Lathe's terms. */
  explain(error: unknown): unknown;
  /** Whether a failure is the answer of a server that lives, such as a rate limit. */
  isRefusal?(error: unknown): boolean;
  /** Tells the server that the session is over. */
  endSession?(): Promise<void>;
}

const isUnknownMethod = (error: unknown) => error instanceof McpError && error.code === ErrorCode.MethodNotFound;

/** A server says so by the error -32022, which over HTTP is the body of a refusal, or by naming its own revision. */
function revisionMismatch(error: unknown): Error | undefined {
  const text = `${messageOf(error)} ${error instanceof McpError ? JSON.stringify(error.data) : ''}`;
  if (!/-32022\b|protocol version is not supported/.test(text)) return undefined;
  const newer = [...new Set(text.match(/\d{4}-\d\d-\d\d/g))].filter((date) => date > LATEST_PROTOCOL_VERSION);
  return new Error(
    `It speaks only ${newer.length > 0 ? `a newer revision of MCP (${newer.slice(0, 3).join(', ')})` : 'another revision of MCP'}, ` +
      `and Lathe speaks those up to ${LATEST_PROTOCOL_VERSION}. Use a release or a setting of the server that takes earlier clients too.`,
  );
}

/** Offers the server no roots: they would replace the folders that the user gave a filesystem server. */
export async function connectOver(link: Link, events: ConnectionEvents, signal: AbortSignal): Promise<Connection> {
  const client = new Client({ name: 'lathe', version: manifest.version });
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => events.toolsChanged());
  if (events.takesForms) takeElicitations(client, events);
  // The handshake takes no signal: the protocol forbids cancelling it, and an SSE stream may never open.
  try {
    await withTimeout(() => client.connect(link.transport, { timeout: NO_TIMEOUT }), { signal });
  } catch (error) {
    void client.close();
    throw revisionMismatch(error) ?? link.explain(error);
  }
  watchHealth(client, link, events);

  async function request<Result>(
    method: string,
    params: JsonObject,
    schema: z.ZodType<Result>,
    options: RequestOptions,
  ) {
    try {
      const settings = { signal: options.signal, onprogress: options.onProgress, timeout: NO_TIMEOUT };
      return await client.request({ method, params }, schema, settings);
    } catch (error) {
      options.signal.throwIfAborted();
      if (!(error instanceof z.core.$ZodError)) throw visitRequired(error) ?? link.explain(error);
      throw new Error(`Its answer breaks the protocol: ${ellipsize(z.prettifyError(error), 500)}`);
    }
  }

  async function listAll<Item>(method: string, key: string, item: z.ZodType<Item>, options: RequestOptions) {
    const items: Item[] = [];
    const cursors = new Set<string | undefined>();
    let cursor: string | undefined;
    while (!cursors.has(cursor) && cursors.size < MAX_PAGES) {
      cursors.add(cursor);
      const page = await request(
        method,
        { cursor },
        z.looseObject({ nextCursor: z.string().nullish() }),
        options,
      ).catch((error: unknown): { nextCursor?: undefined } & Record<string, unknown> => {
        if (isUnknownMethod(error)) return {};
        throw error;
      });
      for (const entry of [page[key] ?? []].flat()) {
        const { data } = item.safeParse(entry);
        if (data) items.push(data);
        else events.log(`Left out a malformed entry of ${method}.\n`);
      }
      cursor = page.nextCursor || undefined;
    }
    return items;
  }

  const capabilities = client.getServerCapabilities();
  return {
    hasResources: capabilities?.resources !== undefined,
    instructions: client.getInstructions() ?? '',
    signedIn: link.signedIn,
    listTools: async (options) =>
      capabilities?.tools ? listAll('tools/list', 'tools', remoteToolSchema, options) : [],
    callTool: (name, input, options) => request('tools/call', { name, arguments: input }, callResultSchema, options),
    listResources: async (options) => [
      ...(await listAll('resources/list', 'resources', resourceSchema, options)),
      ...(await listAll('resources/templates/list', 'resourceTemplates', resourceSchema, options)),
    ],
    readResource: async (uri, options) =>
      (await request('resources/read', { uri }, z.object({ contents: z.array(resourceSchema) }), options)).contents,
    listPrompts: async (options) =>
      capabilities?.prompts ? listAll('prompts/list', 'prompts', remotePromptSchema, options) : [],
    async getPrompt(name, values, options) {
      const schema = z.object({ messages: z.array(z.object({ content: contentSchema })) });
      const { messages } = await request('prompts/get', { name, arguments: values }, schema, options);
      return messages.map(({ content }) => content);
    },
    async close() {
      Object.assign(client, { onclose: undefined, onerror: undefined });
      await link.endSession?.();
      await client.close();
    },
  };
}

/** Over HTTP a server's death closes nothing, and a call would wait out its deadline. So it is pinged after any fault. */
function watchHealth(client: Client, link: Link, events: ConnectionEvents): void {
  let isPinging = false;
  client.onclose = () => events.lost(messageOf(link.explain(new McpError(ErrorCode.ConnectionClosed, 'Closed'))));
  client.onerror = () => {
    if (isPinging) return;
    isPinging = true;
    client.ping({ timeout: PING_MS }).then(
      () => (isPinging = false),
      (error: unknown) => {
        // Even a refusal shows that it lives, and a busy server may be slow.
        if (error instanceof McpError || link.isRefusal?.(error)) isPinging = false;
        else events.lost(messageOf(link.explain(error)));
      },
    );
  };
}
