import { discardEdit, saveOverDisk, textIn, useOpenFile, type WorkspaceFile } from '#renderer/store/file-edits.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/Notice.tsx';
import type { FileEdit } from '#shared/api/files.ts';

interface EditNoticeProps {
  file: WorkspaceFile;
  edit: FileEdit;
  isComparing: boolean;
  onCompare: (isComparing: boolean) => void;
}

/** What stands between an unsaved edit and the disk, if anything does. */
export function EditNotice({ file, edit, isComparing, onCompare }: EditNoticeProps) {
  const { content, error, saveError = error, conflict } = useOpenFile();
  if (saveError) return <Notice tone="danger">{saveError}</Notice>;
  const onDisk = textIn(content);
  const isAsExpected = onDisk === edit.base && (onDisk !== undefined || content?.kind === 'missing');
  if (!content || (isAsExpected && !isComparing)) return null;

  const overwrite = (label: string) => (
    <Button size="small" singleClick onClick={() => void saveOverDisk(file)}>
      {label}
    </Button>
  );
  if (content.kind === 'missing')
    return (
      <Notice tone="warning" actions={overwrite('Save it anew')}>
        This file has been deleted or moved. Your edit is kept here.
      </Notice>
    );
  if (onDisk === undefined)
    return <Notice tone="warning">This file is no longer text that can be edited here. Your edit is kept.</Notice>;

  const compare = (
    <Button size="small" aria-pressed={isComparing} onClick={() => onCompare(!isComparing)}>
      Compare
    </Button>
  );
  if (conflict !== content.version)
    return <Notice actions={compare}>This file has changed on disk. Saving merges the two.</Notice>;
  const actions = (
    <>
      {compare}
      {overwrite('Keep mine')}
      <Button size="small" singleClick onClick={() => discardEdit(file)}>
        Take the disk’s
      </Button>
    </>
  );
  return (
    <Notice tone="warning" actions={actions}>
      Not saved: the same lines have changed on disk.
    </Notice>
  );
}
