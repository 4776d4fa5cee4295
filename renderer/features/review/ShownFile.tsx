import { FileX, X } from 'lucide-react';
import { lazy, Suspense, useCallback } from 'react';
import { FileBar } from '#renderer/editor/FileBar.tsx';
import { Unshown } from '#renderer/editor/Unshown.tsx';
import { invoke } from '#renderer/store/ipc.ts';
import { closeFile } from '#renderer/store/review-choices.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { EmptyState, Loading } from '#renderer/ui/EmptyState.tsx';

const TextFile = lazy(async () => ({ default: (await import('#renderer/editor/TextFile.tsx')).TextFile }));

export function ShownFile({ path, line }: { path: string; line: number }) {
  const { value: sides, error } = useReply(useCallback(() => invoke('review.file', { path }), [path]));
  return (
    <div className="diff-view">
      <FileBar path={path} summary={<span className="faint">line {line}</span>}>
        <IconButton size="small" icon={X} label="Close the file" onClick={closeFile} />
      </FileBar>
      {error && <EmptyState icon={FileX} title="The file cannot be shown" description={error} />}
      <Suspense fallback={<Loading />}>
        {sides &&
          (sides.kind === 'text' ? <TextFile path={path} text={sides.after} line={line} /> : <Unshown sides={sides} />)}
      </Suspense>
    </div>
  );
}
