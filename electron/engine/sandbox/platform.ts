import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { SandboxState } from '#shared/permissions.ts';
import { messageOf } from '#shared/text.ts';
import type { Environment } from '../../base/context.ts';
import { firstInstalled } from '../../base/find-program.ts';
import { programFolders } from '../../base/paths.ts';
import { withTimeout } from '../../base/timeout.ts';
import { bubblewrapArguments, READ_ONLY_ARGUMENTS } from './bubblewrap.ts';
import { Namespaces, type Programs } from './namespaces.ts';
import { readOnlySeatbelt, SANDBOX_EXEC } from './seatbelt.ts';
import { thisInstallation, whyWithheld } from './withheld.ts';

const PROBE_TIMEOUT_MS = 10_000;

export interface Platform {
  state: SandboxState;
  /** What a chat has to itself, from one command to the next. Without `tmp` or `loopback`, commands use the user's. */
  keeps: ('tmp' | 'loopback' | 'processes')[];
  /** Goes before a command that is to write nothing, and needs no chat. Empty when there is no sandbox. */
  readOnlyWrapper: string[];
  /** Only on Linux. */
  programs?: Programs;
}

const none = (detail: string): Platform => ({ state: { available: false, detail }, keeps: [], readOnlyWrapper: [] });

async function tryWrapper([program = '', ...options]: string[], env: Environment): Promise<void> {
  await promisify(execFile)(program, [...options, '/bin/sh', '-c', ':'], { env, cwd: '/' }).catch(
    (error: Error & { stderr?: string }) => Promise.reject(new Error(error.stderr?.trim() || error.message)),
  );
}

async function tryBubblewrap(programs: Programs, env: Environment): Promise<Platform> {
  const namespaces = await Namespaces.open(programs, []);
  const options = bubblewrapArguments({ writable: [], readOnly: [], hidden: [], shown: [] }, [], '/');
  await tryWrapper([...namespaces.join('all'), programs.bwrap, ...options], env).finally(() => void namespaces.close());
  return {
    state: { available: true, detail: 'bubblewrap' },
    keeps: ['tmp', 'loopback', 'processes'],
    readOnlyWrapper: [programs.bwrap, ...READ_ONLY_ARGUMENTS],
    programs,
  };
}

async function trySeatbelt(env: Environment): Promise<Platform> {
  const readOnlyWrapper = [SANDBOX_EXEC, ...readOnlySeatbelt()];
  await tryWrapper(readOnlyWrapper, env);
  return { state: { available: true, detail: 'Seatbelt (untried)' }, keeps: [], readOnlyWrapper };
}

const tried = (name: string, attempt: Promise<Platform>, whyNot?: () => string | undefined) =>
  withTimeout(attempt, { ms: PROBE_TIMEOUT_MS }).catch((error: unknown) =>
    none(whyNot?.() ?? `${name} does not start here: ${messageOf(error)}`),
  );

/** Finds the system's sandbox and tries it: an installed one may still be forbidden. */
export async function probePlatform(root: string, env: Environment): Promise<Platform> {
  if (env.LATHE_SANDBOX?.toLowerCase() === 'off') return none('It is turned off by LATHE_SANDBOX=off.');
  if (process.platform === 'darwin') return tried('Seatbelt', trySeatbelt(env));
  if (process.platform !== 'linux') return none('Lathe has no sandbox for this operating system.');
  const folders = [...programFolders(root, env.PATH), '/usr/bin', '/bin'];
  const [bwrap, nsenter, bash] = ['bwrap', 'nsenter', 'bash'].map((name) => firstInstalled([name], folders, '/'));
  if (bwrap && nsenter && bash) {
    return tried('bubblewrap', tryBubblewrap({ bwrap, nsenter, bash }, env), () => whyWithheld(thisInstallation()));
  }
  const missing = bwrap ? (bash ? 'nsenter, of util-linux,' : 'bash') : 'bubblewrap';
  return none(`${missing} is not installed. Install it, then restart Lathe.`);
}
