import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import type { Environment } from '../../base/context.ts';
import { sendSignal } from '../../base/send-signal.ts';
import { MARK_NAME, markByLimit } from './marks.ts';
import { listProcesses, listProcessesAfter } from './process-list.ts';
import { unwatch, watch } from './watchdog.ts';

/** How long a process has to clean up before it is killed. */
const GRACE_MS = 1000;
/** A process stuck in the kernel, or one that became another user's, is not waited for beyond this. */
const GIVE_UP_MS = 3000;
/** The system cannot run through all process ids and start again within this time. */
const YOUNG_MS = 1000;

let treeCount = 0;

/**
 * A child that leads its own session, and all that it starts. A descendant is known by its session, by its parent, or
 * by a mark, which outlasts `setsid` and a double fork.
 */
export class ProcessTree {
  readonly #mark = `${++treeCount}`;
  /** To be added to the child's environment. */
  readonly env: Environment = { [MARK_NAME]: this.#mark };
  /** To be run first by a child that is bash. */
  readonly prologue = markByLimit(this.#mark);
  #leader: number | undefined;
  #started = 0;
  #known = new Set<number>();
  #ending: Promise<void> | undefined;

  adopt(leader: number): void {
    this.#leader = leader;
    this.#started = performance.now();
    watch(leader);
  }

  /** The living members. With `besidesLeader`, a young tree is listed far faster. */
  async members({ besidesLeader = false } = {}): Promise<number[]> {
    const leader = this.#leader;
    if (leader === undefined) return [];
    if (process.platform === 'win32') return !besidesLeader && sendSignal(leader, 0) ? [leader] : [];
    const isYoung = performance.now() - this.#started < YOUNG_MS;
    const all = await (besidesLeader && isYoung ? listProcessesAfter(leader) : listProcesses());
    // While the tree is being ended, a member stays one although its parent has gone.
    const isOurs = all.filter((one) => one.mark === this.#mark || one.leader === leader || this.#known.has(one.pid));
    const members = new Set(isOurs.map(({ pid }) => pid));
    const children = Map.groupBy(all, ({ parent }) => parent);
    for (const pid of members) for (const child of children.get(pid) ?? []) members.add(child.pid);
    return [...members].filter((pid) => !besidesLeader || pid !== leader);
  }

  /** Asks the members to end, then kills those that remain. Never rejects. */
  end({ besidesLeader = false } = {}): Promise<void> {
    return (this.#ending ??= this.#end(besidesLeader).finally(() => (this.#ending = undefined)));
  }

  /** Stops tracking the tree. */
  release(): void {
    if (this.#leader !== undefined) unwatch(this.#leader);
    this.#leader = undefined;
  }

  async #end(besidesLeader: boolean): Promise<void> {
    const leader = this.#leader;
    if (leader === undefined) return;
    if (process.platform === 'win32') {
      const taskkill = `${process.env.SystemRoot}\\System32\\taskkill.exe`;
      return new Promise((done) => execFile(taskkill, ['/T', '/F', '/PID', `${leader}`], () => done()));
    }
    const began = performance.now();
    for (let pause = 4; performance.now() - began < GIVE_UP_MS; pause = Math.min(pause * 2, 100)) {
      const members = (await this.members()).filter((pid) => !besidesLeader || pid !== leader);
      if (members.length === 0) return;
      const isOverdue = performance.now() - began > GRACE_MS;
      for (const pid of members) {
        if (isOverdue) sendSignal(pid, 'SIGKILL');
        // A suspended process has to run in order to hear the request.
        else if (!this.#known.has(pid) && sendSignal(pid, 'SIGTERM')) sendSignal(pid, 'SIGCONT');
      }
      this.#known = new Set(members);
      await delay(pause);
    }
  }
}
