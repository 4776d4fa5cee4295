import { X } from 'lucide-react';
import { useEffect } from 'react';
import { createPortal } from 'react-dom';
import { dismissToast, type Toast, useLayout } from '../store/layout.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

const SHOWN_MS = 6000;

function ToastView({ id, tone, text, action }: Toast) {
  // Faults, and offers such as Undo, wait to be read.
  const fades = !action && (tone === 'neutral' || tone === 'success');
  useEffect(() => {
    const timer = fades ? setTimeout(dismissToast, SHOWN_MS, id) : undefined;
    return () => clearTimeout(timer);
  }, [id, fades]);
  const act = () => {
    dismissToast(id);
    action?.run();
  };
  const actions = (
    <>
      {action && (
        <Button size="small" onClick={act}>
          {action.label}
        </Button>
      )}
      <IconButton size="small" icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
    </>
  );
  return (
    <Notice tone={tone} className="toast" actions={actions}>
      {text}
    </Notice>
  );
}

export function Toasts() {
  const toasts = useLayout((layout) => layout.toasts);
  return createPortal(
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map((toast) => (
        <ToastView key={toast.id} {...toast} />
      ))}
    </section>,
    document.body,
  );
}
