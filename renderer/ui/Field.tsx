import type { ReactNode } from 'react';
import { CodeText } from './CodeText.tsx';
import './controls.css';

/** A visible label above a control, with a hint or an error below it. */
export function Field(props: { label: string; hint?: string; error?: string; children: ReactNode }) {
  const note = props.error ?? props.hint;
  return (
    <div className="field">
      <label>
        {props.label}
        {props.children}
      </label>
      {note && (
        <p className="field-note" role={props.error ? 'alert' : undefined}>
          <CodeText text={note} />
        </p>
      )}
    </div>
  );
}
