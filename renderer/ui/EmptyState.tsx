import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { CodeText } from './CodeText.tsx';
import { Spinner } from './Spinner.tsx';
import './display.css';

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** Backticks mark code. */
  description?: string;
  /** Buttons, shown below the description. */
  children?: ReactNode;
}

/** Fills its container, centred. */
export const EmptyState = ({ icon: Icon, title, description, children }: EmptyStateProps) => (
  <div className="empty-state">
    {Icon && <Icon size={22} />}
    <p className="empty-state-title">{title}</p>
    {description && (
      <p>
        <CodeText text={description} />
      </p>
    )}
    {children && <div className="empty-state-actions">{children}</div>}
  </div>
);

/** Fills its container, and shows only if the wait lasts. */
export const Loading = () => (
  <div className="empty-state loading">
    <Spinner label="Loading" size={16} />
  </div>
);
