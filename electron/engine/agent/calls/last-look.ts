// The user can save a file at any time, also between their answer and the write.
import { displayPath } from '../../../base/paths.ts';
import { rebaseChange } from '../../files/rebase-change.ts';
import type { FileOutcome } from './file-consent.ts';
import { revisionOf } from './results.ts';

function conflictIn(name: string, { final }: FileOutcome): string {
  if (final?.from) return `${name} exists already, or its source has changed on disk.`;
  return final?.before
    ? `${name} has changed on disk since the change was proposed. View it again.`
    : `${name} exists already. View it first.`;
}

/** Merges the changes with what the disk holds now. If one cannot be, none goes ahead: the rest may be no good without it. */
export function rebaseAll(root: string, files: FileOutcome[]): FileOutcome[] {
  const rebased = files.map((file) => (file.final ? { ...file, final: rebaseChange(file.final) } : file));
  const conflicts = files.filter(({ final }, index) => final && !rebased[index]?.final);
  if (conflicts.length === 0) return rebased;
  const causes = conflicts.map((file) => conflictIn(displayPath(root, file.proposed.path), file)).join(' ');
  return files.map((file) => {
    if (!file.final) return file;
    const revision = revisionOf(root, file);
    const kept = revision ? `\nThe user had revised your version like this:\n${revision}` : '';
    return { proposed: file.proposed, error: new Error(`Nothing was written. ${causes}${kept}`) };
  });
}
