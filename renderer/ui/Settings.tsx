import { Trash2 } from 'lucide-react';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { IconButton } from './Button.tsx';
import { CodeText } from './CodeText.tsx';
import './settings.css';

interface SectionProps {
  title: string;
  /** Backticks mark code. */
  description?: string;
  /** Beside the title. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** A titled part of a Settings page. Neighbouring `SettingsRow`s in it join into one card. */
export const SettingsSection = ({ title, description, actions, children }: SectionProps) => (
  <section className="settings-section" aria-label={title}>
    <div className="settings-section-head">
      <div>
        <h3>{title}</h3>
        {description && (
          <p className="muted">
            <CodeText text={description} />
          </p>
        )}
      </div>
      {actions}
    </div>
    {children}
  </section>
);

const withCode = (node: ReactNode) => (typeof node === 'string' ? <CodeText text={node} /> : node);

interface RowProps extends ComponentProps<'div'> {
  label: ReactNode;
  description?: ReactNode;
}

/** In strings, backticks mark code. The children are the controls. */
export const SettingsRow = ({ label, description, children, ...rest }: RowProps) => (
  <div className="settings-row" {...rest}>
    <div className="settings-row-text">
      <div>{withCode(label)}</div>
      {description && <div className="settings-row-description">{withCode(description)}</div>}
    </div>
    {children && <div className="settings-row-controls">{children}</div>}
  </div>
);

/** Hands the focus to a neighbour of its row, so that the keyboard keeps its place when the row goes. */
export function RemoveRowButton({ label, onRemove }: { label: string; onRemove: () => void }) {
  const remove = ({ currentTarget }: MouseEvent) => {
    const row = currentTarget.closest('.settings-row');
    const neighbour = row?.nextElementSibling ?? row?.previousElementSibling;
    if (neighbour instanceof HTMLElement) {
      neighbour.tabIndex = -1;
      neighbour.focus({ preventScroll: true });
    }
    onRemove();
  };
  return <IconButton singleClick icon={Trash2} label={label} onClick={remove} />;
}
