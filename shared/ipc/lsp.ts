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
  /** How many there are beyond `items`. */
  omitted: number;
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
  /** Checks the whole project, or again the files that are open or have problems. The findings arrive as events. */
  'lsp.check': request(z.object({ scope: z.enum(['known', 'project']) })).returns<Coverage>(),
  'lsp.log': request(server).returns<string>(),
  'lsp.restart': request(server).returns<void>(),
};

export interface LspEvents {
  'lsp.servers': LspServerStatus[];
  'lsp.problems': KnownProblems;
}
