import { FilePath } from '#renderer/editor/FileBar.tsx';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Checkbox } from '#renderer/ui/Switch.tsx';
import type { RewindPlan } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { Gaps } from './Gaps.tsx';

const MAX_ROWS = 300;
const ACTIONS = { restore: 'Restore', recreate: 'Bring back', delete: 'Delete' };

interface Props {
  plan: RewindPlan;
  overwrite: string[];
  onOverwrite: (paths: string[]) => void;
}

export function RewindPreview({ plan: { files, gaps }, overwrite, onOverwrite }: Props) {
  const rows = files.toSorted((a, b) => Number(b.changedSince) - Number(a.changedSince)).slice(0, MAX_ROWS);
  return (
    <>
      {files.length === 0 ? (
        <p>There is no file to restore.</p>
      ) : (
        <ul className="rewind-files" aria-label="Files to restore">
          {rows.map(({ path, action, changedSince }) => {
            const isKept = changedSince && !overwrite.includes(path);
            return (
              <li key={path}>
                <FilePath path={path} />
                {changedSince && <Badge tone="warning">You changed this</Badge>}
                <span className="spacer" />
                <span className="muted">{isKept ? 'Keep' : ACTIONS[action]}</span>
                {changedSince && (
                  <span className="rewind-overwrite">
                    <Checkbox
                      label={`Overwrite ${path}`}
                      checked={!isKept}
                      onChange={(on) => onOverwrite(on ? [...overwrite, path] : overwrite.filter((p) => p !== path))}
                    />
                    <span aria-hidden>Overwrite</span>
                  </span>
                )}
              </li>
            );
          })}
          {files.length > rows.length && (
            <li className="muted">and {countOf(files.length - rows.length, 'more file')}</li>
          )}
        </ul>
      )}
      <Gaps gaps={gaps} />
      <p className="rewind-limits muted">
        Not restored: what commands did to ignored or oversized files, to empty folders, or outside the project, and
        what background jobs did while the model was not waiting for them.
      </p>
    </>
  );
}
