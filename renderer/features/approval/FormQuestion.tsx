import { type KeyboardEvent, useId } from 'react';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { Kbd } from '#renderer/ui/Kbd.tsx';
import { TextArea } from '#renderer/ui/TextField.tsx';
import { choicesOf, type Entry } from '#shared/form-entries.ts';
import { type FormField, MAX_ANSWER_LENGTH } from '#shared/form.ts';
import { visible, visibleLines } from '#shared/visible.ts';

const NUMBERED_CHOICES = 9;
const EXAMPLES = {
  email: 'name@example.com',
  uri: 'https://',
  date: 'YYYY-MM-DD',
  'date-time': 'YYYY-MM-DDThh:mm:ssZ',
};

interface FormQuestionProps {
  field: FormField;
  entry: Entry;
  fault?: string;
  onChange: (entry: Entry) => void;
  /** The user has pressed Enter, and this is the entry now. */
  onDone: (entry: Entry) => void;
}

export function FormQuestion({ field, entry, fault, onChange, onDone }: FormQuestionProps) {
  const id = useId();
  const choices = choicesOf(field);
  const takesMany = field.kind === 'many';
  const takesText = 'choices' in field ? field.takesOther : field.kind !== 'boolean';
  const title = visibleLines(field.title);

  /** A second pick takes a choice back, since a question may go unanswered. */
  function toggled(value: string): Entry {
    const others = entry.chosen.filter((each) => each !== value);
    return { ...entry, chosen: entry.chosen.includes(value) ? others : [...(takesMany ? others : []), value] };
  }

  function onChoiceKey(event: KeyboardEvent<HTMLInputElement>, value: string): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const numbered = /^[1-9]$/.test(event.key) ? choices[Number(event.key) - 1] : undefined;
    if (numbered) {
      onChange(toggled(numbered.value));
      document.getElementById(`${id}-${event.key}`)?.focus();
    } else if (event.key === 'Enter') {
      event.preventDefault();
      onDone(takesMany || entry.chosen.length > 0 || entry.text ? entry : toggled(value));
    }
  }

  return (
    <fieldset className="form-question" aria-describedby={`${id}-about ${id}-fault`}>
      <legend>
        <CodeText text={title} />
        {field.isRequired && <small> required</small>}
        {takesMany && <small> any that apply</small>}
      </legend>
      {field.description && (
        <p id={`${id}-about`} className="approval-reason">
          <CodeText text={visibleLines(field.description)} />
        </p>
      )}
      {choices.map(({ value, label, description }, index) => (
        <label key={index} className="form-choice">
          <input
            id={`${id}-${index + 1}`}
            className="checkbox"
            type={takesMany ? 'checkbox' : 'radio'}
            name={id}
            checked={entry.chosen.includes(value)}
            // A radio button that is on reports a click, and no change.
            readOnly
            onClick={() => onChange(toggled(value))}
            onKeyDown={(event) => onChoiceKey(event, value)}
          />
          <span>
            <CodeText text={visible(label)} />{' '}
            {description && (
              <small>
                <CodeText text={visibleLines(description)} />
              </small>
            )}
          </span>
          <span aria-hidden>{index < NUMBERED_CHOICES && <Kbd keys={String(index + 1)} />}</span>
        </label>
      ))}
      {takesText && (
        <TextArea
          label={choices.length > 0 ? 'In your own words' : title}
          placeholder={
            choices.length > 0
              ? 'In your own words…'
              : field.kind === 'text' && field.format
                ? EXAMPLES[field.format]
                : ''
          }
          aria-invalid={Boolean(fault)}
          aria-required={field.isRequired}
          maxLength={MAX_ANSWER_LENGTH}
          value={entry.text}
          onChange={(text) => onChange({ ...entry, text })}
          onEnter={() => onDone(entry)}
        />
      )}
      {fault && (
        <p id={`${id}-fault`} className="field-note" role="alert">
          {fault}
        </p>
      )}
    </fieldset>
  );
}
