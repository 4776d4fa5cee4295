import './editor.css';

interface TickProps {
  text: string;
  /** The accessible name, where the text alone would not tell it from others. */
  label?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

/** A tick box with a word beside it. */
export const Tick = ({ text, label, checked, onChange }: TickProps) => (
  <label className="tick">
    <input
      type="checkbox"
      className="checkbox"
      aria-label={label}
      checked={checked}
      onChange={(event) => onChange(event.target.checked)}
    />
    {text}
  </label>
);
