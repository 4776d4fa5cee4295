import { z } from 'zod';
import type { DiagnosticsReport } from '../diagnostics.ts';
import { request } from './define.ts';

export const MAX_SHOWN_BYTES = 4 * 2 ** 20;
export const MAX_LOCATED = 500;

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

export type GitState = 'modified' | 'added' | 'untracked' | 'deleted' | 'conflicted' | 'ignored';

/** `version` differs when the file does. */
export type FileContent = { version: string } & (
  | {
      kind: 'text';
      /** With LF line ends and no BOM. */
      text: string;
      /** Its encoding and line ends, unless they are UTF-8 and LF. */
      format: string;
      /** Why it cannot be saved. */
      readOnly?: string;
    }
  | { kind: 'image'; url: string; bytes: number }
  | { kind: 'binary' | 'huge'; bytes: number }
  | { kind: 'folder' | 'missing' }
);

export interface SaveOutcome {
  /** `merged`: with what changed on disk meanwhile. After a `conflict`, nothing was written. */
  state: 'saved' | 'merged' | 'conflict';
  content: FileContent;
}

/** Lines and columns count from 1. */
export interface FilePlace {
  path: string;
  line?: number;
  column?: number;
  endLine?: number;
}

export interface FileSymbol {
  /** With its owner, as in `Cart.total`. */
  name: string;
  line: number;
  endLine: number;
}

const path = z.string().min(1).max(4096);
const text = z.string().max(2 * MAX_SHOWN_BYTES, 'That is too much text to save from here.');
/** A worktree's root. Without one, the user's folder. */
const where = z.object({ workspace: path.optional() });
const file = where.extend({ path });

/** `base` is the text that the edit started from, and is absent for a file that the edit is to create. */
export const fileEditSchema = file.extend({ base: text.optional(), text });
export type FileEdit = z.infer<typeof fileEditSchema>;

export const fileRequests = {
  /** The entries of each folder that exists, in the order of a tree. The root is ``. */
  'files.list': request(where.extend({ folders: z.array(z.string().max(4096)).max(5000) })).returns<
    [folder: string, entries: FolderEntry[]][]
  >(),
  /** A path that ends in a slash stands for all below it. */
  'files.gitStates': request(where).returns<[path: string, state: GitState][]>(),
  /** Nothing while the file is still at the `known` version. */
  'files.read': request(file.extend({ known: z.string().optional() })).returns<FileContent | undefined>(),
  'files.save': request(fileEditSchema).returns<SaveOutcome>(),
  /** What the user has typed into files and not saved. It is replaced if `edits` is given. */
  'files.unsaved': request(z.object({ edits: z.array(fileEditSchema).optional() })).returns<FileEdit[] | undefined>(),
  /** For each name, the files that it may mean: two at most. `orEnding` also tries the ends of paths. */
  'files.locate': request(
    where.extend({ names: z.array(z.object({ name: path, orEnding: z.boolean() })).max(MAX_LOCATED) }),
  ).returns<string[][]>(),
  /** `text` stands in for the file on disk, here and in the next. Nothing when no server covers the file. */
  'files.diagnostics': request(file.extend({ text: text.optional() })).returns<DiagnosticsReport | undefined>(),
  'files.definition': request(file.extend({ text, line: z.int().min(1), column: z.int().min(1) })).returns<
    FilePlace | undefined
  >(),
  'files.outline': request(file).returns<FileSymbol[]>(),
  /** The declarations whose names start so. */
  'files.declarations': request(where.extend({ start: z.string().regex(/^[\p{L}\p{N}_$]{1,100}$/u) })).returns<
    { path: string; name: string }[]
  >(),
};
