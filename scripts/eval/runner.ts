import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { RunEvent } from '#shared/run-events.ts';
import type { Task } from './task.ts';

const LAUNCHER = resolve(import.meta.dirname, '../../resources/bin/lathe');
const CHECK_SECONDS = 30;
const CHECK_PRELUDE = `import assert from 'node:assert/strict';
  import { readFileSync } from 'node:fs';
  const read = (path) => readFileSync(path, 'utf8');
  const load = (path) => import('./' + path);`;

export interface Outcome {
  task: string;
  solved: boolean;
  steps: number;
  failedCalls: number;
  tokens: number;
  /** Absent when the price of some reply is unknown. */
  cost?: number;
  /** Why the turn did not end by itself. */
  error?: string;
}

export interface RunSettings {
  model?: string;
  env: NodeJS.ProcessEnv;
  /** How long one task may take. */
  minutes?: number;
  /** A folder for each task's `--json` events. */
  transcripts?: string;
}

export function writeProject(root: string, { files }: Task): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** It runs the model's code, which therefore gets no keys from the environment. */
export const passes = (root: string, { check }: Task): boolean =>
  spawnSync(process.execPath, ['--input-type=module', '--eval', CHECK_PRELUDE + check], {
    cwd: root,
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'ignore',
    timeout: CHECK_SECONDS * 1000,
    killSignal: 'SIGKILL',
  }).status === 0;

function tally(events: RunEvent[]): Omit<Outcome, 'task' | 'solved'> {
  const replies = events.filter((event) => event.type === 'reply');
  // Searches and summaries cost too.
  const asides = events.flatMap((event) =>
    event.type === 'result' || event.type === 'compaction' ? (event.usage ?? []) : [],
  );
  const usages = [...replies.map(({ usage }) => usage), ...asides];
  const sum = (values: (number | undefined)[]) => values.reduce<number>((total, value = 0) => total + value, 0);
  const costs = usages.map((usage) => usage?.cost_usd);
  return {
    steps: replies.length,
    failedCalls: events.filter((event) => event.type === 'result' && event.outcome !== 'done').length,
    tokens: sum(
      usages.flatMap((usage) => [
        usage?.input_tokens,
        usage?.cache_read_tokens,
        usage?.cache_write_tokens,
        usage?.output_tokens,
      ]),
    ),
    cost: costs.includes(undefined) ? undefined : sum(costs),
  };
}

/** Gives the task to `lathe run` in a scratch folder. Throws when the model never answers, as for a bad key. */
export async function runTask(task: Task, { model, env, minutes = 10, transcripts }: RunSettings): Promise<Outcome> {
  const scratch = mkdtempSync(join(tmpdir(), 'lathe-eval-'));
  const root = join(scratch, 'project');
  try {
    writeProject(root, task);
    const child = spawn(LAUNCHER, ['run', '--json', '--yolo', ...(model ? ['--model', model] : []), task.prompt], {
      cwd: root,
      // Its chats stay out of the user's own, while the settings in Crush's data folder still apply.
      env: {
        CRUSH_GLOBAL_DATA: join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'crush'),
        ...env,
        XDG_DATA_HOME: join(scratch, 'data'),
      },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: minutes * 60_000,
      killSignal: 'SIGINT',
    });
    const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    if (transcripts) {
      mkdirSync(transcripts, { recursive: true });
      writeFileSync(join(transcripts, `${task.name}.jsonl`), output);
    }
    const events = output.split('\n').flatMap((line) => (line ? [JSON.parse(line) as RunEvent] : []));
    const notice = events.filter((event) => event.type === 'notice').findLast(({ level }) => level === 'error');
    const cause = child.killed ? `Stopped after ${minutes} minutes.` : (notice?.text ?? errors.trim());
    if (!child.killed && !events.some(({ type }) => type === 'reply')) throw new Error(cause);
    return {
      task: task.name,
      solved: passes(root, task),
      ...tally(events),
      error: child.exitCode === 0 ? undefined : cause,
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
