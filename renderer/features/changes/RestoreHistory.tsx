import { finishRestore, undoRestore } from '#renderer/store/changes.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import type { RestoreSummary } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';

const WARNINGS: Partial<Record<RestoreSummary['state'], string>> = {
  'partly-undone': 'Partly undone',
  'cut-short': 'Cut short',
  'undo-cut-short': 'Undo cut short',
};

export const needsAttention = ({ state }: RestoreSummary): boolean => state in WARNINGS;

function detailOf({ at, fileCount, state }: RestoreSummary): string {
  const time = new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  if (fileCount === 0) return time;
  return `${time} · ${countOf(fileCount, 'file')}${state === 'partly-undone' ? ' kept, since the same lines have changed' : ''}`;
}

/** A chat's rewinds and reverts, each with its own Undo. */
export function RestoreHistory({ restores }: { restores: RestoreSummary[] }) {
  return (
    <ul className="restore-history" aria-label="History">
      {restores.map((restore) => {
        const { id, title, state } = restore;
        return (
          <li key={id}>
            <div>
              <span className={state === 'undone' ? 'muted' : undefined} title={title}>
                {title}
              </span>
              <small className="muted">{detailOf(restore)}</small>
            </div>
            {needsAttention(restore) && <Badge tone="warning">{WARNINGS[state]}</Badge>}
            {state === 'cut-short' && (
              <Button size="small" onClick={() => finishRestore(id)}>
                Finish
              </Button>
            )}
            {state === 'partly-undone' && (
              <Button size="small" onClick={() => undoRestore(id, { force: true })}>
                Overwrite
              </Button>
            )}
            {state === 'undone' ? (
              <span className="muted">Undone</span>
            ) : (
              <Button size="small" onClick={() => undoRestore(id)}>
                Undo
              </Button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
