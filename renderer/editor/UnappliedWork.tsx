import { useCallback } from 'react';
import { countOf } from '#shared/text.ts';
import { invoke } from '../store/ipc.ts';
import { useReply } from '../store/use-reply.ts';
import { FilePath } from '../ui/FilePath.tsx';
import { Notice } from '../ui/Notice.tsx';
import './unapplied-work.css';

const MAX_LISTED = 200;

/** What a worktree holds that the user's folder does not. */
export function UnappliedWork({ root }: { root: string }) {
  const { value: work, error } = useReply(useCallback(() => invoke('worktree.unapplied', { root }), [root]));
  if (error) return <Notice tone="warning">{error}</Notice>;
  if (!work) return <p className="muted">Looking for work that was not applied…</p>;
  const rows = [
    ...work.files.map((path) => ({ path, note: '' })),
    ...work.ignored.map((path) => ({ path, note: 'not in git' })),
  ];
  if (rows.length === 0) return <p>All of its work has been applied.</p>;
  return (
    <div className="unapplied-work">
      <p>{countOf(rows.length, 'file has', 'files have')} not been applied:</p>
      <ul aria-label="Not applied">
        {rows.slice(0, MAX_LISTED).map(({ path, note }) => (
          <li key={path}>
            <FilePath path={path} />
            <span className="muted">{note}</span>
          </li>
        ))}
        {rows.length > MAX_LISTED && <li className="muted">and {rows.length - MAX_LISTED} more</li>}
      </ul>
    </div>
  );
}
