import { z } from 'zod';
import { request } from './define.ts';

const MAX_INPUT_LENGTH = 1_000_000;

/** A command of the agent's. `waiting` is running, and seems to wait for input. */
export interface JobSummary {
  id: string;
  chatId: string;
  command: string;
  description: string;
  state: 'running' | 'waiting' | 'ended' | 'stopped';
  /** It runs, and has waited for input at some time: the user may be typing in it. */
  isInteractive: boolean;
  /** No call waits for it. */
  inBackground: boolean;
  /** Set once its shell has exited, though processes that the shell started may run on. */
  exitCode?: number;
  /** The width that it has been drawing for. */
  columns: number;
  startedAt: number;
  endedAt?: number;
}

/** One of the user's own shells. */
export interface OwnShellSummary {
  id: string;
  /** The lowest that was free when it started, from 1. */
  number: number;
  hasEnded: boolean;
  /** What runs in its foreground, unless it stands at its prompt. */
  program?: string;
}

/** What closing a workspace's terminals would cut short. */
export interface TerminalWork {
  root: string;
  jobs: number;
  /** Those that run in the user's own shells. */
  programs: string[];
}

export interface TerminalOutput {
  data: string;
  /** Where to read from next. */
  next: number;
  /** Output before `data` was dropped, because the reader fell behind. */
  skipped: boolean;
  /** It was read before, so the questions to the terminal in it have been answered. */
  replayed: boolean;
  /** Nothing follows. */
  ended: boolean;
}

const terminal = z.object({ shellId: z.string() });
const extent = z.int().min(1).max(1000);

export const shellRequests = {
  /** The commands whose terminals are kept, oldest first. */
  'shell.list': request(z.void()).returns<JobSummary[]>(),
  /** Waits for output. The window asks again only when it has drawn the last answer, so no backlog builds up. */
  'shell.read': request(terminal.extend({ from: z.int().min(0) })).returns<TerminalOutput>(),
  'shell.write': request(
    terminal.extend({ data: z.string().max(MAX_INPUT_LENGTH, 'That is too much text to paste into a terminal.') }),
  ).returns<void>(),
  'shell.resize': request(terminal.extend({ columns: extent, rows: extent })).returns<void>(),
  'shell.stop': request(terminal).returns<void>(),
  'shell.background': request(terminal).returns<void>(),
  /** Starts a shell for the user and returns its id. With `unlessOpen`, one that runs already will do. */
  'shell.openOwn': request(z.object({ unlessOpen: z.boolean() })).returns<string>(),
  'shell.closeOwn': request(terminal).returns<void>(),
};

export interface ShellEvents {
  'shell.changed': JobSummary[];
  'shell.ownChanged': OwnShellSummary[];
  /** Sent for every workspace, shown or not. */
  'shell.work': TerminalWork;
}
