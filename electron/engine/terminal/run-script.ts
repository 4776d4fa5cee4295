import { finished } from 'node:stream/promises';
import type { Environment } from '../../base/context.ts';
import { withTimeout } from '../../base/timeout.ts';
import { findBash } from './bash.ts';
import { spawnServer } from './spawn-server.ts';

const MAX_OUTPUT_BYTES = 1_000_000;

export interface ScriptRequest {
  script: string;
  /** `$0`, and then the arguments. */
  args?: string[];
  cwd: string;
  env: Environment;
  input?: string;
  seconds: number;
  signal?: AbortSignal;
}

export interface ScriptOutcome {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs bash with no terminal, and ends whatever it leaves running. Throws if it cannot start, floods or is too slow. */
export async function runScript(request: ScriptRequest): Promise<ScriptOutcome> {
  const { script, args = [], cwd, env, input, seconds, signal } = request;
  signal?.throwIfAborted();
  const running = await spawnServer(findBash(env), ['--noprofile', '--norc', '-c', script, ...args], { cwd, env });
  const { stdin, stdout, stderr } = running.child;
  const chunks: Buffer[] = [];
  let size = 0;
  stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_OUTPUT_BYTES) stdout.destroy(new Error('It printed more than 1 MB.'));
  });
  stdin.end(input);
  try {
    const ended = Promise.all([running.exited, finished(stdout), finished(stderr)]);
    const [{ code }] = await withTimeout(ended, { ms: seconds * 1000, signal });
    return { code, stdout: Buffer.concat(chunks).toString(), stderr: running.stderr().trim() };
  } catch (error) {
    await running.stop();
    throw error;
  }
}
