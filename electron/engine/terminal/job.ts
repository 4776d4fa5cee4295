import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { IPty } from 'node-pty';
import type { JobSummary } from '#shared/api/shell.ts';
import { MIN_COMMAND_COLUMNS, TERMINAL_SIZE } from '#shared/terminal-size.ts';
import { ellipsize } from '#shared/text.ts';
import type { Environment } from '../../base/context.ts';
import type { Confine, Enclosure } from '../../base/enclosure.ts';
import { sendSignal } from '../../base/send-signal.ts';
import { endsInTime } from '../../base/timeout.ts';
import { bashInvocation } from './bash.ts';
import { CommandOutput } from './command-output.ts';
import { EndMarker } from './end-marker.ts';
import { Feed } from './feed.ts';
import { InputWatch } from './input-watch.ts';
import { Keyboard } from './keyboard.ts';
import { ProcessTree } from './process-tree.ts';
import { type OpenPty, printTo, resizePty } from './pty.ts';

/** A child that outlives its shell by less than this, such as a process substitution, does not become a background job. */
const STRAGGLER_MS = 100;
const MARKER_WAIT_MS = 100;
/** Where nobody can press a key, no call waits longer for an editor or a monitor. */
const FULL_SCREEN_MS = 2000;
const SLOWEST_LOOK_MS = 3000;

export interface JobRequest {
  chatId: string;
  command: string;
  description: string;
  cwd: string;
  /** Put before bash's own arguments. */
  wrapper: string[];
  env: Environment;
  /** Puts it in its chat's sandbox, in place of `wrapper`. */
  confine?: Confine;
  /** It gets no standard input, although the user could type. */
  closesInput?: boolean;
}

export interface JobSetting {
  openPty: OpenPty;
  environment: Environment;
  enclosure?: Enclosure;
  outputDirectory: string;
  /** Whether there is a window to watch and to type in. */
  attended: boolean;
  onChange(): void;
}

export type Actor = 'user' | 'model' | 'app';

/** One command in its own terminal, from its start until the last process that it started has ended. */
export class Job {
  /** Starts with a letter, so that no model sends it back as a number. */
  readonly id = `j${randomBytes(4).toString('hex')}`;
  readonly request: JobRequest;
  readonly feed = new Feed();
  readonly output: CommandOutput;
  exitCode: number | undefined;
  backgroundedBy: Actor | undefined;
  stoppedBy: Actor | undefined;
  /** Whether the model knows that it is over. */
  isEndReported = false;

  readonly #setting: JobSetting;
  readonly #tree = new ProcessTree();
  readonly #marker = new EndMarker();
  readonly #pty: IPty;
  readonly #keyboard: Keyboard;
  readonly #watch: InputWatch | undefined;
  readonly #returned = Promise.withResolvers<void>();
  readonly #ended = Promise.withResolvers<void>();
  readonly #ptyClosed = Promise.withResolvers<void>();
  readonly #startedAt = Date.now();
  #nextMarker = Promise.withResolvers<void>();
  #endedAt: number | undefined;
  #fullScreenTimer: NodeJS.Timeout | undefined;
  #isPtyOpen = true;

  constructor(request: JobRequest, setting: JobSetting) {
    this.request = request;
    this.#setting = setting;
    const invocation = bashInvocation(request, {
      environment: { ...setting.environment, ...this.#tree.env },
      enclosure: setting.enclosure,
      prologue: this.#tree.prologue,
      marker: this.#marker.name,
      takesInput: setting.attended && !request.closesInput,
    });
    this.#pty = setting.openPty(invocation, request.cwd);
    // On Windows the process has no id until its first output.
    if (this.#pty.pid) this.#tree.adopt(this.#pty.pid);
    else {
      const waiting = this.#pty.onData(() => {
        waiting.dispose();
        this.#tree.adopt(this.#pty.pid);
      });
    }
    const savedPath = join(setting.outputDirectory, `${this.id}.txt`);
    this.output = new CommandOutput(savedPath, (answer) => this.#keyboard.sendUnasked(answer));
    this.#keyboard = new Keyboard(this.#pty, this.output);
    if (setting.attended) {
      this.#watch = new InputWatch({
        members: () => this.#tree.members(),
        cursorLine: () => this.output.screen.cursorLine,
        // In the background it is more likely a dashboard than an editor.
        isFullScreen: () => this.output.screen.isCovered && !this.backgroundedBy,
        onChange: () => setting.onChange(),
      });
    } else this.#keyboard.keepEndingInput();

