import { X } from 'lucide-react';
import { useState } from 'react';
import { useConfigStatus } from '#renderer/store/config.ts';
import { openSettings } from '#renderer/store/layout.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { countOf } from '#shared/text.ts';
import { FileProblem } from './FileProblems.tsx';

/** Broken files, and settings that wait for trust. It blocks nothing and takes no focus. */
export function ConfigNotice() {
  const status = useConfigStatus();
  const [dismissed, setDismissed] = useState<string[]>([]);
  if (!status) return null;
  const waiting = status.trust.filter(({ trusted }) => !trusted).map(({ id }) => id);
  const asks = waiting.some((id) => !dismissed.includes(id));
  const [note] = status.notes.filter(({ message }) => !dismissed.includes(message));
  if (!asks && !note && status.problems.length === 0) return null;

  const dismiss = (keys: string[]) => (
    <IconButton size="small" icon={X} label="Dismiss" onClick={() => setDismissed([...dismissed, ...keys])} />
  );
  return (
    <>
      {status.problems.map((problem) => (
        <FileProblem key={problem.file} problem={problem} status={status} />
      ))}
      {note && (
        <FileProblem problem={note} status={status}>
          {dismiss(status.notes.map(({ message }) => message))}
        </FileProblem>
      )}
      {asks && (
        <Notice
          actions={
            <>
              <Button size="small" onClick={() => openSettings('trust')}>
                Review settings
              </Button>
              {dismiss(waiting)}
            </>
          }
        >
          {`This project has ${countOf(waiting.length, 'setting')} that Lathe won’t use until you trust ${waiting.length === 1 ? 'it' : 'them'}.`}
        </Notice>
      )}
    </>
  );
}
