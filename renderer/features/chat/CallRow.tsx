import { Ban, Check, ChevronRight, CircleDashed, CircleStop, FileDiff, Hand, TriangleAlert, X } from 'lucide-react';
import { showChanges } from '#renderer/store/changes.ts';
import { useShell } from '#renderer/store/shell.ts';
import { CodeText } from '#renderer/ui/CodeText.tsx';
import { DiffStat } from '#renderer/ui/DiffStat.tsx';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import type { CallItem, CallState } from '#shared/chat.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import { CallDetails } from './CallDetails.tsx';
import { Diagnostics } from './Diagnostics.tsx';
import type { TranscriptParts } from './parts.ts';
import { useUnfolded } from './unfolded.ts';
import './calls.css';

const MARKS = {
  pending: <CircleDashed aria-label="Not started" />,
  asking: <Hand aria-label="Asking" />,
  running: <Spinner label="Running" />,
  done: <Check aria-label="Done" />,
  failed: <X aria-label="Failed" />,
  denied: <Ban aria-label="Not allowed" />,
  stopped: <CircleStop aria-label="Stopped" />,
} satisfies Record<CallState, unknown>;

function outcomeOf({ look, state, verdict, progress, result }: CallItem): string | undefined {
  if (state === 'denied') return verdict?.outcome === 'refuse' ? 'refused' : 'denied';
  if (state === 'stopped') return 'stopped';
  if (state === 'running') return progress?.text;
  if (result?.metadata.summary) return result.metadata.summary;
  if (state === 'failed') return 'failed';
  return look?.kind === 'command' && verdict?.basis === 'harmless' ? 'read-only' : undefined;
}

function ChangesButton({ item, isBrief }: { item: CallItem; isBrief?: boolean }) {
  const files = item.changes?.files ?? [];
  if (files.length === 0) return null;
  const uncertain = files.filter(({ isUncertain }) => isUncertain).length;
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <button type="button" className="call-note" onClick={() => showChanges(item.id)}>
      <FileDiff size={12} />
      <span className={isBrief ? 'visually-hidden' : undefined}>
        changed {countOf(files.length, 'file')}
        {uncertain > 0 && `, ${uncertain} uncertain`}
      </span>
      <DiffStat added={total('added')} removed={total('removed')} />
    </button>
  );
}

export function CallRow({ item, parts, isLatest }: { item: CallItem; parts: TranscriptParts; isLatest: boolean }) {
  const { state, verdict, result, look: { kind, label } = { kind: 'other', label: item.name } } = item;
  // A command that does something shows its output; one that only looks stays quiet.
  const showsOutput =
    kind === 'command' && verdict?.basis !== 'harmless' && ['running', 'done', 'failed'].includes(state);
  const shellId = item.progress?.shellId ?? result?.metadata.shellId;
  const wantsInput = useShell(({ jobs }) => jobs?.find(({ id }) => id === shellId)?.isInteractive);
  const asksAgain = state === 'asking' && shellId !== undefined;
  const isEdit = kind === 'edit';
  const title = ellipsize(item.title, 300);
  const showsTodos = isLatest && Boolean(result?.metadata.todos);
  const [isOpen, toggle] = useUnfolded(item.id, showsOutput || asksAgain || wantsInput || showsTodos);
  return (
    <div className="call" data-state={state}>
      <div className="call-line">
        <button type="button" className="quiet-line" aria-expanded={isOpen} onClick={toggle}>
          {MARKS[state]}
          <span className="call-name">{label}</span>
          <span className={kind === 'think' ? 'truncate' : 'truncate mono'}>
            {kind === 'think' ? <CodeText text={title} /> : title}
          </span>
          <ChevronRight className="chevron" />
          <span className="call-outcome truncate">{outcomeOf(item)}</span>
        </button>
        {isEdit && <ChangesButton item={item} isBrief />}
      </div>
      {isOpen && <CallDetails item={item} parts={parts} />}
      {!isEdit && <ChangesButton item={item} />}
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
