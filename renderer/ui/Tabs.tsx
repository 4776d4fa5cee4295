import { Tabs as Base } from '@base-ui/react/tabs';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import './controls.css';

interface TabsProps<Value extends string> {
  /** The accessible name. */
  label: string;
  value: Value;
  tabs: readonly { value: Value; label: ReactNode; badge?: ReactNode }[];
  onChange: (value: Value) => void;
  variant?: 'vertical';
  className?: string;
}

/** The strip of tabs. The caller draws the chosen one's content. */
export function Tabs<Value extends string>({ label, value, tabs, onChange, variant, className }: TabsProps<Value>) {
  return (
    <Base.Root
      value={value}
      onValueChange={(next: Value) => onChange(next)}
      orientation={variant === 'vertical' ? 'vertical' : 'horizontal'}
      className={clsx('tabs', className)}
    >
      <Base.List aria-label={label} className="tab-list" data-variant={variant} activateOnFocus>
        {tabs.map((tab) => (
          <Base.Tab key={tab.value} value={tab.value} className="tab">
            {tab.label}
            {tab.badge}
          </Base.Tab>
        ))}
      </Base.List>
    </Base.Root>
  );
}
