import { ChevronDown, ChevronRight } from 'lucide-react';
import { Spinner } from '#renderer/ui/Spinner.tsx';
import { ellipsize } from '#shared/text.ts';
import { describeReads, type ReadRun } from './rows.ts';
import { setRunUnfolded } from './unfolded.ts';

export function ReadsRow({ run, isOpen }: { run: ReadRun; isOpen: boolean }) {
  const calls = run.items.filter((item) => item.kind === 'call');
  const current = calls.find(({ result }) => !result);
  const failed = calls.filter(({ state }) => state === 'failed');
  const stopped = calls.filter(({ state }) => state === 'stopped');
  const worked = calls.filter(({ state }) => state !== 'failed' && state !== 'stopped');
  const mishaps = [failed.length > 0 && `${failed.length} failed`, stopped.length > 0 && `${stopped.length} stopped`];
  return (
    <button type="button" className="quiet-line" aria-expanded={isOpen} onClick={() => setRunUnfolded(run, !isOpen)}>
      {current ? <Spinner label="Running" /> : isOpen ? <ChevronDown /> : <ChevronRight />}
      <span className="truncate">{describeReads(worked) || 'Tried to read'}</span>
      <span className="call-outcome truncate">
        {current ? ellipsize(current.title, 100) : mishaps.filter(Boolean).join(', ')}
      </span>
    </button>
  );
}
