// Reads what a hook has said, by its exit code and its output.
import { z } from 'zod';
import type { JsonObject } from '#shared/json.ts';
import { ellipsize } from '#shared/text.ts';
import type { Hook } from '../../config/hooks.ts';
import type { ScriptOutcome } from '../../terminal/run-script.ts';

const BLOCKS = 2;
const HALTS = 49;
const MAX_TEXT_LENGTH = 10_000;

export interface HookAnswer {
  /** `deny` also stands for "block": it refuses a message, objects to a result, or keeps the model going. */
  decision?: 'allow' | 'ask' | 'deny';
  /** It ends the turn. */
  halts?: boolean;
  reason?: string;
  /** For the model. */
  context?: string;
  input?: { values: JsonObject; replaces: boolean };
}

const DECISIONS = { allow: 'allow', approve: 'allow', ask: 'ask', deny: 'deny', block: 'deny' } as const;
const decision = z
  .string()
  .toLowerCase()
  .pipe(z.enum(['allow', 'approve', 'ask', 'deny', 'block', 'defer', 'none', '']))
  .transform((word) => (word === 'defer' || word === 'none' || word === '' ? undefined : DECISIONS[word]))
  .nullish();
const text = z.string().nullish();
const values = (z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>).nullish();
const answerSchema = z.object({
  decision,
  reason: text,
  halt: z.boolean().nullish(),
  context: z.union([z.string(), z.array(z.string())]).nullish(),
  updated_input: values,
  continue: z.boolean().nullish(),
  stopReason: text,
  hookSpecificOutput: z
    .object({
      permissionDecision: decision,
      permissionDecisionReason: text,
      updatedInput: values,
      additionalContext: text,
    })
    .nullish(),
});

const brief = (text?: string | null) => ellipsize(text?.trim() ?? '', MAX_TEXT_LENGTH) || undefined;

function parseAnswer(output: string): z.output<typeof answerSchema> {
  let value: unknown;
  try {
    value = JSON.parse(output);
  } catch (error) {
    throw new Error('Its answer is not valid JSON.', { cause: error });
  }
  const { data, error } = answerSchema.safeParse(value);
  if (!data) throw new Error(`Its answer has a wrong "${error.issues[0]?.path.join('.')}".`);
  return data;
}

/** Throws with the cause if the hook has failed. */
export function answerOf({ event }: Hook, { code, stdout, stderr }: ScriptOutcome): HookAnswer {
  // Bash exits with 2 as well when it cannot read a script, as one with Windows line ends.
  const isUnreadable = code === BLOCKS && /: line \d+: (syntax error|unexpected EOF)/.test(stderr);
  if ((code === BLOCKS && !isUnreadable) || code === HALTS)
    return { decision: 'deny', halts: code === HALTS, reason: brief(stderr) };
  if (code !== 0) {
    const hint = /\\r|\^M|\r[':]/.test(stderr) ? ' Its script seems to have Windows line ends: save it with LF.' : '';
    const ending = code === null ? 'It was ended by a signal' : `It exited with code ${code}`;
    throw new Error(`${ending}${stderr ? `: ${ellipsize(stderr, 500)}` : '.'}${hint}`);
  }
  const output = stdout.trim();
  if (!output.startsWith('{')) {
    // It may have been a refusal.
    if (event === 'PreToolUse' && /"(decision|permissionDecision|halt|continue)"\s*:/.test(output))
      throw new Error('It printed other text before its answer. Send that to standard error.');
    return event === 'UserPromptSubmit' ? { context: brief(output) } : {};
  }

  const { hookSpecificOutput: own, updated_input: merged, ...fields } = parseAnswer(output);
  const halts = fields.halt === true || fields.continue === false;
  const input = own?.updatedInput ?? merged;
  return {
    decision: halts ? 'deny' : (own?.permissionDecision ?? fields.decision ?? undefined),
    halts,
    reason: brief(fields.stopReason || own?.permissionDecisionReason || fields.reason),
    context: brief([fields.context, own?.additionalContext].flat().filter(Boolean).join('\n')),
    input: input ? { values: input, replaces: input !== merged } : undefined,
  };
}
