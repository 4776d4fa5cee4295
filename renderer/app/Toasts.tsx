import { X } from 'lucide-react';
import { useEffect } from 'react';
import { createPortal } from 'react-dom';
import { ellipsize } from '#shared/text.ts';
import { useChats, useCurrentChatId } from '../store/chats.ts';
import { goToChat } from '../store/commands.ts';
import { dismissToast, isToastShown, type Toast, useLayout } from '../store/layout.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

const SHOWN_MS = 6000;

function ToastView({ id, tone, text, action, chatId }: Toast) {
  const otherChat = useChats(({ list, currentId }) => list?.find((chat) => chat.id === chatId && chatId !== currentId));
  // Errors, and toasts with a button such as Undo, stay until they are dismissed.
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
      {otherChat && !action && (
        <Button size="small" onClick={() => goToChat(chatId)}>
          Open chat
        </Button>
      )}
      {action && (
        <Button size="small" onClick={act}>
          {action.label}
        </Button>
      )}
      <IconButton singleClick size="small" icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
    </>
  );
  return (
    <Notice tone={tone} className="toast" actions={actions}>
      {otherChat ? `“${ellipsize(otherChat.title.replaceAll('`', ''), 60)}”: ${text}` : text}
    </Notice>
  );
}

/** They sit above the composer, where they cover nothing. They float when that place is not in view. */
export function Toasts({ floating }: { floating: boolean }) {
  const toasts = useLayout((layout) => layout.toasts);
  const currentId = useCurrentChatId();
  const inSettings = useLayout((layout) => layout.settingsPage !== undefined);
  // An earlier offer waits until Settings closes, whose buttons it would cover.
  const waits = ({ action, isFromSettings }: Toast) => inSettings && action && !isFromSettings;
  const section = (
    <section className="toasts" data-floating={floating} aria-label="Notifications" aria-live="polite">
      {toasts
        .filter((toast) => isToastShown(toast, currentId) && !waits(toast))
        .map((toast) => (
          <ToastView key={toast.id} {...toast} />
        ))}
    </section>
  );
  return floating ? createPortal(section, document.body) : section;
}
