import { visible } from '#shared/visible.ts';
import './display.css';

/** A long path loses its folders before its name. */
export function FilePath({ path }: { path: string }) {
  const shown = visible(path);
  // A folder's name ends in a slash.
  const nameAt = shown.lastIndexOf('/', shown.length - 2) + 1;
  return (
    <span className="file-path mono" title={shown}>
      <span className="truncate faint">{shown.slice(0, nameAt)}</span>
      <span className="truncate">{shown.slice(nameAt)}</span>
    </span>
  );
}
