import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { ellipsize } from '#shared/text.ts';
import type { ServerProcess } from '../../terminal/spawn-server.ts';
import { type Connection, type ConnectionEvents, MAX_MESSAGE_SIZE } from '../connection.ts';
import { connectOver, type Link } from './client.ts';

function parseMessage(line: string): JSONRPCMessage | undefined {
  try {
    return /^\s*\{/.test(line) ? JSONRPCMessageSchema.safeParse(JSON.parse(line)).data : undefined;
  } catch {
    // Plain text can start with a brace too.
    return undefined;
  }
}

/** The SDK's own stdio transport stops only its direct child, so this one speaks to a process of ours. */
export function connectStdio(
  server: ServerProcess,
  events: ConnectionEvents,
  signal: AbortSignal,
): Promise<Connection> {
  const { stdin, stdout } = server.child;
  let ending: string | undefined;
  let unfinished = '';

  function read(text: string) {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    // Many servers print a banner, and some their whole log.
    const plain: string[] = [];
    for (const line of lines) {
      const message = parseMessage(line);
      if (message) transport.onmessage?.(message);
      else if (line.trim()) plain.push(`${ellipsize(line, 500)}\n`);
    }
    if (plain.length > 0) events.log(plain.join(''));
    if (unfinished.length <= MAX_MESSAGE_SIZE) return;
    ending = `It sent a message of over ${MAX_MESSAGE_SIZE / 1e6} MB, and was stopped.`;
    stdout.destroy();
    void server.stop();
  }

  const transport: Link['transport'] = {
    async start() {
      stdout.setEncoding('utf8').on('data', read);
      void server.exited.then(({ code, signal: cause }) => {
        ending ??= cause ? `It was ended by ${cause}.` : `It exited with code ${code}.`;
        transport.onclose?.();
      });
    },
    send: async (message) => void stdin.write(`${JSON.stringify(message)}\n`),
    close: () => server.stop(),
  };
  const explain = (error: unknown) =>
    ending && error instanceof McpError && error.code === ErrorCode.ConnectionClosed ? new Error(ending) : error;
  return connectOver({ transport, signedIn: false, explain }, events, signal);
}
