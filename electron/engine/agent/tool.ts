import type { z } from 'zod';
import type { CallItem } from '#shared/chat.ts';
import type { JsonObject } from '#shared/json.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import type { FileChange } from '../files/file-change.ts';
import type { Effect, Execution } from '../permissions/effects.ts';

/** The pipeline cuts the middle out of longer content. A tool that can page stays below it by itself. */
export const MAX_CONTENT_LENGTH = 50_000;

export interface CallContext {
  root: string;
  chatId: string;
  takesImages: boolean;
  /** The content hash of each file as the model last knew it. */
  seen: ReadonlyMap<string, string>;
  /** Writes proposed by earlier calls of the same review, by path. They are not on disk yet. */
  drafts: ReadonlyMap<string, FileChange>;
}

export interface RunContext {
  signal: AbortSignal;
  execution: Execution;
  /** Whether a search may show what this file holds. */
  mayReveal(path: string): boolean;
  /** Puts a further effect through the gate, such as a redirect. Throws a `Refusal` unless it is allowed. */
  authorize(effect: Effect): Promise<Execution>;
  report: (progress: NonNullable<CallItem['progress']>) => void;
}

export interface PreparedCall {
  /** What the call is about, for its line in the chat. */
  title: string;
  effects: Effect[];
  /** Why an edit cannot be made. It is told only if the gate does not refuse the call. */
  obstacle?: string;
  /** It runs no command itself, but waits for a program that can change the project's files. */
  awaitsProgram?: boolean;
  /**
   * Runs once the gate allows it. The pipeline has by then carried out any `write` effect, and adds its diagnostics.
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
  /** Neighbouring calls of one reply: reads run together, edits make one review, actions keep their order. */
  schedule: 'read' | 'edit' | 'action';
  /**
   * Changes nothing, and tells nothing about a path that the gate has yet to judge.
   * An error from here or from `run` reaches the model as its message.
   */
  prepare(input: Input, context: CallContext): Promise<PreparedCall> | PreparedCall;
}

/** Infers a tool's input type from its schema. */
export const defineTool = <Input>(tool: Tool<Input>): Tool<Input> => tool;

/** The gate, or the user, said no. */
export class Refusal extends Error {}
