// A form as the user fills it in, and the values that come of that.
import type { Choice, FormField, FormValue, FormValues } from './form.ts';

/** What has been picked and typed for one field. */
export interface Entry {
  chosen: string[];
  text: string;
}

const YES_NO = [
  { value: 'true', label: 'Yes' },
  { value: 'false', label: 'No' },
];
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export const choicesOf = (field: FormField): Choice[] =>
  'choices' in field ? field.choices : field.kind === 'boolean' ? YES_NO : [];

/** One for each field, with the form's defaults filled in. */
export const entriesOf = (fields: FormField[]): Entry[] =>
  fields.map((field) => {
    const initial = [field.initial ?? []].flat().map(String);
    const offered = choicesOf(field).map(({ value }) => value);
    return {
      chosen: initial.filter((value) => offered.includes(value)),
      text: offered.length > 0 ? '' : initial.join(),
    };
  });

/** Nothing for a field that is left empty. */
export function enteredValue(field: FormField, { chosen, text }: Entry): FormValue | undefined {
  const typed = text.trim();
  switch (field.kind) {
    case 'text':
      return typed || undefined;
    case 'number':
    case 'integer':
      // Other text is kept, for the check to refuse.
      return DECIMAL.test(typed) ? Number(typed) : typed || undefined;
    case 'boolean':
      return chosen[0] === undefined ? undefined : chosen[0] === 'true';
    case 'one':
      // Words beside a choice qualify it.
      return typed ? [...chosen, typed].join(': ') : chosen[0];
    case 'many': {
      const all = typed ? [...chosen, typed] : chosen;
      return all.length > 0 || field.isRequired ? all : undefined;
    }
  }
}

export const valuesOf = (fields: FormField[], entries: Entry[]): FormValues =>
  Object.fromEntries(
    fields.flatMap((field, index) => {
      const value = entries[index] && enteredValue(field, entries[index]);
      return value === undefined ? [] : [[field.id, value]];
    }),
  );
