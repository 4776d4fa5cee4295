import { PanelLeft, PanelRight } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { NewChat } from '../features/chat/NewChat.tsx';
import type { TranscriptParts } from '../features/chat/parts.ts';
import { OpenTodos } from '../features/chat/Todos.tsx';
import { Composer } from '../features/composer/Composer.tsx';
import { ConfigNotice } from '../features/config/ConfigNotice.tsx';
import { ModelPicker } from '../features/models/ModelPicker.tsx';
import { OtherChat } from '../features/sidebar/OtherChat.tsx';
import { PlacePicker } from '../features/worktrees/PlacePicker.tsx';
import { WorktreeNotices } from '../features/worktrees/WorktreeNotices.tsx';
import { useApp } from '../store/app.ts';
import { configureChat, useChats, useCurrentChatId, useIsBusy } from '../store/chats.ts';
import { runCommand } from '../store/commands.ts';
import { openTab, setTabBadge, useLayout } from '../store/layout.ts';
import { useNeedsModel } from '../store/models.ts';
import { useOpenPlan } from '../store/plans.ts';
import { useWorktreeRoot } from '../store/worktrees.ts';
import { CommandButton } from '../ui/CommandButton.tsx';
import { lazyPart } from '../ui/lazy.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Toasts } from './Toasts.tsx';

const Transcript = lazyPart(async () => (await import('../features/chat/Transcript.tsx')).Transcript);
const ApprovalCard = lazyPart(async () => (await import('../features/approval/ApprovalCard.tsx')).ApprovalCard);
const FormCard = lazyPart(async () => (await import('../features/approval/FormCard.tsx')).FormCard);
const PlanCard = lazyPart(async () => (await import('../features/approval/PlanCard.tsx')).PlanCard);
const WorktreeBar = lazyPart(async () => (await import('../features/worktrees/WorktreeBar.tsx')).WorktreeBar);
const ModelSetup = lazyPart(async () => (await import('../features/models/ModelSetup.tsx')).ModelSetup);
const PARTS: TranscriptParts = {
  CommandTerminal: lazyPart(async () => (await import('../features/terminal/CommandTerminal.tsx')).CommandTerminal),
  RewindDialog: lazyPart(async () => (await import('../features/changes/RewindDialog.tsx')).RewindDialog),
};

function ChatBar() {
  const chatId = useCurrentChatId();
  const hasWorktree = useWorktreeRoot() !== undefined;
  const title = useChats(({ list, currentId }) => list?.find((chat) => chat.id === currentId)?.title);
  const sidebarOpen = useLayout((layout) => layout.sidebarOpen);
  const panelOpen = useLayout((layout) => layout.panelOpen);
  return (
    <header className="pane-bar chat-bar">
      {!sidebarOpen && <CommandButton command="toggle-sidebar" icon={PanelLeft} run={runCommand} />}
      <h1 className="truncate">{title ?? 'New chat'}</h1>
      {chatId && hasWorktree && <WorktreeBar key={chatId} chatId={chatId} />}
      {!sidebarOpen && <OtherChat />}
      {!panelOpen && <CommandButton command="toggle-panel" icon={PanelRight} run={runCommand} />}
    </header>
  );
}

/** In a comment or in the user's own shell. A review then only badges its tab. */
const isTypingInPanel = () =>
  document.activeElement?.matches('.side-content :is(.text-field, .xterm textarea, .files *)');

/** One card at a time. Brings up the diff of a proposed edit and, once the turn has moved on, what it changed. */
function PendingApproval({ chatId }: { chatId: string }) {
  const approval = useChats((chats) => chats.current?.status.approvals[0]);
  const form = useChats((chats) => chats.current?.status.forms[0]);
  const plan = useOpenPlan();
  const isBusy = useIsBusy();
  const fileCount = approval?.subject.kind === 'files' ? approval.subject.files.length : 0;
  const reviewId = fileCount > 0 && approval?.id;
  const openedReview = useRef(false);

  useEffect(() => {
    setTabBadge('review', fileCount, 'accent');
    if (reviewId && !useLayout.getState().narrow && !isTypingInPanel()) {
      openTab('review');
      openedReview.current = true;
    }
    return () => setTabBadge('review', 0);
  }, [reviewId, fileCount]);

  const hasMovedOn = !isBusy || (approval !== undefined && !reviewId);
  useEffect(() => {
    if (!hasMovedOn || !openedReview.current) return;
    openedReview.current = false;
    if (useLayout.getState().tab === 'review') useLayout.setState({ tab: 'changes' });
  }, [hasMovedOn]);

  if (approval) return <ApprovalCard key={approval.id} chatId={chatId} approval={approval} />;
  if (form) return <FormCard key={form.id} chatId={chatId} form={form} />;
  return plan && <PlanCard key={plan.id} chatId={chatId} planId={plan.id} />;
}

function ChatModelPicker() {
  const model = useChats(({ current, newChat }) => (current?.status ?? newChat).model);
  return <ModelPicker value={model} onChange={(choice) => configureChat({ model: choice })} />;
}

export function ChatPane({ isCovered }: { isCovered: boolean }) {
  const chatId = useCurrentChatId();
  const needsModel = useNeedsModel();
  const missingFolder = useApp(({ missing, folder }) => missing && folder?.label);
  const inSetup = needsModel && !chatId;
  return (
    <>
      <ChatBar />
      <div className="chat-notices">
        {missingFolder && (
          <Notice tone="danger">
            {`\`${missingFolder}\` has been moved or deleted. Your chats are safe, and work can go on once it is back.`}
          </Notice>
        )}
        <ConfigNotice />
      </div>
      <div className="chat-body">
        {chatId ? <Transcript key={chatId} chatId={chatId} parts={PARTS} /> : inSetup ? <ModelSetup /> : <NewChat />}
      </div>
      <Toasts floating={isCovered} />
      {!inSetup && (
        <div className="chat-dock chat-column">
          <WorktreeNotices CommandTerminal={PARTS.CommandTerminal} />
          {chatId && <OpenTodos chatId={chatId} />}
          {chatId && <PendingApproval key={chatId} chatId={chatId} />}
          <Composer placePicker={!chatId && <PlacePicker />} modelPicker={<ChatModelPicker />} />
        </div>
      )}
    </>
  );
}
