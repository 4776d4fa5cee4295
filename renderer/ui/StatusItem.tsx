import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import type { Tone } from './theme.ts';
import { Tooltip } from './Tooltip.tsx';
import './display.css';

interface StatusItemProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  tone?: Tone;
  tooltip?: string;
}

/** A part of the status bar. With `onClick`, or as a popover's trigger, it is a button. */
export function StatusItem({ icon: Icon, tone = 'neutral', tooltip, className, children, ...rest }: StatusItemProps) {
  const props = { className: clsx('status-item', className), 'data-tone': tone, ...rest };
  const content = (
    <>
      {Icon && <Icon size={12} />}
      {children}
    </>
  );
  const item = rest.onClick ? (
    <button type="button" {...props}>
      {content}
    </button>
  ) : (
    <span {...props}>{content}</span>
  );
  return tooltip ? <Tooltip text={tooltip}>{item}</Tooltip> : item;
}
