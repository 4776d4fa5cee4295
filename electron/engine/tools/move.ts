import { chmodSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { countOf } from '#shared/text.ts';
import { displayPath, isInside, rebasePath, resolvePath } from '../../base/paths.ts';
import { defineTool, type PreparedCall } from '../agent/tool.ts';
import { statIfExists } from '../files/read.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import type { FileEffect } from '../permissions/effects.ts';
import { entryInProject, failingCall, listNames, readTree, removeEmptied, writesOf } from './whole-files.ts';

interface Move {
  root: string;
  source: string;
  destination: string;
  title: string;
}

/** The pipeline moves the files. This takes their folders along, the empty ones too, with their modes. */
function moveFolders(folders: string[], { source, destination }: Move): void {
  const modes = folders.map((folder) => statIfExists(folder)?.mode);
  removeEmptied(folders);
  for (const [index, folder] of folders.entries()) {
    const [moved, mode] = [rebasePath(folder, source, destination), modes[index]];
    if (mode === undefined || existsSync(folder)) continue;
    mkdirSync(moved, { recursive: true });
    chmodSync(moved, mode);
  }
}

async function prepareMove(servers: LanguageServers, move: Move, signal: AbortSignal): Promise<PreparedCall> {
  const { root, source, destination, title } = move;
  const [from, to] = [displayPath(root, source), displayPath(root, destination)];
  const { files, folders } = readTree(root, source);
  if (statIfExists(destination, lstatSync)) {
    const onlyCase = from !== to && from.toLowerCase() === to.toLowerCase();
    const advice = onlyCase ? ' If the disk ignores letter case, move it to a third name first.' : '';
    throw new Error(`${to} exists already.${advice}`);
  }
  if (isInside(source, destination)) throw new Error(`${from} cannot be moved into itself.`);

  const { edits, gaps } = await servers.importEdits(source, destination, [...files.keys()], signal);
  // Some servers name a moved file by its new path.
  const oldPathOf = (path: string) => (isInside(destination, path) ? rebasePath(path, destination, source) : path);
  const writes = await writesOf(root, new Map([...edits].map(([path, own]) => [oldPathOf(path), own])));
  const moves = [...files].map(([path, bytes]): FileEffect => {
    const { before = bytes, after = bytes } = writes.find((write) => write.path === path) ?? {};
    return { kind: 'move', from: path, path: rebasePath(path, source, destination), before, after };
  });
  const mended = writes.map(({ path }) => (files.has(path) ? rebasePath(path, source, destination) : path));
  return {
    title,
    effects: [...moves, ...writes.filter(({ path }) => !files.has(path))],
    run() {
      moveFolders(folders, move);
      const sentences = [
        `Moved ${from} to ${to}${folders.length > 0 ? `, with ${countOf(files.size, 'file')}` : ''}.`,
        ...(mended.length > 0 ? [`Mended the imports in ${listNames(root, mended)}.`] : []),
        ...new Set(gaps),
      ];
      return Promise.resolve({ content: sentences.join(' '), metadata: {} });
    },
  };
}

export const createMoveTool = (servers: LanguageServers) =>
  defineTool({
    name: 'move',
    description: 'Moves or renames a file or folder, and mends imports where the language server can.',
    input: z.object({ source: z.string().min(1), destination: z.string().min(1) }),
    kind: 'edit',
    needsSavedFiles: true,
    prepare(input, { root, signal }) {
      const source = entryInProject(root, input.source);
      const named = resolvePath(root, input.destination);
      // As with mv, a folder that exists takes it in. So does a new one that a file's destination ends with.
      const isFolder = (path: string) => isInside(root, path) && statIfExists(path)?.isDirectory();
      const goesInside =
        named !== source && (isFolder(named) || (input.destination.endsWith('/') && !isFolder(source)));
      const destination = entryInProject(root, goesInside ? join(named, basename(source)) : input.destination);
      const title = `${displayPath(root, source)} → ${displayPath(root, destination)}`;
      return prepareMove(servers, { root, source, destination, title }, signal).catch((error: unknown) =>
        failingCall(title, source, error),
      );
    },
  });
