import type { z } from 'zod';
import type { CallItem, CallKind } from '#shared/chat.ts';
import type { FormReply, FormRequest } from '#shared/form.ts';
import type { JsonObject } from '#shared/json.ts';
import type { LineRange } from '#shared/line-diff.ts';
import type { FileKnowledge, ToolResult } from '#shared/tool-result.ts';
import type { Use } from '../bash-analysis/steps.ts';
import type { FileChange } from '../files/file-change.ts';
import type { Effect, Execution } from '../permissions/effects.ts';
import type { Turn } from './turn.ts';

/** The pipeline saves longer content to a file, and cuts its middle out. A tool that can page stays below it by itself. */
export const MAX_CONTENT_LENGTH = 50_000;

export interface CallContext {
  root: string;
  chatId: string;
  signal: AbortSignal;
  takesImages: boolean;
  /** The content hash of each file as the model last knew it. */
  seen: ReadonlyMap<string, string>;
  /** The lines of those files that it has never been shown. */
  unseen: ReadonlyMap<string, LineRange[]>;
  /** Whether an error may quote this file, although the gate has yet to judge the call. */
  mayQuote(path: string): boolean;
  /** Changes proposed by earlier calls of the same review, by path. They are not on disk yet. */
  drafts: ReadonlyMap<string, FileChange>;
}

export interface RunContext {
  /** The id of the call's item in the chat. */
  callId: string;
  turn: Turn;
  signal: AbortSignal;
  execution: Execution;
  /** Whether a search may show this file: its content or, for a call that only lists, its name. */
  mayReveal(path: string): boolean;
  /** Puts a further effect through the gate, such as a redirect. Throws a `Refusal` unless it is allowed. */
  authorize(effect: Effect): Promise<Execution>;
  /** Waits for the user to fill in a form, which `signal` withdraws. Absent where nobody can. */
  ask?: (form: FormRequest, signal?: AbortSignal) => Promise<FormReply>;
  report: (progress: NonNullable<CallItem['progress']>) => void;
}

export interface PreparedCall {
  /** What the call is about, for its line in the chat. */
  title: string;
  /** All that it would do. These alone decide when it runs, what is asked, and what is recorded. */
  effects: Effect[];
  /** Why the call cannot be made. It is told only if the gate does not refuse the call. */
  obstacle?: Error;
  /**
   * Runs once the gate allows it, and the pipeline has carried out its writes, moves and deletions.
   * On abort it ends at once, by throwing or with what it has so far.
   */
  run(context: RunContext): Promise<ToolResult>;
}

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The JSON schema that the model sees, when it is not the one of `input`. */
  parameters?: JsonObject;
  /** How a front end shows its calls. The search agent gets the tools that `read` or `search`. */
  kind: CallKind;
  /** What its line in the chat starts with, when its name will not do. */
  label?: string;
  /** A path that a rule denies to this tool is denied to every tool and command that would use it in one of these ways. */
  uses?: Use[];
  /** It is prepared from the disk, where the changes of earlier calls have to be first, so it gets a review of its own. */
  needsSavedFiles?: boolean;
  /**
   * Changes nothing, and tells nothing about a path that the gate has yet to judge. It may be called twice for one call.
   * An error from here or from `run` reaches the model as its message.
   */
  prepare(input: Input, context: CallContext): Promise<PreparedCall> | PreparedCall;
}

/** Infers a tool's input type from its schema. */
export const defineTool = <Input>(tool: Tool<Input>): Tool<Input> => tool;

/** The gate, or the user, said no. */
export class Refusal extends Error {}

/** Its message shows lines of a file, which counts as a view of them. */
export class ErrorWithLines extends Error {
  readonly shown: FileKnowledge;

  constructor(message: string, shown: FileKnowledge) {
    super(message);
    this.shown = shown;
  }
}
