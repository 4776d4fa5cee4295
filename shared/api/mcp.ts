import { z } from 'zod';
import type { McpServerStatus } from '../mcp.ts';
import { request } from './define.ts';

const text = z.string().max(20_000, 'A field is longer than 20,000 characters.');
const server = z.object({ name: z.string() });
const scope = z.enum(['user', 'project']);

/** A server as the form holds it. */
const draft = z.object({
  name: text,
  type: z.enum(['stdio', 'http', 'sse']),
  /** The program and its arguments. */
  commandLine: text,
  url: text,
  env: z.array(z.object({ name: text, value: text })),
  headers: z.array(z.object({ name: text, value: text })),
  timeout: text,
  clientId: text,
  clientSecret: text,
  callbackPort: text,
});
export type McpDraft = z.infer<typeof draft>;

export const mcpRequests = {
  'mcp.status': request(z.void()).returns<McpServerStatus[]>(),
  /** The names of the project's servers that wait for trust. */
  'mcp.untrusted': request(z.void()).returns<string[]>(),
  'mcp.log': request(server).returns<string>(),
  'mcp.restart': request(server).returns<void>(),
  /** Opens the browser, and answers when the sign-in has ended or is cancelled. */
  'mcp.signIn': request(server).returns<void>(),
  'mcp.cancelSignIn': request(server).returns<void>(),
  'mcp.signOut': request(server).returns<void>(),
  'mcp.draft': request(server).returns<McpDraft>(),
  /** Connects once, and saves nothing. Without a scope, it is that of the saved server. */
  'mcp.test': request(z.object({ scope: scope.optional(), draft })).returns<{ status: McpServerStatus; log: string }>(),
  'mcp.add': request(z.object({ scope, draft })).returns<void>(),
  /** `shown` is what the form held when it was opened. */
  'mcp.update': request(z.object({ shown: draft, draft })).returns<void>(),
  'mcp.paste': request(
    z.object({ scope, text: z.string().max(200_000, 'The text is longer than 200,000 characters.') }),
  ).returns<{ added: string[]; ignoredKeys: string[] }>(),
  'mcp.remove': request(server).returns<void>(),
  'mcp.setEnabled': request(server.extend({ enabled: z.boolean() })).returns<void>(),
  'mcp.setToolEnabled': request(server.extend({ tool: z.string(), enabled: z.boolean() })).returns<void>(),
};

export interface McpEvents {
  'mcp.changed': McpServerStatus[];
}
