import {
  ArrowDownToLine,
  Ban,
  Check,
  ChevronRight,
  CircleDashed,
  CircleStop,
  FileDiff,
  Hand,
  TriangleAlert,
  X,
} from 'lucide-react';
import { useEffect, useState } from 'react';
import { showChanges } from '#renderer/store/changes.ts';
import { useChats } from '#renderer/store/chats.ts';
import { useShell } from '#renderer/store/shell.ts';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { DiffStat } from '#renderer/ui/DiffStat.tsx';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import type { JobSummary } from '#shared/api/shell.ts';
import type { CallItem } from '#shared/chat.ts';
import { descriptionOf, hasCommandOutput } from '#shared/command-call.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import { type Outcome, outcomeOf } from './call-outcome.ts';
import { CallDetails } from './CallDetails.tsx';
import { Diagnostics } from './Diagnostics.tsx';
import { OpenFileButton } from './OpenFileButton.tsx';
import type { TranscriptParts } from './parts.ts';
import { useUnfolded } from './unfolded.ts';
import './calls.css';

const TITLE_CHARACTERS = 300;
const TITLE_FITS = 48;
/** A command that ends sooner never opens, so that the transcript does not jump. */
const QUICK_MS = 500;

const MARKS = {
  pending: <CircleDashed aria-label="Not started" />,
  asking: <Hand aria-label="Asking" />,
  running: <Spinner label="Running" />,
  background: <ArrowDownToLine aria-label="Job" />,
  done: <Check aria-label="Done" />,
  failed: <X aria-label="Failed" />,
  denied: <Ban aria-label="Not allowed" />,
  stopped: <CircleStop aria-label="Stopped" />,
} satisfies Record<Outcome['state'], unknown>;

const isAboutPath = ({ name, look }: CallItem) => look?.kind === 'read' || look?.kind === 'edit' || name === 'ls';

/** Whether the user should see the terminal: the call has waited for its command a while, or the command for the user. */
function useIsWatched({ result }: CallItem, job?: JobSummary): boolean {
  const startedAt = result ? undefined : job?.startedAt;
  const [isSlow, setSlow] = useState(() => startedAt !== undefined && Date.now() - startedAt > QUICK_MS);
  useEffect(() => {
    if (startedAt === undefined) return undefined;
    const timer = setTimeout(() => setSlow(true), startedAt + QUICK_MS - Date.now());
    return () => clearTimeout(timer);
  }, [startedAt]);
  return Boolean(job?.isInteractive) || (isSlow && startedAt !== undefined);
}

function Title({ item }: { item: CallItem }) {
  if (isAboutPath(item)) return <FilePath path={item.title} />;
  const title = ellipsize(item.title, TITLE_CHARACTERS);
  return item.look?.kind === 'think' ? (
    <span className="truncate">
      <CodeText text={title} />
    </span>
  ) : (
    <span className="truncate mono">{title}</span>
  );
}

function ChangesButton({ item }: { item: CallItem }) {
  const files = item.changes?.files ?? [];
  if (files.length === 0) return null;
  const uncertain = files.filter(({ isUncertain }) => isUncertain).length;
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <button type="button" className="call-note" onClick={() => showChanges(item.id)}>
      <FileDiff size={12} />
      <span className={files.length === 1 && item.look?.kind === 'edit' ? 'visually-hidden' : undefined}>
        <span className="visually-hidden">changed </span>
        {countOf(files.length, 'file')}
        {uncertain > 0 && `, ${uncertain} uncertain`}
      </span>
      <DiffStat added={total('added')} removed={total('removed')} />
    </button>
  );
}

export function CallRow({ item, parts }: { item: CallItem; parts: TranscriptParts }) {
  const { title, result, look: { kind, label } = { kind: 'other', label: item.name } } = item;
  const shellId = item.progress?.shellId ?? result?.metadata.shellId;
  const job = useShell(({ jobs }) => jobs?.find(({ id }) => id === shellId));
  const isWatched = useIsWatched(item, job);
  const isFound = useChats(({ found }) => found?.itemId === item.id) && hasCommandOutput(item);
  const [isOpen, toggle] = useUnfolded(item.id, isWatched || isFound);
  const outcome = outcomeOf(item, job);
  const description = descriptionOf(item);
  // The title is in the line or in the details, never in both.
  const isTitleBelow =
    description !== '' || (!isAboutPath(item) && (title.length > TITLE_FITS || title.includes('\n')));
  const isTitleInLine = !description && !(isOpen && isTitleBelow);
  return (
    <div id={item.id} className="call" data-state={outcome.state}>
      <div className="call-line">
        <button type="button" className="quiet-line" aria-expanded={isOpen} onClick={toggle}>
          {MARKS[outcome.state]}
          {!description && <span className="call-name">{label}</span>}
          <span className="call-title" data-findable>
            {description && (
              <span className="truncate" title={isOpen ? undefined : ellipsize(title, TITLE_CHARACTERS)}>
                <CodeText text={ellipsize(description, TITLE_CHARACTERS)} />
              </span>
            )}
            {isTitleInLine && <Title item={item} />}
          </span>
          <ChevronRight className="chevron" />
          <span className="call-outcome truncate">{outcome.text}</span>
        </button>
        <ChangesButton item={item} />
        {result && title && isAboutPath(item) && <OpenFileButton item={item} />}
      </div>
      {isOpen && <CallDetails item={item} job={job} showsTitle={isTitleBelow} parts={parts} />}
      {item.changes?.missing && (
        <p className="call-note" data-tone="warning">
          <TriangleAlert size={12} />
          What this changed is not known, and cannot be rewound. {item.changes.missing}
        </p>
      )}
      {result?.diagnostics && kind !== 'read' && <Diagnostics report={result.diagnostics} />}
    </div>
  );
}