    this.#pty.onData((data) => this.#receive(data));
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#isPtyOpen = false;
      this.#keyboard.close();
      this.#ptyClosed.resolve();
      void this.#shellExited(signal ? 128 + signal : exitCode);
    });
  }

  /** Settles when no call need wait any longer: the command has ended, or runs on in the background. */
  get returned(): Promise<void> {
    return this.#returned.promise;
  }

  get ended(): Promise<void> {
    return this.#ended.promise;
  }

  get isOver(): boolean {
    return this.#endedAt !== undefined;
  }

  get state(): JobSummary['state'] {
    if (this.isOver) return this.stoppedBy ? 'stopped' : 'ended';
    return this.#watch?.isWaiting ? 'waiting' : 'running';
  }

  get summary(): JobSummary {
    return {
      id: this.id,
      chatId: this.request.chatId,
      command: ellipsize(this.request.command, 500),
      description: ellipsize(this.request.description, 200),
      state: this.state,
      isInteractive: !this.isOver && Boolean(this.#watch?.hasWaited),
      inBackground: this.backgroundedBy !== undefined,
      exitCode: this.exitCode,
      columns: this.output.screen.columns,
      startedAt: this.#startedAt,
      endedAt: this.#endedAt,
    };
  }

  members(): Promise<number[]> {
    return this.#tree.members();
  }

  /** What the model has yet to hear of the sandbox's doings. `output` is what it is about to read. */
  async takeNotes(output: string): Promise<string[]> {
    return (await this.#setting.enclosure?.takeNotes(output)) ?? [];
  }

  write(data: string): Promise<void> {
    this.#watch?.noteActivity();
    return this.#keyboard.type(data);
  }

  resize(columns: number): void {
    if (this.isOver || !this.#isPtyOpen) return;
    this.output.screen.columns = Math.max(columns, MIN_COMMAND_COLUMNS);
    resizePty(this.#pty, this.output.screen.columns, TERMINAL_SIZE.rows);
  }

  moveToBackground(by: Actor): void {
    if (this.isOver || this.backgroundedBy || this.stoppedBy) return;
    this.backgroundedBy = by;
    this.#returned.resolve();
    this.#setting.onChange();
  }

  /** Ends every process of the command. */
  async stop(by: Actor): Promise<void> {
    if (!this.isOver) {
      this.stoppedBy ??= by;
      // The end marker follows the last output. Without one, the shell had yet to start, and another round ends it.
      for (let round = 0; round < 3; round++) {
        await this.#tree.end({ besidesLeader: true });
        await this.#drain();
        if (this.exitCode !== undefined) break;
      }
      await this.#tree.end({ besidesLeader: true });
      this.#finish();
    }
    await Promise.all([this.output.close(), endsInTime(this.#ptyClosed.promise, { ms: 1000 })]);
  }

  #receive(data: string): void {
    if (this.isOver) return;
    const { output, exitCode } = this.#marker.scan(data);
    if (output) {
      this.output.screen.write(output);
      if (this.#setting.attended) this.feed.push(output);
      else this.#watchFullScreen();
      this.#watch?.noteActivity();
    }
    if (exitCode === undefined) return;
    this.#nextMarker.resolve();
    this.#nextMarker = Promise.withResolvers();
    void this.#shellExited(exitCode);
  }

  #watchFullScreen(): void {
    if (this.output.screen.isCovered) {
      this.#fullScreenTimer ??= setTimeout(() => this.moveToBackground('app'), FULL_SCREEN_MS).unref();
    } else {
      clearTimeout(this.#fullScreenTimer);
      this.#fullScreenTimer = undefined;
    }
  }

  /** Waits for the output so far. Processes that outlive the shell print after its end marker, so this sends a second one. */
  async #drain(): Promise<void> {
    if (this.isOver) return;
    const arrived = this.#nextMarker.promise;
    if (this.exitCode !== undefined && this.#isPtyOpen) await printTo(this.#pty, this.#marker.text(this.exitCode));
    await endsInTime(Promise.race([arrived, this.ended]), { ms: MARKER_WAIT_MS });
  }

  async #shellExited(exitCode: number): Promise<void> {
    if (this.exitCode !== undefined) return;
    this.exitCode = exitCode;
    const exitedAt = performance.now();
    let hadSurvivors = false;
    for (let pause = 2; !this.isOver; pause = Math.min(pause * 1.5, SLOWEST_LOOK_MS)) {
      if ((await this.#tree.members({ besidesLeader: true })).length === 0) break;
      if (!hadSurvivors && this.backgroundedBy) this.#setting.onChange();
      hadSurvivors = true;
      if (performance.now() - exitedAt > STRAGGLER_MS) this.moveToBackground('app');
      await endsInTime(this.ended, { ms: pause });
    }
    if (hadSurvivors) await this.#drain();
    this.#finish();
  }

  #finish(): void {
    if (this.isOver) return;
    this.#endedAt = Date.now();
    this.#watch?.stop();
    this.#keyboard.close();
    if (this.#isPtyOpen) sendSignal(this.#pty.pid, 'SIGKILL');
    this.#tree.release();
    this.feed.end();
    void this.output.close();
    this.#returned.resolve();
    this.#ended.resolve();
    this.#setting.onChange();
  }
}
