import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { countOf } from '#shared/text.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';

const MAX_TREE_ENTRIES = 1000;
const MAX_TREE_LENGTH = 40_000;

interface Entry {
  /** Relative to the tree's top. */
  path: string;
  label: string;
  isFolder: boolean;
  children?: Entry[];
  leftOut?: number;
}

export interface TreeRequest {
  folder: string;
  /** The files that are not ignored. */
  files: string[];
  /** False when the listing was cut short, so that absence from `files` says nothing. */
  complete: boolean;
  depth: number;
  skips: (path: string) => boolean;
}

/** How many files each folder holds, at any depth. */
function countFiles(files: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const file of files) {
    for (let at = file.indexOf('/'); at >= 0; at = file.indexOf('/', at + 1)) {
      const folder = file.slice(0, at);
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
  }
  return counts;
}

/** An indented tree. It is filled level by level, in fair shares, so that one large folder hides no other. */
export async function drawTree(request: TreeRequest): Promise<{ lines: string[]; shown: number; ignored: number }> {
  const files = new Set(request.files);
  const counts = countFiles(request.files);
  const read = async (path: string) =>
    (await readdir(join(request.folder, path), { withFileTypes: true }).catch(ignoreSystemError)) ?? [];
  let ignored = 0;

  // Ripgrep lists neither links nor empty folders, so the folder itself is read too.
  async function entriesOf(parent: Entry): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const entry of await read(parent.path)) {
      const path = parent.path ? `${parent.path}/${entry.name}` : entry.name;
      if (entry.name === '.git' || request.skips(path)) continue;
      const isFolder = entry.isDirectory();
      const listed = isFolder
        ? counts.has(path) || (await read(path)).length === 0
        : !entry.isFile() || files.has(path);
      const label = entry.name + (isFolder ? '/' : entry.isSymbolicLink() ? ' (link)' : '');
      if (listed || !request.complete) entries.push({ path, label, isFolder });
      else ignored++;
    }
    return entries.sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || (a.path < b.path ? -1 : 1));
  }

  const top: Entry = { path: '', label: '', isFolder: true };
  let shown = 0;
  let length = 0;
  let level = [top];
  for (let depth = 0; depth < request.depth && level.length > 0; depth++) {
    if (level.length > MAX_TREE_ENTRIES - shown) break;
    const listings = await Promise.all(level.map(async (folder) => ({ folder, entries: await entriesOf(folder) })));
    listings.sort((a, b) => a.entries.length - b.entries.length);
    for (const [at, { folder, entries }] of listings.entries()) {
      const share = Math.floor((MAX_TREE_ENTRIES - shown) / (listings.length - at));
      // A crowded folder leaves room for the levels below it.
      const taken = entries.slice(0, depth > 0 && entries.length > share ? Math.ceil(share / 4) : share);
      folder.children = taken.filter(({ label }) => (length += label.length + 2 * depth + 8) < MAX_TREE_LENGTH);
      folder.leftOut = entries.length - folder.children.length;
      shown += folder.children.length;
    }
    level = level.flatMap(({ children = [] }) => children.filter(({ isFolder }) => isFolder));
  }

  const draw = ({ children = [], leftOut }: Entry, indent: string): string[] => [
    ...children.flatMap((child) => {
      const unopened = !child.children && request.complete && counts.get(child.path);
      return [
        indent + child.label + (unopened ? ` (${countOf(unopened, 'file')})` : ''),
        ...draw(child, `${indent}  `),
      ];
    }),
    ...(leftOut ? [`${indent}… ${countOf(leftOut, 'more entry', 'more entries')}`] : []),
  ];
  return { lines: draw(top, ''), shown, ignored };
}
