import { Circle, CircleCheck, CircleDot, ShieldCheck, ShieldX } from 'lucide-react';
import { useShell } from '#renderer/store/shell.ts';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { PromptFiles } from '#renderer/ui/PromptFiles.tsx';
import type { CallItem } from '#shared/chat.ts';
import { cutMiddle } from '#shared/text.ts';
import type { Todo } from '#shared/tool-result.ts';
import type { TranscriptParts } from './parts.ts';

const SHOWN_CHARACTERS = 40_000;
const TITLE_FITS = 48;

const TODO_MARKS = {
  pending: <Circle aria-label="To do" />,
  in_progress: <CircleDot aria-label="In progress" />,
  completed: <CircleCheck aria-label="Done" />,
};

const Checklist = ({ todos }: { todos: Todo[] }) => (
  <ul className="call-details checklist" aria-label="To-do list">
    {todos.map(({ content, status }, index) => (
      <li key={index} data-status={status}>
        {TODO_MARKS[status]}
        <span>
          <CodeText text={content} />
        </span>
      </li>
    ))}
  </ul>
);

function Output({ text, fromEnd }: { text: string; fromEnd?: boolean }) {
  return (
    <div className="call-output">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
      <div data-from-end={fromEnd} tabIndex={0}>
        <pre>{cutMiddle(text.trimEnd(), SHOWN_CHARACTERS)}</pre>
      </div>
      <div className="row-actions">
        <CopyButton text={text} />
      </div>
    </div>
  );
}

function whoDecided({ state, verdict }: CallItem): string {
  if (verdict?.outcome === 'allow') return 'Allowed.';
  if (verdict?.outcome === 'refuse') return 'Refused.';
  if (state === 'denied') return 'Lathe asked, and was denied.';
  return state === 'running' || state === 'done' ? 'You allowed this.' : 'Lathe asked first.';
}

export function CallDetails({ item, parts }: { item: CallItem; parts: TranscriptParts }) {
  const { look, title, state, verdict, progress, result } = item;
  // Asked about a second run, the user needs to see how the first one failed.
  const isUnderWay = state === 'running' || state === 'asking';
  const shellId = isUnderWay ? progress?.shellId : result?.metadata.shellId;
  // A job keeps its terminal: the result is soon out of date, and the user may be typing.
  const isJob = useShell(({ jobs }) => jobs?.find(({ id }) => id === shellId)?.inBackground);
  if (result?.metadata.todos) return <Checklist todos={result.metadata.todos} />;
  const isCommand = look?.kind === 'command';
  const showsArguments = !isCommand && (look?.kind === 'mcp' || state === 'failed' || !result);
  return (
    <div className="call-details">
      {showsArguments ? (
        <Output text={item.arguments} />
      ) : (
        (title.length > TITLE_FITS || title.includes('\n')) && <Output text={title} />
      )}
      {shellId && (isUnderWay || isJob) && <parts.CommandTerminal shellId={shellId} />}
      {result?.content && !isJob && <Output text={result.content} fromEnd={isCommand} />}
      {result?.images && <PromptFiles images={result.images} attachments={[]} />}
      {verdict && (
        <p className="call-verdict">
          {state === 'denied' ? <ShieldX size={12} /> : <ShieldCheck size={12} />}
          <span>
            {whoDecided(item)} <CodeText text={verdict.reason} />
          </span>
        </p>
      )}
    </div>
  );
}
