import { Sparkles } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { Tick } from '#renderer/editor/Tick.tsx';
import { changeCommit, chooseForCommit, chosenFiles, commit, draftMessage, useCommit } from '#renderer/store/commit.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { TextArea } from '#renderer/ui/TextField.tsx';
import type { ChangedFile } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';

export function CommitForm({ chatId, files }: { chatId?: string; files: ChangedFile[] }) {
  const draft = useCommit(chatId);
  const { message, work, output, outcome } = draft;
  const chosen = chosenFiles(draft, files);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);
  const mayCommit = chosen.length > 0 && message.trim() !== '' && !work;
  const paths = files.map(({ path }) => path);
  return (
    <section className="commit-form" aria-label="Commit">
      {output && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls.
        <section className="commit-output" aria-label="Output of git and its hooks" tabIndex={0}>
          <pre className="mono">{output}</pre>
        </section>
      )}
      {outcome && <Notice tone={outcome.tone}>{outcome.text}</Notice>}
      <TextArea
        ref={field}
        label="Commit message"
        placeholder="Commit message"
        value={message}
        readOnly={work === 'committing'}
        onChange={(typed) => changeCommit(chatId, { message: typed })}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          event.stopPropagation();
          if (mayCommit) void commit(chatId, chosen);
        }}
      />
      <div className="commit-buttons">
        <Tick
          text="All"
          label="Commit all files"
          checked={files.length > 0 && chosen.length === files.length && chosen.every(({ text }) => text === undefined)}
          onChange={(isOn) => chooseForCommit(chatId, paths, isOn ? 'whole' : undefined)}
        />
        <Button
          size="small"
          variant="ghost"
          icon={Sparkles}
          busy={work === 'drafting'}
          disabled={chosen.length === 0 || work !== undefined}
          onClick={() => void draftMessage(chatId, chosen)}
        >
          Draft a message
        </Button>
        <span className="spacer" />
        {work === 'committing' ? (
          <Button size="small" onClick={() => void invoke('git.stop').catch(toastError)}>
            Stop the commit
          </Button>
        ) : (
          <Button size="small" onClick={() => changeCommit(chatId, { isOpen: false })}>
            Close
          </Button>
        )}
        <Button
          size="small"
          variant="primary"
          busy={work === 'committing'}
          disabled={!mayCommit}
          onClick={() => void commit(chatId, chosen)}
        >
          {chosen.length > 0 ? `Commit ${countOf(chosen.length, 'file')}` : 'Commit'}
        </Button>
      </div>
    </section>
  );
}
