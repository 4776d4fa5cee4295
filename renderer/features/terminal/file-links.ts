import type { IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { followReference } from '#renderer/store/files.ts';
import { invoke } from '#renderer/store/ipc.ts';
import { currentWorktreeRoot } from '#renderer/store/worktrees.ts';
import { referencesIn } from '#shared/file-references.ts';

/** How many rows of a wrapped line are read, on each side of the pointer. */
const REACH = 10;

/** The whole line that a row is a part of, with the cell of each of its code units. */
function lineAt({ buffer: { active }, cols }: Terminal, row: number) {
  let [first, last] = [row, row];
  while (first > row - REACH && active.getLine(first)?.isWrapped) first--;
  while (last < row + REACH && active.getLine(last + 1)?.isWrapped) last++;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    for (let x = 0; x < cols; x++) {
      const cell = active.getLine(y)?.getCell(x);
      if (cell?.getWidth()) text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}

async function linksAt(terminal: Terminal, row: number): Promise<ILink[]> {
  const { text, cells } = lineAt(terminal, row);
  const references = referencesIn(text);
  if (references.length === 0) return [];
  const names = references.map(({ path, line }) => ({ name: path, orEnding: line !== undefined }));
  const found = await invoke('files.locate', { workspace: currentWorktreeRoot(), names });
  return references
    .filter((_, at) => found[at]?.length)
    .map(({ start, end, ...place }) => ({
      text: text.slice(start, end),
      range: { start: cells[start]!, end: cells[end - 1]! },
      activate: () => followReference(place),
    }));
}

/** Makes links of the paths of the project's files. */
export function linkFiles(terminal: Terminal): void {
  terminal.registerLinkProvider({
    provideLinks: (row, provide) => void linksAt(terminal, row - 1).then(provide, () => provide(undefined)),
  });
}
