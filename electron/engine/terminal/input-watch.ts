import { readlink } from 'node:fs/promises';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { readProcFile } from './process-list.ts';

const FIRST_LOOK_MS = 500;
const SLOWEST_LOOK_MS = 10_000;

/** Linux's numbers for read and readv, and for the calls that wait on a child or the clock. */
const SYSTEM_CALLS: Partial<Record<string, { reads: string[]; sleeps: string[] }>> = {
  x64: { reads: ['0', '19'], sleeps: ['35', '61', '230', '247'] },
  arm64: { reads: ['63', '65'], sleeps: ['95', '101', '115', '260'] },
};

const looksLikePrompt = (line: string) =>
  /[:?>›»\])]\s*$|^\s*\?\s|\?\s.*[›»([]|password|passphrase|press \w+/i.test(line.slice(-300));

/** `unknown` covers a program that polls, as Node does, and every program off Linux. */
async function activityOf(pid: number): Promise<'reading' | 'busy' | 'unknown'> {
  const calls = process.platform === 'linux' ? SYSTEM_CALLS[process.arch] : undefined;
  if (!calls) return 'unknown';
  const [call = '', descriptor] = (await readProcFile(`${pid}/syscall`))?.trim().split(' ') ?? [];
  if (call === 'running' || calls.sleeps.includes(call)) return 'busy';
  if (!calls.reads.includes(call)) return 'unknown';
  const source = await readlink(`/proc/${pid}/fd/${Number(descriptor)}`).catch(ignoreSystemError);
  return /^\/dev\/(tty|console|pts\/\d+)$/.test(source ?? '') ? 'reading' : 'busy';
}

export interface Watched {
  members(): Promise<number[]>;
  cursorLine(): string;
  isFullScreen(): boolean;
  onChange(): void;
}

/** Notices when a command that has gone quiet seems to wait for the keyboard. */
export class InputWatch {
  isWaiting = false;
  hasWaited = false;
  readonly #watched: Watched;
  #timer: NodeJS.Timeout | undefined;
  #pause = FIRST_LOOK_MS;
  #activity = 0;
  #isStopped = false;

  constructor(watched: Watched) {
    this.#watched = watched;
    this.#schedule(FIRST_LOOK_MS);
  }

  /** The command printed something, or got input. */
  noteActivity(): void {
    if (this.#isStopped) return;
    this.#activity++;
    this.#set(false);
    if (this.#pause === FIRST_LOOK_MS) this.#timer?.refresh();
    else this.#schedule(FIRST_LOOK_MS);
  }

  stop(): void {
    this.#isStopped = true;
    this.isWaiting = false;
    clearTimeout(this.#timer);
  }

  #schedule(pause: number): void {
    clearTimeout(this.#timer);
    this.#pause = pause;
    this.#timer = setTimeout(() => void this.#look(), pause);
  }

  async #look(): Promise<void> {
    const activity = this.#activity;
    const states = await Promise.all((await this.#watched.members()).map(activityOf));
    if (this.#isStopped || activity !== this.#activity) return;
    const invitesInput = this.#watched.isFullScreen() || looksLikePrompt(this.#watched.cursorLine());
    this.#set(states.includes('reading') || (states.includes('unknown') && invitesInput));
    this.#schedule(Math.min(this.#pause * 1.5, SLOWEST_LOOK_MS));
  }

  #set(isWaiting: boolean): void {
    if (isWaiting === this.isWaiting) return;
    this.isWaiting = isWaiting;
    this.hasWaited = true;
    this.#watched.onChange();
  }
}
