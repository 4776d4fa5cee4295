import { z } from 'zod';
import type { FileChangeSummary } from './changes.ts';
import type { JsonObject } from './json.ts';
import type { GrantOffer, Place, Span } from './permissions.ts';
import { GROUP_WORDS } from './rule-words.ts';

/** What a request holds besides its address. Without a `method` it is a GET. */
export interface WebRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export type ApprovalSubject =
  | {
      kind: 'command';
      command: string;
      description: string;
      folder: string;
      marks: Span[];
      /** Given where the chat's commands usually run in the sandbox. */
      place?: Place;
      /** The answer may choose to run commands in the sandbox from now on. */
      offersSandbox?: boolean;
    }
  | { kind: 'files'; files: FileChangeSummary[] }
  | { kind: 'read'; paths: string[] }
  | ({ kind: 'fetch'; url: string } & WebRequest)
  /** A `command` in the sandbox is connecting, and waits. */
  | { kind: 'connect'; host: string; port: number; command: string }
  | { kind: 'mcp'; server: string; tool: string; input: JsonObject };

export interface Approval {
  id: string;
  /** The items of the calls that wait for the answer. */
  callIds: string[];
  tool: string;
  subject: ApprovalSubject;
  reason: string;
  /** The one to suggest comes first. */
  offers: GrantOffer[];
}

/** A file as the user left it in the review. */
export const fileChoiceSchema = z.object({
  path: z.string(),
  keep: z.boolean(),
  text: z.string().optional(),
  /** The `version` on disk that the user has chosen to replace. */
  overwrites: z.string().optional(),
});
export type FileChoice = z.infer<typeof fileChoiceSchema>;

/** A file that changed on disk during its review, and what Allow would make of it. */
export interface SavedMeanwhile {
  path: string;
  /** Stands for what it holds now. Absent when the proposal can no longer replace that. */
  version?: string;
  /** Nothing can be allowed while a file is in conflict. */
  outcome: 'merged' | 'overwritten' | 'conflict';
}

const SANDBOX_OFFER: GrantOffer = { label: GROUP_WORDS.sandbox, subjects: [{ kind: 'group', group: 'sandbox' }] };

/** The offer that an answer names, if the question made it. */
export function offerOf(
  { offers, subject }: Pick<Approval, 'offers' | 'subject'>,
  offer: number | 'sandbox',
): GrantOffer | undefined {
  if (offer !== 'sandbox') return offers[offer];
  return subject.kind === 'command' && subject.offersSandbox ? SANDBOX_OFFER : undefined;
}

export const answerSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('allow'),
    grant: z
      .object({ offer: z.int().nonnegative().or(z.literal('sandbox')), lasts: z.enum(['chat', 'always']) })
      .optional(),
    files: z.array(fileChoiceSchema).optional(),
    note: z.string().optional(),
  }),
  z.object({ kind: z.literal('deny'), note: z.string().optional() }),
]);
export type Answer = z.infer<typeof answerSchema>;
