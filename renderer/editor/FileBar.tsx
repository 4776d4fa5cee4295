import type { ReactNode } from 'react';
import { visible } from '#shared/visible.ts';
import './editor.css';

/** A long path loses its folders before its name. */
export function FilePath({ path }: { path: string }) {
  const shown = visible(path);
  const nameAt = shown.lastIndexOf('/') + 1;
  return (
    <span className="file-path mono" title={shown}>
      <span className="truncate faint">{shown.slice(0, nameAt)}</span>
      <span className="truncate">{shown.slice(nameAt)}</span>
    </span>
  );
}

export const FileBar = ({ path, summary, children }: { path: string; summary?: ReactNode; children?: ReactNode }) => (
  <div className="file-bar">
    <FilePath path={path} />
    {summary}
    <span className="file-bar-actions">{children}</span>
  </div>
);
