// Decides when to look for protected paths that a command has made, and whose they are. While a job runs in the
// background, the user works in the project too, so a new path counts as the job's only if it wrote to disk just then.
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { EnclosedCommand } from '../../base/enclosure.ts';
import { logFailure } from '../../base/log.ts';
import { imposeQuarantine } from '../../base/quarantine.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';
import type { ProtectedWatch } from './protected-watch.ts';

const LOOK_MS = 1000;
/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/** Linux counts for each process, and adds what its ended children wrote. Elsewhere this is always 0. */
async function bytesWritten(pids: number[]): Promise<number> {
  const reports = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/io`, 'latin1').catch(ignoreSystemError)));
  return reports.reduce((sum, report) => sum + Number(/^write_bytes: (\d+)/m.exec(report ?? '')?.[1] ?? 0), 0);
}

export function guardProtected(watch: ProtectedWatch, command: EnclosedCommand, warn: (note: string) => void) {
  const notes: string[] = [];
  let looking = Promise.resolve();
  let isWatching = false;
  let isOver = false;
  /** Up to this time, the job is known to have written nothing that a look has not seen. */
  let quietUntil = 0;
  let written = 0;

  const isCommands = (madeAt: number) => madeAt >= quietUntil - CLOCK_SLACK_MS;

  async function look(): Promise<void> {
    const began = Date.now();
    const now = isOver ? undefined : await bytesWritten(await command.members());
    const wrote = quietUntil === 0 || now !== written;
    if (wrote) {
      const note = await watch.review(isCommands);
      if (note) {
        notes.push(note);
        warn(note);
      }
    }
    [quietUntil, written] = [began, now ?? 0];
  }
  const queueLook = () => (looking = looking.then(look).catch(logFailure('Looking for protected paths')));

  const lift = imposeQuarantine({
    holds: (path) => isCommands(watch.madeAt(path) ?? -Infinity),
    // A command in the foreground is left alone: a test suite makes repositories, and removes them again.
    settle: () => (isWatching && !isOver ? queueLook() : looking),
  });

  async function keepWatching(): Promise<void> {
    isWatching = true;
    for (;;) {
      await delay(LOOK_MS, undefined, { ref: false });
      if (isOver) return;
      await queueLook();
    }
  }

  return {
    /** The first call comes when the command ends, or goes to the background. */
    async takeNotes(): Promise<string[]> {
      await (isOver ? looking : queueLook());
      if (!isOver && !isWatching) void keepWatching();
      return notes.splice(0);
    },
    close(): void {
      isOver = true;
      void queueLook().then(lift);
    },
  };
}
