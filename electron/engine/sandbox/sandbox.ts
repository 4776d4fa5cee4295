import { execFile } from 'node:child_process';
import type { SandboxState } from '#shared/permissions.ts';
import type { Environment, WorkspaceContext } from '../../base/context.ts';
import { findProgram } from '../../base/find-program.ts';
import { bubblewrapArguments } from './bubblewrap.ts';
import type { Confinement } from './confinement.ts';
import { seatbeltArguments } from './seatbelt.ts';

const PROBE_TIMEOUT_MS = 5000;

export interface Sandbox {
  state: SandboxState;
  /** The command line that goes before a command. Empty when there is no sandbox. */
  wrap(confinement: Confinement): string[];
}

const none = (detail: string): Sandbox => ({ state: { available: false, detail }, wrap: () => [] });

function candidate(root: string, env: Environment): Sandbox {
  if (env.LATHE_SANDBOX?.toLowerCase() === 'off') return none('It is turned off by LATHE_SANDBOX=off.');
  if (process.platform === 'darwin') {
    const wrap = (confinement: Confinement) => ['/usr/bin/sandbox-exec', ...seatbeltArguments(confinement)];
    return { state: { available: true, detail: 'Seatbelt' }, wrap };
  }
  if (process.platform !== 'linux') return none('Lathe has no sandbox for this operating system.');
  const program = findProgram('bwrap', root, root, env);
  if (!program || program.isProjects) return none('bubblewrap is not installed. Install it, then restart Lathe.');
  const wrap = (confinement: Confinement) => [program.path, ...bubblewrapArguments(confinement)];
  return { state: { available: true, detail: 'bubblewrap' }, wrap };
}

/** Finds the system's sandbox and tries it: an installed one may still be forbidden. */
export async function probeSandbox(context: WorkspaceContext): Promise<Sandbox> {
  const env = await context.environment();
  const sandbox = candidate(context.root, env);
  const [program, ...options] = sandbox.wrap({});
  if (!program) return sandbox;
  return new Promise((settle) => {
    execFile(
      program,
      [...options, '/bin/sh', '-c', ':'],
      { env, cwd: '/', timeout: PROBE_TIMEOUT_MS },
      (error, _out, stderr) => {
        settle(
          error ? none(`${sandbox.state.detail} does not start here: ${stderr.trim() || error.message}`) : sandbox,
        );
      },
    );
  });
}
