import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { CodeText } from './CodeText.tsx';
import type { Tone } from './theme.ts';
import './display.css';

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  /** Small buttons. */
  actions?: ReactNode;
  className?: string;
  /** In a string, backticks mark code. */
  children: ReactNode;
}

export function Notice({ tone = 'neutral', actions, className, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div className={clsx('notice', className)} data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon />
      <div className="notice-text">{typeof children === 'string' ? <CodeText text={children} /> : children}</div>
      {actions && <div className="notice-actions">{actions}</div>}
    </div>
  );
}
