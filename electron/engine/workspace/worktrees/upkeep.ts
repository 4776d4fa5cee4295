import { messageOf } from '#shared/text.ts';
import type { WorkspaceContext } from '../../../base/context.ts';
import { logFailure } from '../../../base/log.ts';
import { endsInTime } from '../../../base/timeout.ts';
import type { ConfigSource } from '../../config/config.ts';
import { causeOf } from '../../files/write.ts';
import type { LanguageServers } from '../../lsp/language-servers.ts';
import type { McpServers } from '../../mcp/servers.ts';
import type { Terminals } from '../../terminal/terminals.ts';
import { jobResult } from '../../tools/job-result.ts';
import type { Worktree } from './worktree.ts';

interface Parts {
  config: ConfigSource;
  terminals: Terminals;
  lsp: LanguageServers;
  mcp: McpServers;
}

const RETURNS = {
  removed: 'The worktree had been removed, and is back with your files as you left them.',
  deleted: 'The worktree had been deleted. It is back as it was when the last turn ended, without its ignored files.',
};

/** What a workspace does for being a worktree: it is made ready before a turn, and saved after it. */
export class WorktreeUpkeep {
  readonly #context: WorkspaceContext;
  readonly #worktree: Worktree;
  readonly #parts: Parts;
  readonly #closing = new AbortController();
  readonly #news: string[] = [];
  #preparing?: Promise<void>;
  #saved: Promise<unknown> = Promise.resolve();

  constructor(context: WorkspaceContext, worktree: Worktree, parts: Parts) {
    this.#context = context;
    this.#worktree = worktree;
    this.#parts = parts;
  }

  /** For the system prompt. */
  get description(): string {
    return (
      `This is a git worktree of your own, made from the user's folder, ${this.#context.projectRoot}. ` +
      'Work only here: the user brings your changes to their folder, committed or not.'
    );
  }

  /** Settles when the dependencies are there, and the set-up command has ended. */
  get ready(): Promise<void> {
    return this.#preparing ?? Promise.resolve();
  }

  async beforeTurn(signal: AbortSignal): Promise<void> {
    if (this.#preparing && this.#worktree.state === 'copying') return;
    const wasGone = await this.#worktree.open(signal);
    if (wasGone) this.#news.push(RETURNS[wasGone]);
    if (wasGone === 'deleted') this.#context.warn(RETURNS.deleted);
  }

  afterTurn(): void {
    this.#saved = this.#saved.then(() => this.#worktree.save()).catch(logFailure('Saving a worktree'));
  }

  /** Starts what is left to prepare, without waiting for it. */
  prepare(chatId: string): void {
    if (!this.#preparing && this.#worktree.state === 'copying') {
      this.#show({ isPreparing: true });
      this.#preparing = this.#prepare(chatId)
        .catch((error: unknown) => {
          if (!this.#closing.signal.aborted) this.#report(`The worktree could not be set up: ${messageOf(error)}`);
        })
        .finally(() => {
          this.#preparing = undefined;
          this.#show({ isPreparing: false });
        });
    }
  }

  takeNews(): string[] {
    return this.#news.splice(0);
  }

  /**
   * Runs a command of the user's or of Lathe's outside the sandbox, where the user sees it and can type. One that `mayRunOn` is
   * not waited for once the user sends it to the background.
   */
  async runInSight(
    chatId: string,
    title: string,
    command: string,
    { mayRunOn = false } = {},
  ): Promise<{ failed: boolean; output: string }> {
    const { root: cwd, projectRoot } = this.#context;
    const request = { chatId, command, description: title, cwd, wrapper: [], env: { LATHE_PROJECT_ROOT: projectRoot } };
    const job = await this.#parts.terminals.start(request, this.#closing.signal);
    this.#show({ job: { shellId: job.id, title } });
    await job.returned;
    // Not `ended`: a command that leaves an agent or a daemon behind never ends.
    const runsOn = mayRunOn && job.backgroundedBy === 'user';
    while (!runsOn && job.exitCode === undefined && !job.isOver) await endsInTime(job.ended, { ms: 250 });
    const failed = !runsOn && job.exitCode !== 0;
    if (!failed) this.#show({ job: undefined });
    return { failed, output: (await jobResult(job, '(no output)')).content };
  }

  async close(turnsEnded: Promise<void>): Promise<void> {
    this.#closing.abort();
    await turnsEnded;
    await Promise.all([this.#preparing, this.#saved]);
  }

  #show(progress: Partial<Pick<Worktree, 'isPreparing' | 'job'>>): void {
    Object.assign(this.#worktree, progress);
    this.#worktree.onChange();
  }

  #report(text: string, details = ''): void {
    this.#context.warn(text);
    this.#news.push(`${text}\n${details}`.trim());
  }

  async #prepare(chatId: string): Promise<void> {
    const { config, lsp, mcp } = this.#parts;
    const { signal } = this.#closing;
    for (const { path, error } of await this.#worktree.copyDependencies(signal))
      this.#report(`${path} was not copied to the worktree: ${causeOf(error)}.`);
    const setup = config.current.worktreeSetup;
    // It would run the chat's own scripts outside the sandbox.
    if (setup && this.#worktree.record.isRemade)
      this.#news.push(`The worktree's set-up has not been run again: ${setup}`);
    else if (setup) {
      const { failed, output } = await this.runInSight(chatId, 'Setting up the worktree', setup, { mayRunOn: true });
      signal.throwIfAborted();
      if (failed) this.#report(`The worktree's set-up command failed: ${setup}`, output);
    }
    this.#worktree.change({ state: 'ready' });
    // Those that started early did not find the dependencies.
    const languageServers = lsp.statuses().filter(({ state }) => state !== 'stopped' && state !== 'untrusted');
    const failedServers = mcp.status().filter(({ state }) => state === 'failed');
    for (const { id } of languageServers) lsp.restart(id).catch(logFailure('Restarting a language server'));
    for (const { name } of failedServers) mcp.get(name).start().catch(logFailure('Restarting an MCP server'));
  }
}
