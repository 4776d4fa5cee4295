import { statSync } from 'node:fs';
import type { JobSummary, TerminalOutput } from '#shared/api/shell.ts';
import { ellipsize } from '#shared/text.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { chatOutputDirectory } from '../../base/locations.ts';
import { statusOf } from './job-status.ts';
import { Job, type JobRequest, type JobSetting } from './job.ts';
import { OwnShell } from './own-shell.ts';
import { OwnShells } from './own-shells.ts';
import { loadPty } from './pty.ts';

export const MAX_RUNNING_JOBS = 50;
/** This many ended commands keep their terminals, and so do this many ended background jobs. */
const KEPT_WHEN_OVER = 30;

/** A workspace's terminals: the agent's commands and jobs, and the user's own shells. */
export class Terminals {
  readonly ownShells = new OwnShells(() => this.#publishOwn());
  readonly #context: WorkspaceContext;
  readonly #jobs = new Map<string, Job>();
  #news: { job: Job; text: string }[] = [];
  #isClosed = false;

  constructor(context: WorkspaceContext) {
    this.#context = context;
  }

  async start(request: JobRequest, signal: AbortSignal): Promise<Job> {
    const { command, cwd, confine } = request;
    const setting = await this.#prepare(cwd);
    let job: Job | undefined;
    const enclosure = await confine?.({ command, cwd, members: async () => (await job?.members()) ?? [] });
    try {
      signal.throwIfAborted();
      job = this.#launch(request, { ...setting, enclosure });
      return job;
    } finally {
      if (job) void job.ended.then(() => enclosure?.close());
      else enclosure?.close();
    }
  }

  #launch(request: JobRequest, setting: Pick<JobSetting, 'openPty' | 'environment' | 'enclosure'>): Job {
    if (this.#isClosed) throw new Error('The project is closed.');
    const running = this.runningJobs().map(({ id }) => id);
    if (running.length >= MAX_RUNNING_JOBS) {
      throw new Error(
        `${MAX_RUNNING_JOBS} jobs are running, the most there can be. End one first: ${running.join(', ')}.`,
      );
    }
    const job = new Job(request, {
      ...setting,
      outputDirectory: chatOutputDirectory(this.#context.dataDir, request.chatId),
      attended: this.#context.capabilities.showsTerminals ?? false,
      onChange: () => this.#publish(),
    });
    this.#jobs.set(job.id, job);
    void job.ended.then(() => this.#retire(job));
    this.#publish();
    return job;
  }

  job(id: string): Job {
    const job = this.#jobs.get(id.trim());
    if (job) return job;
    throw new Error(`There is no job "${ellipsize(id, 40)}". Jobs end when Lathe quits, and old ones are forgotten.`);
  }

  list(): JobSummary[] {
    return [...this.#jobs.values()].map((job) => job.summary);
  }

  runningJobs(): JobSummary[] {
    return [...this.#jobs.values()].filter((job) => !job.isOver).map((job) => job.summary);
  }

  /** A line for each of the chat's jobs that has ended without the model's knowing. */
  takeNews(chatId: string): string[] {
    const mine = this.#news.filter(({ job }) => job.request.chatId === chatId);
    this.#news = this.#news.filter((news) => !mine.includes(news));
    return mine.filter(({ job }) => !job.isEndReported).map(({ text }) => text);
  }

  terminal(id: string): Job | OwnShell | undefined {
    return this.ownShells.find(id) ?? this.#jobs.get(id);
  }

  async read(id: string, from: number): Promise<TerminalOutput> {
    return (
      (await this.terminal(id)?.feed.read(from)) ?? {
        data: '',
        next: from,
        skipped: false,
        replayed: false,
        ended: true,
      }
    );
  }

  async openOwnShell({ unlessOpen }: { unlessOpen: boolean }): Promise<string> {
    const { openPty, environment } = await this.#prepare(this.#context.root);
    const open = unlessOpen && this.ownShells.list().find(({ hasEnded }) => !hasEnded);
    if (!open) return this.ownShells.add(() => new OwnShell(openPty, environment, this.#context.root));
    // A page that was reloaded does not know of it.
    this.#publishOwn();
    return open.id;
  }

  /** Ends every process that the chat started. */
  async stopChat(chatId: string): Promise<void> {
    const jobs = [...this.#jobs.values()].filter((job) => job.request.chatId === chatId);
    await Promise.all(jobs.map((job) => job.stop('user')));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.ownShells.closeAll(), ...[...this.#jobs.values()].map((job) => job.stop('app'))]);
    this.#publishWork();
  }

  async #prepare(cwd: string) {
    const [openPty, environment] = await Promise.all([loadPty(), this.#context.environment()]);
    if (this.#isClosed) throw new Error('The project is closed.');
    const found = statSync(cwd, { throwIfNoEntry: false });
    if (!found?.isDirectory()) throw new Error(found ? `${cwd} is not a folder.` : `The folder ${cwd} does not exist.`);
    return { openPty, environment };
  }

  #retire(job: Job): void {
    const isJob = (one: Job) => one.backgroundedBy !== undefined;
    if (isJob(job)) {
      const name = `${job.id} (${ellipsize(job.request.description || job.request.command, 80)})`;
      this.#news.push({
        job,
        text: `Background job ${name} has ended. ${statusOf(job)} job_output has its last output.`,
      });
    }
    const others = [...this.#jobs.values()].filter((one) => one !== job && one.isOver && isJob(one) === isJob(job));
    for (const old of others.slice(0, 1 - KEPT_WHEN_OVER)) this.#jobs.delete(old.id);
  }

  #publish(): void {
    this.#publishWork();
    if (this.#context.capabilities.showsTerminals && !this.#isClosed) this.#context.emit('shell.changed', this.list());
  }

  #publishOwn(): void {
    this.#publishWork();
    if (!this.#isClosed) this.#context.emit('shell.ownChanged', this.ownShells.list());
  }

  #publishWork(): void {
    const { capabilities, root } = this.#context;
    if (!capabilities.showsTerminals) return;
    const programs = this.ownShells.list().flatMap(({ program }) => program ?? []);
    this.#context.emit('shell.work', { root, jobs: this.runningJobs().length, programs });
  }
}
