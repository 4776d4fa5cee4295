import { Menu as Base } from '@base-ui/react/menu';
import { Check, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { CodeText } from './CodeText.tsx';
import { Kbd } from './Kbd.tsx';
import './overlays.css';

export interface Placement {
  side?: 'top' | 'bottom' | 'left' | 'right';
  align?: 'start' | 'center' | 'end';
}

interface MenuProps extends Placement {
  /** The button that opens it. */
  trigger: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

export function Menu({ trigger, side, align = 'start', open, onOpenChange, children }: MenuProps) {
  return (
    <Base.Root open={open} onOpenChange={onOpenChange}>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner side={side} align={align} sideOffset={4} className="positioner">
          <Base.Popup className="popup menu">{children}</Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  icon?: LucideIcon;
  /** A second line. Backticks mark code. */
  description?: string;
  shortcut?: string;
  /** Makes the item one choice among several. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({ onSelect, icon: Icon, description, shortcut, checked, danger, ...rest }: MenuItemProps) {
  return (
    <Base.Item
      className="menu-item"
      data-tone={danger ? 'danger' : undefined}
      disabled={rest.disabled}
      onClick={onSelect}
      {...(checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked })}
    >
      {Icon && <Icon />}
      <span className="menu-item-text">
        {rest.children}
        {description && (
          <small>
            <CodeText text={description} />
          </small>
        )}
      </span>
      {shortcut && <Kbd keys={shortcut} />}
      {checked && <Check />}
    </Base.Item>
  );
}

export const MenuGroup = ({ label, children }: { label: string; children: ReactNode }) => (
  <Base.Group>
    <Base.GroupLabel className="menu-label">{label}</Base.GroupLabel>
    {children}
  </Base.Group>
);

export const MenuSeparator = () => <Base.Separator className="menu-separator" />;
