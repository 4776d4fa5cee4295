import { Check, FileMinus, FilePen, FilePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileChangeSummary } from '#shared/changes.ts';
import { DiffStat } from '../ui/DiffStat.tsx';
import { MovedPath } from './FileBar.tsx';
import './editor.css';

const ICONS = { added: FilePlus, changed: FilePen, deleted: FileMinus };

const keepInView = (row: HTMLElement | null) => {
  row?.scrollIntoView({ block: 'nearest' });
};

interface FileListProps<File> {
  files: File[];
  selected?: string;
  isViewed: (file: File) => boolean;
  onSelect: (path: string) => void;
  /** Drawn at the start of a file's row, and at its end. */
  leading?: (file: File) => ReactNode;
  trailing?: (file: File) => ReactNode;
}

export function FileList<File extends FileChangeSummary>({
  files,
  selected,
  isViewed,
  onSelect,
  leading,
  trailing,
}: FileListProps<File>) {
  return (
    <ul className="file-list" aria-label="Files">
      {files.map((file) => {
        const Icon = isViewed(file) ? Check : ICONS[file.status];
        return (
          <li
            key={file.path}
            ref={file.path === selected ? keepInView : undefined}
            data-selected={file.path === selected || undefined}
          >
            {leading?.(file)}
            <button type="button" aria-current={file.path === selected} onClick={() => onSelect(file.path)}>
              <Icon className="faint" />
              <MovedPath file={file} />
              {file.status !== 'changed' && (
                <span className="faint">{file.status === 'added' ? 'new' : 'deleted'}</span>
              )}
              <span className="spacer" />
              <DiffStat added={file.added} removed={file.removed} />
            </button>
            {trailing?.(file)}
          </li>
        );
      })}
    </ul>
  );
}
