import { dirname } from 'node:path';
import { displayPath, isInside } from '../../../base/paths.ts';
import type { Turn } from '../turn.ts';
import { instructionFilesIn, readContextFiles } from './context-files.ts';

/** Other people's code, whose instructions are for its own authors. */
const DEPENDENCIES = /(^|\/)(node_modules|vendor|\.?venv|site-packages|third_party)(\/|$)/;

const heading = (name: string) => `Instructions from ${name}, for the work in its folder:`;

/** Tells the model of the instructions in the subfolders where it has just begun to work. */
export async function tellFolderInstructions(turn: Turn): Promise<void> {
  const { services, transcript, visitedFolders } = turn;
  const { root } = services;
  const folders = new Set<string>();
  for (const visited of visitedFolders) {
    for (let folder = visited; folder !== root && isInside(root, folder); folder = dirname(folder)) {
      if (!DEPENDENCIES.test(displayPath(root, folder))) folders.add(folder);
    }
  }
  visitedFolders.clear();
  const candidates = [...folders].sort().flatMap(instructionFilesIn);
  if (candidates.length === 0) return;

  const { files, warnings } = await readContextFiles(services, turn.actor(), candidates);
  for (const { name, text } of files) {
    const masked = services.masks.mask(turn.actor().chatId, text);
    const news = `${heading(name)}\n${masked}`;
    const isKnown =
      turn.system.includes(masked) || transcript.items.some((item) => item.kind === 'news' && item.text === news);
    if (!isKnown) transcript.tell(news);
  }
  transcript.warnOnce(warnings);
}
