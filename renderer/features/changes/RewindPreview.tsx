import { useState } from 'react';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { Checkbox } from '#renderer/ui/Switch.tsx';
import type { RewindPlan, RewindRow } from '#shared/changes.ts';
import { countOf, ellipsize } from '#shared/text.ts';
import { Gaps } from './Gaps.tsx';

const ROWS_AT_ONCE = 100;
const SHOWN_COMMITS = 5;
const ACTIONS = { restore: 'Restore', recreate: 'Bring back', delete: 'Delete', move: 'Move back' };

/** The boxes that the user has clicked, by path. */
export type Ticks = ReadonlyMap<string, boolean>;

export const isTicked = (ticks: Ticks, row: RewindRow): boolean => ticks.get(row.path) ?? row.isDefault;

interface TickProps {
  ticks: Ticks;
  onTicks: (ticks: Ticks) => void;
}

function cautionOf({ caution }: RewindRow): string | undefined {
  if (caution?.kind === 'only-copy') return 'May be the only copy';
  if (caution?.kind !== 'changed') return undefined;
  return caution.chat === undefined
    ? 'Also changed outside this chat'
    : `Also changed by “${ellipsize(caution.chat, 24)}”`;
}

/** `command` is the one that ran while these files changed, if they are uncertain. */
function FileGroup({ rows, command, ticks, onTicks }: TickProps & { rows: RewindRow[]; command?: string }) {
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const tick = (some: RewindRow[], on: boolean) =>
    onTicks(new Map([...ticks, ...some.map(({ path }) => [path, on] as const)]));
  // Work that is known to be somebody else's is overwritten one file at a time.
  const together = rows.filter((row) => !cautionOf(row));
  const sorted = rows.toSorted((a, b) => Number(a.isDefault) - Number(b.isDefault));
  return (
    <section className="rewind-group">
      <label className="rewind-group-heading">
        <Checkbox
          label={command ? `All that changed during ${command}` : 'All that this chat changed'}
          checked={together.length > 0 && together.every((row) => isTicked(ticks, row))}
          disabled={together.length === 0}
          onChange={(on) => tick(together, on)}
        />
        {command ? (
          <span>
            Changed while <code title={command}>{ellipsize(command, 80)}</code> ran
            <small className="muted">
              Its text does not explain these changes, so they may be yours or another program’s.
            </small>
          </span>
        ) : (
          <span>Changed by this chat</span>
        )}
        {command && <Badge tone="warning">Uncertain</Badge>}
      </label>
      <ul aria-label={command ? 'Uncertain files' : 'Files to restore'}>
        {sorted.slice(0, limit).map((row) => (
          <li key={row.path}>
            <label title={row.to && `Back to ${row.to}`}>
              <Checkbox
                label={`${ACTIONS[row.action]} ${row.path}`}
                checked={isTicked(ticks, row)}
                onChange={(on) => tick([row], on)}
              />
              <FilePath path={row.path} />
              {cautionOf(row) && <Badge tone="warning">{cautionOf(row)}</Badge>}
              <span className="spacer" />
              <span className="muted">{isTicked(ticks, row) ? ACTIONS[row.action] : 'Keep'}</span>
            </label>
          </li>
        ))}
      </ul>
      {rows.length > limit && (
        <Button size="small" variant="ghost" onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
          Show more ({countOf(rows.length - limit, 'file')} left)
        </Button>
      )}
    </section>
  );
}

interface CommitProps {
  takesBackCommits: boolean;
  onTakesBackCommits: (on: boolean) => void;
}

function Commits({
  subjects,
  obstacle,
  takesBackCommits,
  onTakesBackCommits,
}: CommitProps & NonNullable<RewindPlan['commits']>) {
  const count = countOf(subjects.length, 'git commit');
  const offer = subjects.length > 0 ? `Also take back ${count}` : 'Also put the git branch back where it was';
  const fact = subjects.length > 0 ? `${count} will stay` : 'The git branch will stay where it was moved';
  return (
    <section className="rewind-group">
      <label className="rewind-group-heading">
        {!obstacle && <Checkbox label={offer} checked={takesBackCommits} onChange={onTakesBackCommits} />}
        <span>
          {obstacle ? `${fact}: ${obstacle}` : offer}
          {!takesBackCommits && (
            <small className="muted">Restored files will show in git as uncommitted changes.</small>
          )}
        </span>
      </label>
      <ul aria-label="Commits">
        {subjects.slice(0, SHOWN_COMMITS).map((subject) => (
          <li key={subject} className="rewind-commit">
            {subject}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function RewindPreview({
  plan,
  ticks,
  onTicks,
  ...commitProps
}: TickProps & CommitProps & { plan: RewindPlan }) {
  const { files, gaps, branches, commits } = plan;
  const groups = Map.groupBy(files, ({ caution }) => (caution?.kind === 'uncertain' ? caution.command : undefined));
  return (
    <>
      {branches && (
        <Notice tone="warning">
          These turns worked on the git branch <code>{branches.earlier}</code>, and <code>{branches.current}</code> is
          checked out now, so no file is ticked.
        </Notice>
      )}
      {files.length === 0 && <p>There is no file to restore.</p>}
      {[...groups]
        .toSorted(([a], [b]) => Number(a !== undefined) - Number(b !== undefined))
        .map(([command, rows]) => (
          <FileGroup key={command ?? ''} rows={rows} command={command} ticks={ticks} onTicks={onTicks} />
        ))}
      {commits && <Commits {...commits} {...commitProps} />}
      <Gaps gaps={gaps} />
      <p className="rewind-limits muted">
        Not restored: what commands did to dependency and build folders, to empty folders, or outside the project.
      </p>
    </>
  );
}
