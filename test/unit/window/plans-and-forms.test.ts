import { expect, test } from 'vitest';
import { splitPassages } from '#renderer/features/chat/markdown-blocks.ts';
import { enteredValue } from '#shared/form-entries.ts';
import { faultIn, type FormField } from '#shared/form.ts';

test('each step of a plan is a passage, with its number and all that is nested in it', () => {
  const plan = 'Steps:\n1. One\n   - Nested\n\n1. Two\n\n```yaml\n- no step\n```\n';
  expect(splitPassages(plan)).toEqual(['Steps:', '1. One\n   - Nested', '2. Two', '```yaml\n- no step\n```']);
});

test.for([
  [{ kind: 'number' }, ' -1.5 ', undefined],
  [{ kind: 'number' }, '1,5', 'Enter a number, such as 1200 or 0.5.'],
  [{ kind: 'number' }, '0x10', 'Enter a number, such as 1200 or 0.5.'],
  [{ kind: 'integer' }, '1.5', 'Enter a whole number.'],
  [{ kind: 'integer', isRequired: true, max: 0 }, '0', undefined],
  [{ kind: 'text', isRequired: true }, ' ', 'This needs an answer.'],
  [{ kind: 'text', max: 1 }, '🚀', undefined],
  [{ kind: 'text', format: 'email' }, 'zoë@example.com', undefined],
  [{ kind: 'text', format: 'date' }, '2030-02-30', 'Enter a date, such as 2030-01-31.'],
] as const)('a field of %j, given %j', ([shape, text, fault]) => {
  const field = { id: 'a', title: 'A', ...shape } as FormField;
  expect(faultIn(field, enteredValue(field, { chosen: [], text }))).toBe(fault);
});
