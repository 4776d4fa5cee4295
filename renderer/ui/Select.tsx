import { clsx } from 'clsx';
import './controls.css';

interface SelectProps<Value extends string> {
  /** The accessible name. */
  label: string;
  value: Value;
  options: readonly { value: Value; label: string; disabled?: boolean }[];
  onChange: (value: Value) => void;
  disabled?: boolean;
  className?: string;
}

export function Select<Value extends string>({ label, options, onChange, className, ...rest }: SelectProps<Value>) {
  return (
    <select
      aria-label={label}
      className={clsx('select', className)}
      onChange={(event) => onChange(event.target.value as Value)}
      // The Escape that closes the list must not also close a dialog around it.
      onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.matches(':open') && event.stopPropagation()}
      {...rest}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value} disabled={option.disabled}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
