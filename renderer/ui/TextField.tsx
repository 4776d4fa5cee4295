import { clsx } from 'clsx';
import type { ComponentProps, KeyboardEvent, KeyboardEventHandler } from 'react';
import { isComposing } from './keys.ts';
import './controls.css';

interface FieldProps {
  /** The accessible name. Wrap the field in `Field` to show one. */
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** Enter without Shift. Like `onEscape` and `onKeyDown`, it is never called during IME composition. */
  onEnter?: () => void;
  onEscape?: () => void;
  mono?: boolean;
}

type Own<Tag extends 'input' | 'textarea'> = FieldProps & Omit<ComponentProps<Tag>, keyof FieldProps>;

function keyHandler<Field extends Element>(
  onKeyDown?: KeyboardEventHandler<Field>,
  onEnter?: () => void,
  onEscape?: () => void,
) {
  return (event: KeyboardEvent<Field>) => {
    if (isComposing(event)) return event.stopPropagation();
    onKeyDown?.(event);
    const action = event.key === 'Escape' ? onEscape : event.key === 'Enter' && !event.shiftKey && onEnter;
    if (!action || event.defaultPrevented) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}

export function TextField({ label, onChange, onEnter, onEscape, onKeyDown, mono, className, ...rest }: Own<'input'>) {
  return (
    <input
      aria-label={label}
      className={clsx('text-field', mono && 'mono', className)}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={keyHandler(onKeyDown, onEnter, onEscape)}
      {...rest}
    />
  );
}

/** Grows with its text, up to its CSS `max-height`. */
export function TextArea({ label, onChange, onEnter, onEscape, onKeyDown, mono, className, ...rest }: Own<'textarea'>) {
  return (
    <textarea
      aria-label={label}
      className={clsx('text-field', mono && 'mono', className)}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={keyHandler(onKeyDown, onEnter, onEscape)}
      {...rest}
    />
  );
}
