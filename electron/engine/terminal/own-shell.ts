import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { IPty } from 'node-pty';
import type { Environment } from '../../base/context.ts';
import { CLOSE_INHERITED } from '../../base/descriptors.ts';
import { userShell } from '../../base/environment.ts';
import { sendSignal } from '../../base/send-signal.ts';
import { endsInTime } from '../../base/timeout.ts';
import { findBash, type Invocation } from './bash.ts';
import { Feed } from './feed.ts';
import { foregroundProgramOf } from './process-list.ts';
import { inputOf, type OpenPty, resizePty } from './pty.ts';

function invocationFor(environment: Environment): Invocation {
  const env = { ...environment, COLORTERM: 'truecolor', TERM_PROGRAM: 'Lathe' };
  const file = findBash(env);
  if (process.platform === 'win32') return { file, args: ['--login', '-i'], env: { ...env, CHERE_INVOKING: '1' } };
  // As each system's own terminal starts it.
  const shell = [userShell(env), ...(process.platform === 'darwin' ? ['-l'] : [])];
  return { file, args: ['--norc', '-c', `${CLOSE_INHERITED}; exec "$@"`, 'lathe', ...shell], env };
}

/** The user's interactive shell. Nothing of it reaches the model or the disk. */
export class OwnShell {
  readonly id = randomUUID();
  readonly feed = new Feed();
  isOver = false;
  readonly #pty: IPty;
  readonly #input: (text: string) => void;
  readonly #exited: Promise<void>;
  readonly #shellName: string;

  constructor(openPty: OpenPty, environment: Environment, cwd: string) {
    this.#pty = openPty(invocationFor(environment), cwd);
    this.#shellName = basename(userShell(environment));
    this.#input = inputOf(this.#pty);
    this.#pty.onData((data) => this.feed.push(data));
    this.#exited = new Promise((resolve) => {
      this.#pty.onExit(() => {
        this.isOver = true;
        this.feed.end();
        resolve();
      });
    });
  }

  /** What runs in the foreground, unless the shell stands at its prompt. Windows does not tell. */
  get program(): string | undefined {
    if (this.isOver || process.platform === 'win32') return undefined;
    if (process.platform === 'linux') return foregroundProgramOf(this.#pty.pid);
    const name = basename(this.#pty.process).replace(/^-/, '');
    return name === this.#shellName ? undefined : name;
  }

  write(data: string): void {
    if (!this.isOver) this.#input(data);
  }

  resize(columns: number, rows: number): void {
    if (!this.isOver) resizePty(this.#pty, columns, rows);
  }

  /** Hangs up, as closing any terminal does: what the user detached on purpose runs on. */
  async stop(): Promise<void> {
    if (!this.isOver) this.#pty.kill();
    await endsInTime(this.#exited, { ms: 1000 });
    if (!this.isOver) sendSignal(this.#pty.pid, 'SIGKILL');
  }
}
