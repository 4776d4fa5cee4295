// What the tools that list things share.
import { MAX_CONTENT_LENGTH } from '../agent/tool.ts';
import { statIfExists } from '../files/read.ts';

/** The first lines, as many as fit in a result with room for a note. */
export function fitLines(lines: string[], maxLines: number): string[] {
  let room = MAX_CONTENT_LENGTH - 1000;
  return lines.slice(0, maxLines).filter((line) => (room -= line.length + 1) >= 0);
}

export function requireFolder(path: string, name: string): void {
  const stats = statIfExists(path);
  if (!stats) throw new Error(`${name} does not exist.`);
  if (!stats.isDirectory()) throw new Error(`${name} is a file, not a folder.`);
}
