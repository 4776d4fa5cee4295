import { z } from 'zod';
import type { Diagnostic, DiagnosticsReport } from '../diagnostics.ts';
import { request } from './define.ts';

export interface LspServerStatus {
  id: string;
  name: string;
  /** The folder that it serves, relative to the project. */
  folder: string;
  state: 'starting' | 'running' | 'stopped' | 'failed' | 'missing' | 'untrusted';
  /** What runs, or why nothing does. */
  detail: string;
  /** The command that installs a missing server. */
  install?: string;
}

export interface KnownProblems {
  /** The errors and warnings that each file had when it was last checked. */
  items: Diagnostic[];
  /** These count what `items` is too short to hold as well. */
  errors: number;
  warnings: number;
  checkedFiles: number;
}

/** The outcome of checking many files. */
export interface Coverage extends Pick<DiagnosticsReport, 'state' | 'reason'> {
  checked: number;
  /** How many files a server is known for. */
  total: number;
}

const server = z.object({ id: z.string() });

export const lspRequests = {
  'lsp.state': request(z.void()).returns<{ servers: LspServerStatus[]; problems: KnownProblems }>(),
  /** The findings of this and the next arrive as events. */
  'lsp.checkProject': request(z.void()).returns<Coverage>(),
  /** Checks what may have changed, with this chat's files and the uncommitted ones. Returns why the list may be out of date, if so. */
  'lsp.recheck': request(z.object({ chatId: z.string().min(1).optional() })).returns<string | undefined>(),
  'lsp.log': request(server).returns<string>(),
  'lsp.restart': request(server).returns<void>(),
};

export interface LspEvents {
  'lsp.servers': LspServerStatus[];
  'lsp.problems': KnownProblems;
}
