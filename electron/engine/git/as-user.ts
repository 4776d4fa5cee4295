import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { usersGit } from '../../base/git.ts';
import { sendSignal } from '../../base/send-signal.ts';
import { endsInTime } from '../../base/timeout.ts';
import type { Git, WorkTree } from './work-tree.ts';

/** A hook may leave a daemon behind, which never closes git's output. */
const DRAIN_MS = 2000;
const OTHER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/;
const MAX_ERROR_LENGTH = 1000;

/**
 * Git as it would run in the user's terminal, with their hooks, filters and signing. Only for what they have asked
 * for themselves: everything else goes through `runGit`.
 */
export function asUser(tree: WorkTree, signal: AbortSignal, onOutput?: (text: string) => void): Git {
  return async (args, { input, env } = {}) => {
    const [{ program }, variables] = await Promise.all([usersGit(tree.host), tree.host.environment()]);
    const inherited = Object.entries(variables).filter(([name]) => !OTHER_REPOSITORY.test(name));
    signal.throwIfAborted();
    const child = spawn(program, args, {
      cwd: tree.repository.top,
      env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', ...env },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    const stop = () => sendSignal(-(child.pid ?? 0), 'SIGTERM') || child.kill();
    signal.addEventListener('abort', stop);
    let [output, errors] = ['', ''];
    const show = (text: string) => onOutput?.(stripVTControlCharacters(text));
    child.stdout.setEncoding('utf8').on('data', (text: string) => (onOutput ? show(text) : (output += text)));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(-MAX_ERROR_LENGTH);
      show(text);
    });
    // If git ends before it has read everything, its status says why.
    child.stdin.on('error', () => {}).end(input);
    const closed = new Promise((done) => child.on('close', done));
    await once(child, 'exit').finally(() => signal.removeEventListener('abort', stop));
    await endsInTime(closed, { ms: DRAIN_MS });
    if (child.exitCode === 0) return Buffer.from(output);
    signal.throwIfAborted();
    throw new Error(stripVTControlCharacters(errors).trim() || `git ${args[0]} failed.`);
  };
}
