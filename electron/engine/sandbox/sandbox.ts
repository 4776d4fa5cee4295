import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { SandboxState } from '#shared/permissions.ts';
import type { Environment, WorkspaceContext } from '../../base/context.ts';
import { findProgram } from '../../base/find-program.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { HOME_SECRETS, isSecret } from '../../base/secret-names.ts';
import { isFolder } from '../bash-analysis/programs/call.ts';
import type { Step } from '../bash-analysis/steps.ts';
import type { Execution } from '../permissions/effects.ts';
import type { Policy } from '../permissions/policy.ts';
import { settingsFolders, withTarget } from '../permissions/protected-paths.ts';
import { denyRuleOn } from '../permissions/rules.ts';
import { bubblewrapArguments } from './bubblewrap.ts';
import type { Confinement } from './confinement.ts';
import { watchProtected } from './protected-watch.ts';
import { seatbeltArguments } from './seatbelt.ts';

const PROBE_TIMEOUT_MS = 5000;
const SECRET_VARIABLE = /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS|KEY|APIKEY|AUTH_SOCK)(_|$)/i;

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
      (error, _out, said) => {
        settle(error ? none(`${sandbox.state.detail} does not start here: ${said.trim() || error.message}`) : sandbox);
      },
    );
  });
}

/** The well-known ones, and files with a secret's name at the folder's top or among those that the command names. */
async function homeSecrets(home: string, root: string, steps: Step[]): Promise<string[]> {
  const top = (await readdir(home).catch(() => [])).map((name) => join(home, name));
  const named = steps.flatMap(({ accesses }) => accesses.map(({ path }) => path));
  const files = [...new Set([...top, ...named])].filter(
    (path) => isInside(home, path) && !isInside(root, path) && isSecret(path) && !isFolder(path),
  );
  return [...HOME_SECRETS.map((name) => join(home, name)), ...files];
}

const isReal = (path: string) => withTarget(path).every((one) => one === path);

/** How "Sandboxed auto" runs a command. One that is harmless gets the project without `writes`. */
export async function confineToProject(
  sandbox: Sandbox,
  { root, rules, readable, protectedPlaces }: Policy,
  context: WorkspaceContext,
  steps: Step[],
  writes: boolean,
): Promise<Pick<Execution, 'wrapper' | 'confined' | 'review'>> {
  const env = await context.environment();
  const denied = rules.flatMap(({ effect, subject }) =>
    effect === 'deny' && subject.kind === 'path' ? [subject.path] : [],
  );
  const secrets = [
    context.dataDir,
    ...settingsFolders(env),
    ...(await homeSecrets(resolvePath(root, env.HOME ?? homedir()), root, steps)),
  ];
  const hidden = [
    ...secrets.map((path) => resolvePath(root, path)),
    ...denied.filter((path) => denyRuleOn(rules, 'bash', path, 'content')),
  ];
  const programFolders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const shown = [...readable, ...programFolders].filter((path) => !denyRuleOn(rules, 'bash', path, 'content'));
  const inProject = (paths: string[]) =>
    paths
      .flatMap(withTarget)
      .map((path) => (isInside(path, root) ? root : path))
      .filter((path) => isInside(root, path));
  const unwritable = inProject([
    ...protectedPlaces,
    ...denied.filter((path) => denyRuleOn(rules, 'bash', path, 'write')),
  ]);
  const watch = writes ? await watchProtected(root, unwritable) : undefined;
  // A mount on a link would land on its target, which is listed too if it lies in the project.
  const readOnly = watch ? [...new Set([...unwritable, ...inProject(watch.existing)])].filter(isReal) : [root];
  const unset = Object.keys(env).flatMap((name) => (SECRET_VARIABLE.test(name) ? ['-u', name] : []));
  return {
    wrapper: [...sandbox.wrap({ project: { root, readOnly, hidden, shown } }), '/usr/bin/env', ...unset],
    confined: writes,
    async review(undo) {
      const note = await watch?.review(undo);
      if (note) context.warn(note);
      return note;
    },
  };
}
