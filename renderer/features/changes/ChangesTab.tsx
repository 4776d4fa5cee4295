import { FileDiff, TriangleAlert } from 'lucide-react';
import { CommentBar } from '#renderer/editor/CommentBar.tsx';
import { refreshChanges } from '#renderer/store/changes.ts';
import { useCurrentChatId } from '#renderer/store/chats.ts';
import { useCommit } from '#renderer/store/commit.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import { countOf } from '#shared/text.ts';
import { ChangedFiles } from './ChangedFiles.tsx';
import { CommitForm } from './CommitForm.tsx';
import { Gaps } from './Gaps.tsx';
import { ScopeBar } from './ScopeBar.tsx';
import { type ShownChanges, useShownChanges } from './use-shown-changes.ts';
import './changes.css';

const Failure = ({ error }: { error: string }) => (
  <EmptyState icon={TriangleAlert} title="The changes could not be read" description={error}>
    <Button onClick={refreshChanges}>Try again</Button>
  </EmptyState>
);

function NoChanges({ scope, baseName, error, unlisted, submodules }: ShownChanges) {
  if (error) return <Failure error={error} />;
  if (unlisted || submodules?.length) return <EmptyState icon={FileDiff} title="No other changes" />;
  const description =
    typeof scope === 'string'
      ? { uncommitted: 'Everything is committed.', branch: `The files are as they were on ${baseName}.` }[scope]
      : 'What this chat’s edits and commands change shows here, to review or revert.';
  return <EmptyState icon={FileDiff} title="No changes" description={description} />;
}

function Changes({ chatId }: { chatId?: string }) {
  const { shown, error } = useShownChanges(chatId);
  const { isOpen } = useCommit(chatId);
  if (error) return <Failure error={error} />;
  if (!shown) return <Loading />;
  const { scope, source, files, gaps, unlisted = 0, submodules = [] } = shown;
  const isCommitting = isOpen && scope === 'uncommitted';
  const commentScope = `changes:${chatId}`;
  return (
    <div className="changes">
      <ScopeBar shown={shown} isCommitting={isCommitting} />
      <Gaps gaps={gaps} />
      {unlisted > 0 && (
        <Notice tone="warning">{`Not shown: ${countOf(unlisted, 'more untracked file')}. Is a folder missing from \`.gitignore\`?`}</Notice>
      )}
      {submodules.length > 0 && (
        <Notice tone="warning">{`Not shown: the changes in ${countOf(submodules.length, 'submodule')} (${submodules.join(', ')}). Open one as a project to review and commit them.`}</Notice>
      )}
      {source && files.length > 0 ? (
        <ChangedFiles
          key={JSON.stringify(scope)}
          source={source}
          files={files}
          commentScope={commentScope}
          isCommitting={isCommitting}
        />
      ) : (
        <NoChanges {...shown} />
      )}
      <CommentBar scope={commentScope} />
      {isCommitting && <CommitForm chatId={chatId} files={files} />}
    </div>
  );
}

export function ChangesTab() {
  const chatId = useCurrentChatId();
  return <Changes key={chatId} chatId={chatId} />;
}
