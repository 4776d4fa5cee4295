import { Check, MessageSquarePlus, Undo2 } from 'lucide-react';
import type { Hunk } from '#shared/line-diff.ts';
import { Button } from '../ui/Button.tsx';
import type { DiffSession } from './diff-session.ts';
import { Tick } from './Tick.tsx';
import { Zone } from './Zone.tsx';

/** Each bar makes Monaco lay itself out again. Hunks past this limit have no bar, but F7 and F8 still reach them. */
const MAX_BARS = 200;

interface HunkBarsProps {
  session: DiffSession;
  hunks: Hunk[];
  dropped: Hunk[];
  undoLabel?: string;
  choice?: { label: string; isChosen: (hunk: Hunk) => boolean; toggle: (hunk: Hunk) => void };
  onUndo: (hunk: Hunk) => void;
  onKeep: (hunk: Hunk) => void;
  onComment: (hunk: Hunk) => void;
}

/** A line of buttons above each hunk, and in the place of each that was dropped. */
export function HunkBars({ session, hunks, dropped, undoLabel, choice, onUndo, onKeep, onComment }: HunkBarsProps) {
  return (
    <>
      {hunks.slice(0, MAX_BARS).map((hunk, index) => (
        <Zone key={hunk.before.start} host={session.editor} afterLine={hunk.after.start} order={1}>
          <fieldset className="hunk-bar" aria-label={`Hunk ${index + 1}`}>
            <span className="spacer faint">
              {index + 1} of {hunks.length}
            </span>
            <Button size="small" variant="ghost" icon={MessageSquarePlus} onClick={() => onComment(hunk)}>
              Comment
            </Button>
            {choice && (
              <Tick text={choice.label} checked={choice.isChosen(hunk)} onChange={() => choice.toggle(hunk)} />
            )}
            {undoLabel && (
              <Button size="small" variant="ghost" icon={Undo2} onClick={() => onUndo(hunk)}>
                {undoLabel}
              </Button>
            )}
          </fieldset>
        </Zone>
      ))}
      {dropped.slice(0, MAX_BARS).map((hunk) => (
        <Zone key={`dropped-${hunk.after.start}`} host={session.editor} afterLine={hunk.before.start} order={1}>
          <fieldset className="hunk-bar" data-dropped aria-label="Dropped hunk">
            <span className="spacer faint">Dropped</span>
            <Button size="small" variant="ghost" icon={Check} onClick={() => onKeep(hunk)}>
              Keep
            </Button>
          </fieldset>
        </Zone>
      ))}
    </>
  );
}
