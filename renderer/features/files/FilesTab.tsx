import { ChevronsDownUp, FileText, Search } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { runCommand } from '#renderer/store/commands.ts';
import { useEdits } from '#renderer/store/file-edits.ts';
import { changeFilesView, goBack, showFile, useFilesView } from '#renderer/store/files.ts';
import { useWorktreeRoot } from '#renderer/store/worktrees.ts';
import { Dot } from '#renderer/ui/Badge.tsx';
import { IconButton } from '#renderer/ui/Button.tsx';
import { EmptyState } from '#renderer/ui/EmptyState.tsx';
import { FilePath } from '#renderer/ui/FilePath.tsx';
import { Kbd } from '#renderer/ui/Kbd.tsx';
import { isMac } from '#renderer/ui/keys.ts';
import { COMMANDS } from '#shared/commands.ts';
import { FileTree } from './FileTree.tsx';
import { FileView } from './FileView.tsx';
import type { MarkdownPart } from './Preview.tsx';
import './files.css';

function UnsavedFiles({ workspace }: { workspace?: string }) {
  const edits = Object.values(useEdits()).filter((edit) => edit.workspace === workspace);
  if (edits.length === 0) return null;
  return (
    <ul className="unsaved-files" aria-label="Unsaved files">
      {edits.map(({ path }) => (
        <li key={path}>
          <button type="button" className="tree-row" onClick={() => showFile({ path })}>
            <Dot tone="warning" />
            <FilePath path={path} />
            <span className="faint">unsaved</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** On macOS, Option with an arrow moves by a word. */
function onKeyDown(event: KeyboardEvent): void {
  if (!event.altKey || event.key !== 'ArrowLeft' || event.shiftKey || event.metaKey !== isMac) return;
  event.preventDefault();
  event.stopPropagation();
  goBack();
}

export function FilesTab({ Markdown }: { Markdown: MarkdownPart }) {
  const workspace = useWorktreeRoot();
  const { shown, isBrowsing } = useFilesView();
  return (
    <div className="files" data-browsing={isBrowsing} onKeyDownCapture={onKeyDown}>
      <div className="files-browser">
        <div className="file-bar">
          <button type="button" className="files-find" onClick={() => runCommand('find-file')}>
            <Search />
            <span className="truncate spacer">Go to file</span>
            <Kbd keys={COMMANDS['find-file'].shortcut ?? ''} />
          </button>
          <IconButton
            size="small"
            icon={ChevronsDownUp}
            label="Close all folders"
            onClick={() => changeFilesView({ unfolded: new Set() })}
          />
        </div>
        <UnsavedFiles workspace={workspace} />
        <FileTree workspace={workspace} />
      </div>
      <div className="files-viewer">
        {shown ? (
          <FileView key={shown.path} workspace={workspace} place={shown} Markdown={Markdown} />
        ) : (
          <EmptyState icon={FileText} title="No file is open" />
        )}
      </div>
    </div>
  );
}
