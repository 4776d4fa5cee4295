import './controls.css';

interface ToggleProps {
  /** The accessible name. */
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export const Switch = ({ label, checked, onChange, disabled }: ToggleProps) => (
  <button
    type="button"
    role="switch"
    className="switch"
    aria-label={label}
    aria-checked={checked}
    disabled={disabled}
    onClick={() => onChange(!checked)}
  />
);

export const Checkbox = ({ label, onChange, ...rest }: ToggleProps) => (
  <input
    type="checkbox"
    className="checkbox"
    aria-label={label}
    onChange={(event) => onChange(event.target.checked)}
    {...rest}
  />
);
