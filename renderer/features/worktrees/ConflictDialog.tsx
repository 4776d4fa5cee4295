import { useState } from 'react';
import { SingleDiff } from '#renderer/editor/SingleDiff.tsx';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { type Conflicts, transfer, useWorktrees } from '#renderer/store/worktrees.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import type { Side } from '#shared/api/worktrees.ts';
import { countOf } from '#shared/text.ts';

const SIDES: [Side, string][] = [
  ['folder', 'Keep mine'],
  ['chat', 'Take the chat’s'],
];

const close = () => useWorktrees.setState({ conflicts: undefined });

function closeWith(work: Promise<void>): void {
  close();
  work.catch(toastError);
}

export function ConflictDialog({ chatId, direction, files, sides: earlier }: Conflicts) {
  const [sides, setSides] = useState<Record<string, Side>>({});
  const [shown, setShown] = useState(files[0]!);
  const footer = (
    <>
      <Button onClick={() => closeWith(invoke('worktree.resolve', { chatId }))}>Have the model resolve it</Button>
      <span className="spacer" />
      <Button onClick={close}>Cancel</Button>
      <Button
        variant="primary"
        disabled={Object.keys(sides).length < files.length}
        onClick={() => closeWith(transfer(direction, chatId, { ...earlier, ...sides }))}
      >
        {direction === 'apply' ? 'Review' : 'Update'}
      </Button>
    </>
  );
  return (
    <Dialog
      size="large"
      title={`${countOf(files.length, 'file conflicts', 'files conflict')} with your folder`}
      description="Nothing has changed. A side wins only the lines that conflict: the rest of the file is merged."
      footer={footer}
      onClose={close}
    >
      <ul className="conflict-list" aria-label="Conflicts">
        {files.map((file) => (
          <li key={file.path} data-selected={file === shown || undefined}>
            <button type="button" aria-current={file === shown} onClick={() => setShown(file)}>
              <FilePath path={file.path} />
              <span className="muted truncate">{file.reason}</span>
            </button>
            <div role="radiogroup" aria-label={file.path}>
              {SIDES.map(([side, label]) => (
                <label key={side}>
                  <input
                    type="radio"
                    name={file.path}
                    checked={sides[file.path] === side}
                    onChange={() => setSides({ ...sides, [file.path]: side })}
                  />
                  {label}
                </label>
              ))}
            </div>
          </li>
        ))}
      </ul>
      <div className="conflict-diff">
        <SingleDiff
          key={shown.path}
          path={shown.path}
          sides={shown.sides}
          commentScope={`changes:${chatId}`}
          summary={<span className="muted">− yours, + the chat’s</span>}
        />
      </div>
    </Dialog>
  );
}
