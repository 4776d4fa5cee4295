// What the user has typed about a chat's diffs, plan and questions, and not yet sent. It is saved with the chat's draft.
import { z } from 'zod';
import { fileChoiceSchema } from './approval.ts';
import type { Prompt } from './chat.ts';

const commentSchema = z.object({
  id: z.string(),
  /** Which diffs it belongs to: a review's id, or a name for the chat's Changes tab. */
  scope: z.string(),
  path: z.string(),
  /** From 0, with the end excluded. They count in the comment's source, which is the text that it was made on. */
  lines: z.object({ start: z.int(), end: z.int() }),
  text: z.string(),
});
export type SavedComment = z.infer<typeof commentSchema>;

const answerSchema = z.object({
  approvalId: z.string(),
  note: z.string(),
  /** The file that the review shows. */
  selected: z.string().optional(),
  /** Only of the files that the user has touched. */
  choices: z.array(fileChoiceSchema),
  /** The model's text of each file that the user has edited or commented on. The engine forgets it when the review ends. */
  proposals: z.array(z.object({ path: z.string(), text: z.string() })),
});
export type UnsentAnswer = z.infer<typeof answerSchema>;

/** `quote` is the passage as it read then, and `passage` its place among the plan's. */
const planCommentSchema = z.object({ id: z.string(), passage: z.int(), quote: z.string(), text: z.string() });
export type PlanComment = z.infer<typeof planCommentSchema>;

const planNotesSchema = z.object({
  planId: z.string(),
  /** The whole plan, if the user has changed it. */
  edited: z.string().optional(),
  comments: z.array(planCommentSchema),
});
export type PlanNotes = z.infer<typeof planNotesSchema>;

const filledFormSchema = z.object({
  formId: z.string(),
  /** Absent for an MCP server's form, which is never saved. */
  questions: z.array(z.string()).optional(),
  entries: z.array(z.object({ chosen: z.array(z.string()), text: z.string() })),
});
export type FilledForm = z.infer<typeof filledFormSchema>;

export const unsentSchema = z.object({
  comments: z.array(commentSchema),
  /** One for each comment. They are whole files, so they are not saved again with each key. */
  commentSources: z.array(z.string()),
  answers: z.array(answerSchema),
  plans: z.array(planNotesSchema).max(1),
  forms: z.array(filledFormSchema),
});

export type Draft = Prompt & Partial<z.infer<typeof unsentSchema>>;
