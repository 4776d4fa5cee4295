import { FileDiff } from 'lucide-react';
import { useChatStatus, useCurrentChatId } from '#renderer/store/chats.ts';
import { EmptyState } from '#renderer/ui/EmptyState.tsx';
import { PendingReview } from './PendingReview.tsx';

export function ReviewTab() {
  const chatId = useCurrentChatId();
  const approval = useChatStatus()?.approvals[0];
  if (chatId && approval?.subject.kind === 'files') {
    return <PendingReview key={approval.id} chatId={chatId} approvalId={approval.id} files={approval.subject.files} />;
  }
  return (
    <EmptyState
      icon={FileDiff}
      title="Nothing to review"
      description="When the model proposes an edit, you see it here before it is written."
    />
  );
}
