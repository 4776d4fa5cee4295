// What the rest of Lathe knows of the protocol. Only `sdk/` imports the SDK.
import { z } from 'zod';
import type { FormReply, FormRequest } from '#shared/form.ts';
import type { JsonObject } from '#shared/json.ts';

export const MAX_MESSAGE_SIZE = 32_000_000;

// These are laxer than the SDK's schemas, where one odd entry fails its whole list.
const words = z.string().optional().catch(undefined);

export const remoteToolSchema = z.object({
  name: z.string(),
  description: words,
  inputSchema: z.unknown().optional(),
  annotations: z.object({ readOnlyHint: z.boolean().optional() }).optional().catch(undefined),
  execution: z.object({ taskSupport: words }).optional().catch(undefined),
});
export type RemoteTool = z.infer<typeof remoteToolSchema>;

export const resourceSchema = z.object({
  uri: words,
  uriTemplate: words,
  name: words,
  description: words,
  mimeType: words,
  text: words,
  blob: words,
});
export type Resource = z.infer<typeof resourceSchema>;

export const contentSchema = resourceSchema.extend({ type: words, data: words, resource: resourceSchema.optional() });

export const remotePromptSchema = z.object({
  name: z.string(),
  description: words,
  arguments: z.array(z.object({ name: z.string(), required: z.boolean().optional().catch(undefined) })).nullish(),
});
export type RemotePrompt = z.infer<typeof remotePromptSchema>;

export const callResultSchema = z.object({
  content: z.array(contentSchema).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
export type CallResult = z.infer<typeof callResultSchema>;

/** Waits for the user to fill in a form. Rejects when the signal aborts. */
export type Ask = (form: FormRequest, signal: AbortSignal) => Promise<FormReply>;

export interface RequestOptions {
  signal: AbortSignal;
  ask?: Ask;
  onProgress?: (update: { progress: number; total?: number; message?: string }) => void;
}

export interface Connection {
  hasResources: boolean;
  /** What the server wants a model to know about using it. */
  instructions: string;
  /** Uses a stored OAuth token. */
  signedIn: boolean;
  listTools(options: RequestOptions): Promise<RemoteTool[]>;
  callTool(name: string, input: JsonObject, options: RequestOptions): Promise<CallResult>;
  /** Resources, then templates. */
  listResources(options: RequestOptions): Promise<Resource[]>;
  readResource(uri: string, options: RequestOptions): Promise<Resource[]>;
  listPrompts(options: RequestOptions): Promise<RemotePrompt[]>;
  /** The content of each of its messages. */
  getPrompt(name: string, values: JsonObject, options: RequestOptions): Promise<z.infer<typeof contentSchema>[]>;
  close(): Promise<void>;
}

export interface ConnectionEvents {
  log(text: string): void;
  startsOutside(): void;
  toolsChanged(): void;
  /** Whether the server is told that it may `ask`. */
  takesForms: boolean;
  ask: Ask;
  /** The user has finished on the page that has this id. */
  visited(id: string): void;
  /** The connection has ended, though nobody closed it. */
  lost(reason: string): void;
}

/** The server turned a request away because it has forgotten the session, so it is safe to send again. */
export class SessionExpired extends Error {}

/** The server turned a request away until the user has been to these pages. It can be sent again then. */
export class VisitRequired extends Error {
  readonly visits: { id: string; form: FormRequest }[];

  constructor(visits: VisitRequired['visits']) {
    super(`It needs the user to go to ${visits.map(({ form }) => form.url).join(' and ')} first.`);
    this.visits = visits;
  }
}

/** What a server sent with its demand to sign in. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

export class SignInRequired extends Error {
  readonly challenge: Challenge;

  constructor(challenge: Challenge) {
    super('It needs you to sign in.');
    this.challenge = challenge;
  }
}
