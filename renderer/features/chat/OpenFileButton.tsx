import { SquareArrowOutUpRight } from 'lucide-react';
import { useIsFile } from '#renderer/store/file-links.ts';
import { followReference } from '#renderer/store/files.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import type { CallItem } from '#shared/chat.ts';

/** Leads from the line of a read or an edit to its file: for a move the new one, and for a part that was read its start. */
export function OpenFileButton({ item }: { item: CallItem }) {
  const path = item.title.split(' → ').at(-1) ?? '';
  if (!useIsFile({ path })) return null;
  const line = Number(/^ *(\d+)\|/.exec(item.result?.content ?? '')?.[1]);
  return (
    <IconButton
      size="small"
      className="call-open"
      icon={SquareArrowOutUpRight}
      label="Open in Files"
      aria-description={path}
      onClick={() => followReference({ path, line: line > 1 ? line : undefined })}
    />
  );
}
