import { FileDiff, History, TriangleAlert } from 'lucide-react';
import { useCallback, useState } from 'react';
import { CommentBar } from '#renderer/editor/CommentBar.tsx';
import { FileList } from '#renderer/editor/FileList.tsx';
import { refreshChanges, selectFile, setScope, useChanges } from '#renderer/store/changes.ts';
import { useCurrentChatId } from '#renderer/store/chats.ts';
import { useIsCommenting } from '#renderer/store/comments.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { Badge } from '#renderer/ui/Badge.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { DiffStat } from '#renderer/ui/DiffStat.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Select } from '#renderer/ui/Select.tsx';
import type { ChangeScope, ChangeSet } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { ChangedFileDiff } from './ChangedFileDiff.tsx';
import { Gaps } from './Gaps.tsx';
import { needsAttention, RestoreHistory } from './RestoreHistory.tsx';
import './changes.css';

const FILES_AT_ONCE = 300;
const ALL = 'all';
const CALL = 'call';

const NoChanges = () => (
  <EmptyState
    icon={FileDiff}
    title="No changes"
    description="What this chat’s edits and commands change shows here, to review or revert."
  />
);

function ScopeBar({ scope, changes: { files, turns, restores } }: { scope: ChangeScope; changes: ChangeSet }) {
  const [isOpen, setOpen] = useState<boolean>();
  const showsHistory = restores.length > 0 && (isOpen ?? (files.length === 0 || restores.some(needsAttention)));
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  const options = [
    { value: ALL, label: 'All turns' },
    ...turns.map(({ id, number, text }) => ({ value: id, label: `Turn ${number}: ${text}` })),
    ...(scope.callId ? [{ value: CALL, label: 'One call' }] : []),
  ];
  return (
    <>
      <div className="changes-bar">
        <Select
          label="Changes of"
          value={scope.callId ? CALL : (scope.turnId ?? ALL)}
          options={options}
          onChange={(value) => setScope(value === ALL ? {} : { turnId: value })}
        />
        <span className="muted">{countOf(files.length, 'file')}</span>
        <DiffStat added={total('added')} removed={total('removed')} />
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
      </div>
      {showsHistory && <RestoreHistory restores={restores} />}
    </>
  );
}

function ChatChanges({ chatId }: { chatId: string }) {
  const { scope: wanted, selected, revision } = useChanges();
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  const reply = useReply(
    useCallback(
      async () => ({ revision, scope: wanted, changes: await invoke('changes.list', { chatId, scope: wanted }) }),
      [chatId, wanted, revision],
    ),
  );
  // The last list stays while the next one loads.
  const [shown, setShown] = useState(reply.value);
  const isCommenting = useIsCommenting();
  if (reply.value && reply.value !== shown && !(shown && isCommenting)) setShown(reply.value);

  if (reply.error) {
    return (
      <EmptyState icon={TriangleAlert} title="The changes could not be read" description={reply.error}>
        <Button onClick={refreshChanges}>Try again</Button>
      </EmptyState>
    );
  }
  if (!shown) return <Loading />;
  const { scope, changes } = shown;
  const { files, gaps, turns, restores } = changes;
  const file = files.find(({ path }) => path === selected) ?? files[0];
  const commentScope = `changes:${chatId}`;
  return (
    <div className="changes">
      {(turns.length > 0 || restores.length > 0) && <ScopeBar scope={scope} changes={changes} />}
      <Gaps gaps={gaps} />
      {file && (
        <FileList
          files={files.slice(0, limit)}
          selected={file.path}
          onSelect={selectFile}
          trailing={({ isUncertain }) => isUncertain && <Badge tone="warning">Uncertain</Badge>}
        />
      )}
      {files.length > limit && (
        <Button size="small" variant="ghost" onClick={() => setLimit(limit + FILES_AT_ONCE)}>
          Show more ({countOf(files.length - limit, 'file')} left)
        </Button>
      )}
      {file ? (
        <ChangedFileDiff
          key={JSON.stringify([scope, file.path, file.revision])}
          chatId={chatId}
          scope={scope}
          file={file}
          commentScope={commentScope}
        />
      ) : (
        <NoChanges />
      )}
      <CommentBar scope={commentScope} />
    </div>
  );
}

export function ChangesTab() {
  const chatId = useCurrentChatId();
  return chatId ? <ChatChanges key={chatId} chatId={chatId} /> : <NoChanges />;
}
