import { Brain, ChevronRight } from 'lucide-react';
import { useOpenPlan } from '#renderer/store/plans.ts';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import type { AssistantItem } from '#shared/chat.ts';
import { tailOf } from '#shared/text.ts';
import { Markdown } from './Markdown.tsx';
import { PlanText } from './PlanText.tsx';
import { useUnfolded } from './unfolded.ts';

function Reasoning({ id, text, isLive }: { id: string; text: string; isLive: boolean }) {
  const [isOpen, toggle] = useUnfolded(id);
  return (
    <>
      <button type="button" className="quiet-line" aria-expanded={isOpen} onClick={toggle}>
        <Brain />
        {isLive ? 'Thinking' : 'Reasoning'}
        {isLive && !isOpen && <span className="truncate faint">{tailOf(text, 400).trim().split('\n').at(-1)}</span>}
        <ChevronRight className="chevron" />
      </button>
      {isOpen && <Markdown text={text} isStreaming={isLive} className="aside-text" />}
    </>
  );
}

export function AssistantMessage({ chatId, item }: { chatId: string; item: AssistantItem }) {
  const { id, text, reasoning, state } = item;
  const plan = useOpenPlan();
  const isStreaming = state === 'streaming';
  return (
    <article id={id} aria-label="Reply" aria-busy={isStreaming}>
      {reasoning && <Reasoning id={id} text={reasoning} isLive={isStreaming && !text} />}
      {plan?.id === id && <PlanText chatId={chatId} plan={plan} />}
      {plan?.id !== id && text && (
        <div className="reply" data-findable>
          <Markdown text={text} isStreaming={isStreaming} />
          {!isStreaming && (
            <div className="row-actions">
              <CopyButton text={text} label="Copy reply" />
            </div>
          )}
        </div>
      )}
      {state === 'stopped' && <p className="reply-stopped">Stopped</p>}
    </article>
  );
}
