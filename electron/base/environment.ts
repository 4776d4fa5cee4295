import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import type { Environment } from './context.ts';
import { userFolders } from './locations.ts';
import { logError } from './log.ts';
import { sendSignal } from './send-signal.ts';
import { endsInTime } from './timeout.ts';

const LOGIN_TIMEOUT_MS = 5000;
const LOGIN_GRACE_MS = 1000;
const MAX_LOGIN_OUTPUT = 4_000_000;

/** Set by Electron, its launcher or an AppImage. The user's own, such as ELECTRON_MIRROR, stay. */
const APP_VARIABLE =
  /^(ELECTRON_(RUN_AS_NODE|NO_ASAR|NO_ATTACH_CONSOLE)|CHROME_(DESKTOP|CRASHPAD_PIPE_NAME)|ORIGINAL_XDG_CURRENT_DESKTOP|FC_FONTATIONS|APPDIR|APPIMAGE|ARGV0|OWD)$/;
/** These describe the shell that printed them, not the user. */
const SHELL_STATE = /^(_|PWD|OLDPWD|SHLVL|PS1)$/;

export function without(env: NodeJS.ProcessEnv, names: RegExp): Environment {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value === undefined || names.test(name) ? [] : [[name, value]])),
  );
}

/** What the user's programs should get of the app's environment. */
export function forPrograms(given: NodeJS.ProcessEnv, platform = process.platform): Environment {
  const desktop = given.ORIGINAL_XDG_CURRENT_DESKTOP;
  const env: Environment = { ...without(given, APP_VARIABLE), ...(desktop && { XDG_CURRENT_DESKTOP: desktop }) };
  // The Dock sets no locale, and without one `ls` and git escape every accent.
  if (platform === 'darwin' && !env.LC_ALL && !env.LC_CTYPE) env.LANG ||= 'en_US.UTF-8';
  if (platform !== 'win32') return env;
  // Windows spells it `Path`, which only `process.env` itself finds under any spelling.
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.replace(/^path$/i, 'PATH'), value]));
}

export const userShell = (env: Environment): string => env.SHELL || userInfo().shell || '/bin/sh';

function parseVariables(listing: string): Environment {
  const entries = listing.split('\0').flatMap((entry) => {
    const equals = entry.indexOf('=');
    return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)] as const] : [];
  });
  return without(Object.fromEntries(entries), SHELL_STATE);
}

async function askShell(
  env: Environment,
  isInteractive: boolean,
  timeout: number,
  grace: number,
): Promise<Environment | undefined> {
  const shell = userShell(env);
  // A profile may print anything, so the listing is fenced.
  const fence = randomUUID();
  const script = `echo ${fence}; /usr/bin/env -0; echo ${fence}\n`;
  const flags = shell.endsWith('csh') ? ['-i'] : ['-i', '-l'];
  const child = spawn(shell, isInteractive ? [...flags, '-c', script.trim()] : ['-l'], {
    cwd: userFolders(env).home,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  // On standard input, the script also reaches a shell that the profile puts in this one's place.
  // A shell that exits without reading it breaks the pipe, which is no fault.
  child.stdin.on('error', () => {}).end(isInteractive ? '' : script);
  let found: Environment | undefined;
  const answered = new Promise<void>((resolve) => {
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-MAX_LOGIN_OUTPUT);
      const parts = output.split(`${fence}\n`);
      if (parts.length <= 2) return;
      found = parseVariables(parts.at(-2) ?? '');
      resolve();
    });
    child.on('error', (error) => resolve(logError('Starting the login shell', error))).on('close', () => resolve());
  });
  if (!(await endsInTime(answered, { ms: timeout })) && child.pid) {
    // An interactive shell ignores this, and goes on with the profile once the step that hung has ended.
    sendSignal(-child.pid, 'SIGTERM');
    if (!(await endsInTime(answered, { ms: grace }))) sendSignal(-child.pid, 'SIGKILL');
  }
  child.stdout.destroy();
  child.unref();
  return found;
}

/** What the user's profile exports, or nothing if it fails or takes too long. */
export async function readLoginEnvironment(
  env: Environment,
  timeout = LOGIN_TIMEOUT_MS,
  grace = LOGIN_GRACE_MS,
): Promise<Environment | undefined> {
  const deadline = performance.now() + timeout;
  const found = await askShell(env, true, timeout, grace);
  const left = deadline - performance.now();
  // A profile that ends in `exec tmux` or `exec zsh` never gets to an interactive shell's command.
  return found ?? (left > 0 ? askShell(env, false, left, grace) : undefined);
}

/** The environment that this process was given, less Electron's own variables. */
export const inheritedEnvironment = (): Promise<Environment> => Promise.resolve(forPrograms(process.env));

async function findLaunchEnvironment(warn: (message: string) => void): Promise<Environment> {
  const inherited = await inheritedEnvironment();
  // A dock sets no TERM, and a desktop started from the console passes on "linux".
  const fromTerminal = !['', 'dumb', 'linux'].includes(inherited.TERM ?? '');
  if (fromTerminal || process.platform === 'win32') return inherited;
  const login = await readLoginEnvironment(inherited);
  if (!login) {
    warn(
      `The profile of your shell, \`${userShell(inherited)}\`, failed or took too long, so commands may not find your tools. ` +
        'Mend it, or start Lathe from a terminal.',
    );
  }
  return forPrograms({ ...inherited, ...login });
}

/** The app's environment: inherited from a terminal, or else read from the login shell. Never rejects. */
export const launchEnvironment = (warn: (message: string) => void): Promise<Environment> =>
  findLaunchEnvironment(warn).catch((error: unknown) => {
    logError('Reading the login environment', error);
    return inheritedEnvironment();
  });
