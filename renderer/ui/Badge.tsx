import type { ReactNode } from 'react';
import type { Tone } from './theme.ts';
import './display.css';

export const Badge = ({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) => (
  <span className="badge" data-tone={tone}>
    {children}
  </span>
);

/** Without a label, screen readers skip it. */
export const Dot = ({ tone = 'neutral', label }: { tone?: Tone; label?: string }) => (
  <span className="dot" data-tone={tone} {...(label && { role: 'img', 'aria-label': label })} />
);
