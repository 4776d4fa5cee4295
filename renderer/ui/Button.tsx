import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { ariaShortcut, shortcutLabel } from './keys.ts';
import { Spinner } from './Spinner.tsx';
import { Tooltip } from './Tooltip.tsx';
import './controls.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'small' | 'medium';
  icon?: LucideIcon;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
  /** Ignores the second click of a double click. For a button that can slide under the pointer after the first. */
  singleClick?: boolean;
  /** An accelerator, such as `CmdOrCtrl+K`, shown after the text. The caller binds it. */
  shortcut?: string;
}

export function Button({
  variant = 'secondary',
  size = 'medium',
  icon: Icon,
  busy,
  singleClick,
  shortcut,
  onClick,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className={clsx('button', className)}
      data-variant={variant}
      data-size={size}
      data-keys={shortcut && shortcutLabel(shortcut)}
      aria-keyshortcuts={shortcut && ariaShortcut(shortcut)}
      disabled={disabled || busy}
      onClick={(event) => (singleClick && event.detail > 1) || onClick?.(event)}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  /** The accessible name and the tooltip. */
  label: string;
  /** An accelerator, such as `CmdOrCtrl+K`, shown in the tooltip. */
  shortcut?: string;
}

export function IconButton({ label, shortcut, className, ...rest }: IconButtonProps) {
  return (
    <Tooltip text={label} shortcut={shortcut}>
      <Button
        variant="ghost"
        aria-label={label}
        aria-keyshortcuts={shortcut && ariaShortcut(shortcut)}
        className={clsx('icon-button', className)}
        {...rest}
      />
    </Tooltip>
  );
}
