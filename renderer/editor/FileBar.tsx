import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileChangeSummary } from '#shared/changes.ts';
import { FilePath } from '../ui/FilePath.tsx';
import './editor.css';

const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);

/** A file's path, after the one that it was moved from. A folder that stays the same is named once. */
export function MovedPath({ file: { path, from } }: { file: FileChangeSummary }) {
  if (!from) return <FilePath path={path} />;
  const folder = folderOf(path);
  return (
    <>
      <FilePath path={from} />
      <ArrowRight className="faint" aria-label="moves to" />
      <FilePath path={folder === folderOf(from) ? path.slice(folder.length) : folder ? path : `./${path}`} />
    </>
  );
}

export const FileBar = ({ path, summary, children }: { path: string; summary?: ReactNode; children?: ReactNode }) => (
  <div className="file-bar">
    <FilePath path={path} />
    {summary}
    <span className="file-bar-actions">{children}</span>
  </div>
);
