import { FilePath } from '#renderer/ui/FilePath.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { ChangeGap } from '#shared/changes.ts';

/** What can be neither shown nor restored. */
export function Gaps({ gaps }: { gaps: ChangeGap[] }) {
  if (gaps.length === 0) return null;
  return (
    <Notice tone="warning">
      <ul className="change-gaps" aria-label="Cannot be restored">
        {gaps.map(({ path, reason }) => (
          <li key={`${path}:${reason}`}>
            {path ? (
              <>
                <FilePath path={path} /> cannot be restored: {reason}.
              </>
            ) : (
              `A command’s snapshot is missing, so its changes are unknown: ${reason}.`
            )}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
