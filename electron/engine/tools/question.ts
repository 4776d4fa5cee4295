import { z } from 'zod';
import type { FormField, FormReply, FormValue } from '#shared/form.ts';
import { ellipsize } from '#shared/text.ts';
import type { ToolResult } from '#shared/tool-result.ts';
import { defineTool } from '../agent/tool.ts';

const NOBODY =
  'Nobody can answer in this run. Take the most sensible course and say what you assumed or, if a wrong guess would do harm, stop and ask in your reply.';
const NO_FORMS = 'The user cannot be shown these questions here. Ask them in your reply, and end the turn.';
const SKIPPED = 'The user chose not to answer. Do not ask again: use your judgement, and say what you assumed.';

const choiceSchema = z.object({
  id: z.string().optional(),
  label: z.string().trim().min(1),
  description: z.string().optional(),
});

/** Crush takes `options` for `choices`, and models give an empty list to a question that has none. */
function withChoices(given: unknown): unknown {
  if (typeof given !== 'object' || given === null) return given;
  const { options, choices, ...rest } = given as Record<string, unknown>;
  const list = choices ?? options;
  return Array.isArray(list) && list.length === 0 ? rest : { ...rest, choices: list };
}

const questionSchema = z
  .looseObject({
    type: z.enum(['yes_no', 'single_choice', 'multi_choice', 'free_text']),
    question: z.string().trim().min(1).max(240),
    description: z.string().max(600).optional(),
    label: z.string().optional(),
    choices: z.array(choiceSchema).min(2).max(5).optional(),
  })
  .refine(({ type, choices }) => choices || !type.endsWith('_choice'), 'This type needs choices.')
  .refine(
    ({ choices = [] }) => new Set(choices.map(({ label }) => label)).size === choices.length,
    'Each choice needs a label of its own.',
  );
type Question = z.infer<typeof questionSchema>;

const idOf = (index: number) => `question-${index + 1}`;

function fieldOf({ type, question: title, description, choices }: Question, index: number): FormField {
  const field = { id: idOf(index), title, description };
  if (type === 'free_text' && !choices) return { ...field, kind: 'text' };
  const offered: z.infer<typeof choiceSchema>[] = choices ?? [{ label: 'Yes' }, { label: 'No' }];
  return {
    ...field,
    kind: type === 'multi_choice' ? 'many' : 'one',
    choices: offered.map((choice) => ({ value: choice.label, label: choice.label, description: choice.description })),
    takesOther: true,
  };
}

function describeAnswer({ question, choices }: Question, value: FormValue | undefined): string {
  const answers = [value ?? []].flat().map((answer) => {
    const id = choices?.find(({ label }) => label === answer)?.id;
    return `- ${answer}${id && id !== answer ? ` (${id})` : ''}`;
  });
  return `${question}\n${answers.join('\n') || '(not answered)'}`;
}

function resultOf(questions: Question[], reply: FormReply): ToolResult {
  if (reply.action === 'cancel') return { content: NO_FORMS, metadata: { summary: 'not answered' } };
  const values = reply.action === 'accept' ? reply.values : {};
  const given = Object.values(values).flat();
  if (given.length === 0) return { content: SKIPPED, metadata: { summary: 'skipped' } };
  const answers = questions.map((question, index) => describeAnswer(question, values[idOf(index)]));
  return {
    content: ['The user answered:', ...answers].join('\n\n'),
    metadata: { summary: ellipsize(given.join(', '), 80) },
  };
}

export const questionTool = defineTool({
  name: 'question',
  description:
    'Ask the user what only they can decide, and wait. They can always answer in their own words, so offer no "other".',
  input: z.object({
    questions: z.array(z.preprocess(withChoices, questionSchema)).min(1).max(5),
    confirm_title: z.string().optional(),
    confirm_description: z.string().optional(),
  }),
  kind: 'think',
  prepare: ({ questions, confirm_title: title, confirm_description: message }) => ({
    title: questions.map(({ label, question }) => (questions.length > 1 && label) || question).join(' · '),
    effects: [],
    async run({ ask, turn }) {
      if (ask) return resultOf(questions, await ask({ title, message, fields: questions.map(fieldOf) }));
      return { content: turn.services.canAsk ? NO_FORMS : NOBODY, metadata: { summary: 'nobody can answer' } };
    },
  }),
});
