import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { Kbd } from './Kbd.tsx';
import './overlays.css';

export interface Option {
  key: string;
  label: ReactNode;
  detail?: string;
  icon?: LucideIcon;
  shortcut?: string;
  choose: () => void;
}

/** Lets the arrow keys of a text field move through a list of options. A new query selects the first option. */
export function useOptionList(options: Option[], query: string) {
  const id = useId();
  const [cursor, setCursor] = useState({ query, index: 0 });
  const index = cursor.query === query ? Math.min(cursor.index, options.length - 1) : 0;
  const active = options[index];
  const moveTo = (next: number) => setCursor({ query, index: (next + options.length) % options.length });
  return {
    active,
    list: { id, options, index, moveTo },
    fieldProps: active && { 'aria-controls': id, 'aria-activedescendant': `${id}-${index}` },
    onKeyDown: (event: KeyboardEvent) => {
      if (!active || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return;
      event.preventDefault();
      moveTo(index + (event.key === 'ArrowDown' ? 1 : -1));
    },
  };
}

type OptionListProps = ReturnType<typeof useOptionList>['list'] & { label: string; className?: string };

const keepInView = (element: HTMLElement | null) => {
  element?.scrollIntoView({ block: 'nearest' });
};

export const OptionList = ({ id, options, index, moveTo, label, className }: OptionListProps) => (
  // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- A select cannot be steered from a text field.
  <div id={id} role="listbox" aria-label={label} className={clsx('option-list', className)}>
    {options.map(({ icon: Icon, ...option }, at) => (
      <button
        key={option.key}
        ref={at === index ? keepInView : undefined}
        id={`${id}-${at}`}
        type="button"
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- As above.
        role="option"
        tabIndex={-1}
        aria-selected={at === index}
        className="menu-item"
        onMouseDown={(event) => event.preventDefault()}
        onMouseMove={() => at === index || moveTo(at)}
        onClick={option.choose}
      >
        {Icon && <Icon />}
        <span className="truncate">{option.label}</span>
        <span className="truncate muted spacer">{option.detail}</span>
        {option.shortcut && <Kbd keys={option.shortcut} />}
      </button>
    ))}
  </div>
);
