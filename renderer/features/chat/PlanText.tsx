import { MessageSquarePlus, X } from 'lucide-react';
import { useMemo } from 'react';
import { PLAN_TEXT_ID, setPlanNotes, usePlanNotes, usePlans } from '#renderer/store/plans.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { focusSoon } from '#renderer/ui/focus.ts';
import { TextArea } from '#renderer/ui/TextField.tsx';
import type { Plan } from '#shared/plan.ts';
import { ellipsize } from '#shared/text.ts';
import type { PlanComment } from '#shared/unsent.ts';
import { splitPassages } from './markdown-blocks.ts';
import { Markdown } from './Markdown.tsx';
import './plan.css';

/** A comment follows its passage through edits. One whose passage has changed gets -1. */
const positionOf = ({ passage, quote }: PlanComment, passages: string[]) =>
  passages[passage] === quote ? passage : passages.indexOf(quote);

const focusCard = () => focusSoon('#approval .approval-actions button');

/** The open plan, where its reply would stand: to comment on passage by passage, or to edit as a whole. */
export function PlanText({ chatId, plan }: { chatId: string; plan: Plan }) {
  const notes = usePlanNotes(chatId, plan.id);
  const isEditing = usePlans(({ editingId }) => editingId === plan.id);
  const isSent = usePlans(({ answeringId }) => answeringId === plan.id);
  const text = notes.edited?.trim() ? notes.edited : plan.text;
  const passages = useMemo(() => splitPassages(text), [text]);
  const setComments = (comments: PlanComment[]) => setPlanNotes(chatId, { ...notes, comments });

  if (isEditing) {
    return (
      <div className="reply plan">
        <TextArea
          label="Plan"
          mono
          id={PLAN_TEXT_ID}
          readOnly={isSent}
          value={notes.edited ?? plan.text}
          onChange={(typed) => setPlanNotes(chatId, { ...notes, edited: typed === plan.text ? undefined : typed })}
          onEscape={() => (usePlans.setState({ editingId: undefined }), focusCard())}
        />
      </div>
    );
  }

  const commentAt = (position: number) => notes.comments.filter((each) => positionOf(each, passages) === position);
  function comment(passage: number, quote: string): void {
    const id = commentAt(passage)[0]?.id ?? crypto.randomUUID();
    if (commentAt(passage).length === 0) setComments([...notes.comments, { id, passage, quote, text: '' }]);
    focusSoon(`#comment-${id}`);
  }
  const boxesAt = (position: number) =>
    commentAt(position).map((own) => {
      const remove = () => setComments(notes.comments.filter((each) => each !== own));
      return (
        <div key={own.id} className="plan-comment">
          {position < 0 && <p className="truncate">On a passage that you changed: {own.quote}</p>}
          <TextArea
            id={`comment-${own.id}`}
            label="Comment"
            placeholder="What should be different?"
            readOnly={isSent}
            value={own.text}
            onChange={(typed) =>
              setComments(notes.comments.map((each) => (each === own ? { ...own, text: typed } : each)))
            }
            onEnter={focusCard}
            onEscape={() => (own.text.trim() || remove(), focusCard())}
          />
          <IconButton size="small" icon={X} label="Remove comment" onClick={() => (remove(), focusCard())} />
        </div>
      );
    });

  return (
    <div className="reply plan" data-findable>
      {passages.map((passage, index) => (
        <div key={index} className="plan-passage">
          <Markdown text={passage} />
          <IconButton
            size="small"
            icon={MessageSquarePlus}
            label={`Comment on “${ellipsize(passage.replace(/[#*`]/g, '').trim().split('\n')[0] ?? '', 40)}”`}
            onClick={() => comment(index, passage)}
          />
          {boxesAt(index)}
        </div>
      ))}
      {boxesAt(-1)}
      <div className="row-actions">
        <CopyButton text={text} label="Copy plan" />
      </div>
    </div>
  );
}
