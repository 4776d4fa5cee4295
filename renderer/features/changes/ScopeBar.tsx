import { GitCommitHorizontal, History } from 'lucide-react';
import { useState } from 'react';
import { useApp } from '#renderer/store/app.ts';
import { setScope, useChanges } from '#renderer/store/changes.ts';
import { openCommit } from '#renderer/store/commit.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import { needsAttention, RestoreHistory } from './RestoreHistory.tsx';
import type { ShownChanges } from './use-shown-changes.ts';

function choose(value: string): void {
  if (value === 'turn' || value === 'uncommitted' || value === 'branch') setScope(value);
  else if (value !== 'call') setScope(value === 'all' ? {} : { turnId: value });
}

export function ScopeBar({ shown, isCommitting }: { shown: ShownChanges; isCommitting: boolean }) {
  const { files, turns, restores, baseName } = shown;
  const scope = useChanges((changes) => changes.scope);
  const hasGit = useApp((app) => app.branch !== undefined);
  const [isOpen, setOpen] = useState<boolean>();
  const showsHistory = restores.length > 0 && (isOpen ?? (files.length === 0 || restores.some(needsAttention)));
  const value = typeof scope === 'string' ? scope : scope.callId ? 'call' : (scope.turnId ?? 'all');
  const options = [
    { value: 'turn', label: 'This turn' },
    { value: 'all', label: 'This chat' },
    { value: 'uncommitted', label: 'Uncommitted', disabled: !hasGit },
    { value: 'branch', label: baseName ? `Branch, against ${baseName}` : 'Branch', disabled: !hasGit },
    ...turns.map(({ id, number, text }) => ({ value: id, label: `Turn ${number}: ${text}` })),
    ...(value === 'call' ? [{ value, label: 'One call' }] : []),
  ];
  return (
    <>
      <div className="changes-bar">
        <Select label="Changes of" value={value} options={options} onChange={choose} />
        <span className="spacer" />
        {restores.length > 0 && (
          <Button
            size="small"
            variant="ghost"
            icon={History}
            aria-expanded={showsHistory}
            onClick={() => setOpen(!showsHistory)}
          >
            History
          </Button>
        )}
        {hasGit && !isCommitting && (
          <Button size="small" icon={GitCommitHorizontal} onClick={() => void openCommit()}>
            Commit…
          </Button>
        )}
      </div>
      {showsHistory && <RestoreHistory restores={restores} />}
    </>
  );
}
