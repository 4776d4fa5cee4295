import type { ReactNode } from 'react';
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

/** In strings, backticks mark code. The children are the controls. */
export const SettingsRow = (props: { label: ReactNode; description?: ReactNode; children?: ReactNode }) => (
  <div className="settings-row">
    <div className="settings-row-text">
      <div>{withCode(props.label)}</div>
      {props.description && <div className="settings-row-description">{withCode(props.description)}</div>}
    </div>
    {props.children && <div className="settings-row-controls">{props.children}</div>}
  </div>
);
