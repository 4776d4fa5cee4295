import { Dialog as Base } from '@base-ui/react/dialog';
import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './Button.tsx';
import { CodeText } from './CodeText.tsx';
import './overlays.css';

interface ModalProps {
  /** The accessible name. */
  title: string;
  onClose: () => void;
  className?: string;
  /** A click beside it does not close it. */
  isSticky?: boolean;
  children?: ReactNode;
}

/** A bare modal surface, open for as long as it is rendered. */
export function Modal({ title, onClose, className, isSticky, children }: ModalProps) {
  return (
    <Base.Root open onOpenChange={onClose} disablePointerDismissal={isSticky}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" forceRender />
        <Base.Popup aria-label={title} className={clsx('modal', className)}>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface DialogProps extends Omit<ModalProps, 'isSticky'> {
  /** Backticks mark code. */
  description?: string;
  size?: 'small' | 'medium' | 'large';
  /** Buttons, which stay in view while the body scrolls. */
  footer?: ReactNode;
}

/** It may hold what the user typed, so a stray click beside it does not close it. */
export function Dialog({ title, description, size = 'medium', footer, onClose, className, children }: DialogProps) {
  return (
    <Modal isSticky title={title} onClose={onClose} className={clsx(`dialog-${size}`, className)}>
      <h2 className="dialog-title">{title}</h2>
      <div className="dialog-body">
        {description && (
          <Base.Description className="muted">
            <CodeText text={description} />
          </Base.Description>
        )}
        {children}
      </div>
      {footer && <div className="dialog-footer">{footer}</div>}
      <Button variant="ghost" icon={X} aria-label="Close" className="icon-button modal-close" onClick={onClose} />
    </Modal>
  );
}
