import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import spawn from 'cross-spawn';
import { countOf, messageOf } from '#shared/text.ts';
import type { Environment } from '../../base/context.ts';
import { withoutTerminals } from '../../base/descriptors.ts';
import { firstInstalled, pathFolders } from '../../base/find-program.ts';
import { errorCode } from '../../base/system-errors.ts';
import { limitLineRate, MAX_LINES_PER_SECOND } from './line-rate.ts';
import { ProcessTree } from './process-tree.ts';

const MAX_STDERR_LENGTH = 8000;

export interface ServerProcess {
  /** Its stderr is drained already, and errors of its stdin are swallowed: `exited` tells of its end. */
  child: ChildProcessWithoutNullStreams;
  /** Settles when the child and all that it started have ended. Never rejects. */
  exited: Promise<{ code: number | null; signal: NodeJS.Signals | null }>;
  /** Called for each request, so that answers that were asked for are not taken for a flood. */
  expectAnswer(): void;
  /** The end of what it wrote to stderr. */
  stderr(): string;
  /** Ends the whole tree: SIGTERM, and SIGKILL a second later. */
  stop(): Promise<void>;
}

function whyNotStarted(error: unknown, command: string, cwd: string): string {
  const code = errorCode(error);
  if (!existsSync(cwd)) return `The folder ${cwd} does not exist.`;
  if (code === 'ENOENT') return `The program "${command}" was not found.`;
  if (code === 'EACCES') return `"${command}" is not executable.`;
  return `"${command}" could not be started: ${messageOf(error)}`;
}

/** Starts a piped child whose whole tree ends with it, on `stop`, and when the app dies. */
export async function spawnServer(
  command: string,
  args: string[],
  { cwd, env, onFlood }: { cwd: string; env: Environment; onFlood?: (complaint: string) => void },
): Promise<ServerProcess> {
  const tree = new ProcessTree();
  const isWindows = process.platform === 'win32';
  // Windows would look for a bare name in the working folder first, where the project could supply the program.
  const program = isWindows ? firstInstalled([command], pathFolders(env).filter(isAbsolute), cwd) : command;
  if (!program) throw new Error(whyNotStarted({ code: 'ENOENT' }, command, cwd));
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(program, args, {
      cwd,
      env: { ...env, ...tree.env },
      stdio: withoutTerminals('pipe', 'pipe', 'pipe'),
      detached: !isWindows,
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    if (child.pid !== undefined) tree.adopt(child.pid);
    await once(child, 'spawn');
  } catch (error) {
    throw new Error(whyNotStarted(error, command, cwd), { cause: error });
  }

  const complaint = `prints more than ${countOf(MAX_LINES_PER_SECOND, 'line')} a second. Lathe reads no faster, so its answers may be late. Turn its logging down.`;
  const expectAnswer = limitLineRate(child.stdout, () => onFlood?.(complaint));
  limitLineRate(child.stderr, () => onFlood?.(complaint));
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-MAX_STDERR_LENGTH)));
  child.stdin.on('error', () => {});
  const exited: ServerProcess['exited'] = new Promise((resolve) => {
    child.once('exit', (code, signal) => {
      void tree.end().then(() => {
        tree.release();
        resolve({ code, signal });
      });
    });
  });
  return {
    child,
    exited,
    expectAnswer,
    stderr: () => stderr.toWellFormed(),
    stop() {
      child.stdin.end();
      return tree.end();
    },
  };
}
