import { ListTree, Pencil } from 'lucide-react';
import { useId, useRef, useState } from 'react';
import { ANSWER_KEYS, useAnswerGuard } from '#renderer/store/answer-guard.ts';
import { useChats } from '#renderer/store/chats.ts';
import { useConfigStatus } from '#renderer/store/config.ts';
import { focusComposer } from '#renderer/store/drafts.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { approvePlan, PLAN_TEXT_ID, sendPlanBack, usePlanNotes, usePlans } from '#renderer/store/plans.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { useWorktreeRoot } from '#renderer/store/worktrees.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { passFocus } from '#renderer/ui/focus.ts';
import { Select } from '#renderer/ui/Select.tsx';
import { MODE_LABELS } from '#shared/mode-labels.ts';
import { type Mode, MODES } from '#shared/permissions.ts';
import { countOf } from '#shared/text.ts';
import './approval.css';
import './form.css';

const isForWork = (mode?: Mode) => mode !== undefined && mode !== 'plan';
const WORK_MODES = MODES.filter(isForWork);

const loadSandbox = () => invoke('permissions.sandbox');
const loadWorktreeOptions = () => invoke('worktrees.options');

/** What can be done with the plan that the chat ends in. The plan itself is in the transcript. */
export function PlanCard({ chatId, planId }: { chatId: string; planId: string }) {
  const card = useRef<HTMLElement>(null);
  const labelId = useId();
  const notes = usePlanNotes(chatId, planId);
  const isEditing = usePlans(({ editingId }) => editingId === planId);
  const isStarting = usePlans(({ answeringId }) => answeringId === planId);
  const sandbox = useReply(loadSandbox).value;
  const worktrees = useReply(loadWorktreeOptions).value;
  const hasWorktree = useWorktreeRoot() !== undefined;
  const [inWorktree, setInWorktree] = useState(false);

  const isAvailable = (each: Mode) => each !== 'sandboxed-auto' || sandbox?.available !== false;
  const [chosen, setChosen] = useState<Mode>();
  const preferred = [chosen, useChats(({ current }) => current?.status.mode), useConfigStatus()?.defaultMode];
  const mode = preferred.filter(isForWork).find(isAvailable) ?? 'ask';

  const approve = () => void approvePlan(chatId, notes, { mode, inWorktree }).then(focusComposer, toastError);
  const sendBack = () => void sendPlanBack(chatId, notes).then(focusComposer, toastError);
  function toggleEditing(): void {
    usePlans.setState({ editingId: isEditing ? undefined : planId });
    if (!isEditing) passFocus('#approval *', `#${PLAN_TEXT_ID}`);
  }
  const guarded = useAnswerGuard(card, { accept: approve });

  const comments = notes.comments.filter(({ text }) => text.trim()).length;
  const feedback = [notes.edited?.trim() && 'your edits', comments > 0 && countOf(comments, 'comment')].filter(Boolean);
  return (
    <section ref={card} id="approval" className="approval plan-card" aria-labelledby={labelId}>
      <header>
        <ListTree />
        <h2 id={labelId} aria-live="polite">
          Start on this plan?
        </h2>
        <p className="approval-reason truncate">
          {feedback.length > 0 ? `With ${feedback.join(' and ')}` : 'You can comment on any step first'}
        </p>
        <Button
          variant="ghost"
          size="small"
          icon={Pencil}
          aria-pressed={isEditing}
          disabled={isStarting}
          onClick={toggleEditing}
        >
          Edit plan
        </Button>
      </header>
      <div className="approval-actions">
        <Button variant="primary" busy={isStarting} shortcut={ANSWER_KEYS.accept} {...guarded(approve)}>
          Approve
        </Button>
        <Select
          label="Work in mode"
          value={mode}
          options={WORK_MODES.map((value) => ({
            value,
            label: `${MODE_LABELS[value].title} mode`,
            disabled: !isAvailable(value),
          }))}
          onChange={setChosen}
        />
        {!hasWorktree && worktrees && !worktrees.obstacle && (
          <label>
            <input
              type="checkbox"
              className="checkbox"
              checked={inWorktree}
              onChange={() => setInWorktree(!inWorktree)}
            />
            In a worktree
          </label>
        )}
        {feedback.length > 0 && (
          <Button className="plan-send-back" disabled={isStarting} {...guarded(sendBack)}>
            Send back
          </Button>
        )}
      </div>
    </section>
  );
}
