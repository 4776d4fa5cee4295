import { ChevronDown, ChevronUp, Columns2, List, MessageSquarePlus, Rows2 } from 'lucide-react';
import type { FileChangeSummary } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { toggleDiffSetting, useDiffSettings } from '../store/diff-settings.ts';
import { IconButton } from '../ui/Button.tsx';
import { DiffStat } from '../ui/DiffStat.tsx';
import type { Direction } from './diff-props.ts';

interface StackBarProps {
  /** Those that count towards the totals. */
  files: FileChangeSummary[];
  fileCount: number;
  hasList: boolean;
  viewedCount: number;
  onStep: (direction: Direction) => void;
  onComment: () => void;
}

export function StackBar({ files, fileCount, hasList, viewedCount, onStep, onComment }: StackBarProps) {
  const { isSideBySide, showsList } = useDiffSettings();
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <div className="stack-bar">
      <IconButton
        size="small"
        icon={List}
        label="File list"
        disabled={!hasList}
        aria-expanded={hasList && showsList}
        onClick={() => toggleDiffSetting('showsList')}
      />
      <span className="muted">
        {files.length < fileCount && `${files.length} of `}
        {countOf(fileCount, 'file')}
      </span>
      <DiffStat added={total('added')} removed={total('removed')} />
      {viewedCount > 0 && <span className="truncate faint">{viewedCount} viewed</span>}
      <span className="file-bar-actions">
        <IconButton
          size="small"
          icon={ChevronUp}
          label="Previous hunk"
          shortcut="Shift+F7"
          onClick={() => onStep('previous')}
        />
        <IconButton size="small" icon={ChevronDown} label="Next hunk" shortcut="F7" onClick={() => onStep('next')} />
        <IconButton
          size="small"
          icon={MessageSquarePlus}
          label="Comment on the selected lines"
          shortcut="F9"
          onClick={onComment}
        />
        <IconButton
          size="small"
          icon={isSideBySide ? Rows2 : Columns2}
          label={isSideBySide ? 'Show inline' : 'Show side by side'}
          onClick={() => toggleDiffSetting('isSideBySide')}
        />
      </span>
    </div>
  );
}
