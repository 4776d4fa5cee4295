// How bash is started for a command.
import { isAbsolute } from 'node:path';
import type { Environment } from '../../base/context.ts';
import { CLOSE_INHERITED } from '../../base/descriptors.ts';
import type { Enclosure } from '../../base/enclosure.ts';
import { without } from '../../base/environment.ts';
import { firstInstalled, pathFolders } from '../../base/find-program.ts';
import { resolvePath } from '../../base/paths.ts';
import { findGitBash } from '../../base/windows.ts';

export interface Invocation {
  file: string;
  args: string[];
  env: Environment;
}

interface Setting {
  environment: Environment;
  enclosure?: Enclosure;
  /** Run before all else. */
  prologue: string;
  marker: string;
  takesInput: boolean;
}

/** Each would make bash run other code, or read an approved command differently. */
const CHANGES_MEANING =
  /^(BASH_FUNC_.*|BASH_(ENV|COMPAT|XTRACEFD|LOADABLES_PATH)|ENV|SHELLOPTS|BASHOPTS|CDPATH|GLOBIGNORE|GLOBSORT|EXECIGNORE|POSIXLY_CORRECT|POSIX_PEDANTIC|IFS|PS4|TMOUT|FUNCNEST|COLUMNS|LINES)$/;

const PAGERS = ['PAGER', 'GIT_PAGER', 'MANPAGER', 'GH_PAGER', 'AWS_PAGER', 'SYSTEMD_PAGER', 'PSQL_PAGER', 'BAT_PAGER'];
const UNATTENDED = {
  ...Object.fromEntries(PAGERS.map((name) => [name, 'cat'])),
  EDITOR: 'false',
  VISUAL: 'false',
  // Git goes on with the message that it has, as in `rebase --continue`, and refuses an empty one.
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
};

const NO_STARTUP_FILES = ['--noprofile', '--norc'];

/** A pager that is named outright prints everything, as it does into a pipe. */
const UNPAGED = ['less', 'more']
  .map((name) => `${name}() { command ${name} "$@" | command -p cat; return $PIPESTATUS; }`)
  .join('; ');
const EVALUATE = 'eval "$LATHE_UNPAGED"; unset LATHE_UNPAGED; export -n LATHE_COMMAND; eval -- "$LATHE_COMMAND"';

const printMarker = (marker: string) => `printf '\\033]${marker};%d\\a' $status >/dev/tty`;

/**
 * Runs inside a sandbox that belongs to no chat. Bubblewrap, which is process 1 there, would take every process along when the shell exits. So
 * while others remain, this reports the shell's end and stays.
 */
const sandboxScript = (marker: string) => `
unset LATHE_SANDBOX_SCRIPT
[[ $PPID == 1 ]] || exec "$@"
trap : INT QUIT
exec 2>/dev/null
"$@" 2>&1
status=$?
others() { set -- /proc/[0-9]*; (($# > 2)); }
others && ${printMarker(marker)}
for pause in 0.01 0.01 0.02 0.02; do others && command -p sleep $pause; done
while others; do command -p sleep 0.5; done
exit $status`;

/**
 * The terminal's first process. It runs the command, prints the end marker and stays: were it to exit, the terminal
 * would drop unread output and hang up on whatever the command left running.
 */
const terminalScript = ({ prologue, marker, takesInput }: Setting) => `
unset LATHE_TERMINAL_SCRIPT
${prologue}
${CLOSE_INHERITED}
trap : HUP INT QUIT TERM
${takesInput ? '' : '[[ $OSTYPE == linux* ]] || stty -echoctl; exec </dev/null'}
exec 2>/dev/null
"$@" 2>&1
status=$?
${printMarker(marker)} || exit $status
trap - HUP
trap '' INT QUIT TERM
PATH=/usr/bin:/bin:$PATH exec sleep 2147483647`;

/** The system's folders come first, since a project can put its own on the PATH. On macOS, those with a newer bash lead. */
export function bashFolders(env: Environment, platform: NodeJS.Platform): string[] {
  const nix = '/run/current-system/sw/bin';
  const newer = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', nix, `${env.HOME}/.nix-profile/bin`];
  return [...(platform === 'darwin' ? newer : []), '/bin', '/usr/bin', nix, ...pathFolders(env)].filter(isAbsolute);
}

export function findBash(env: Environment): string {
  if (process.platform === 'win32') return findGitBash(env);
  const bash = firstInstalled(['bash'], bashFolders(env, process.platform), '/');
  if (!bash) throw new Error('Commands need bash, which was not found. Install it, then restart Lathe.');
  return bash;
}

/** What bash 3.2 may run. Even where commands get a newer one, it is the `sh` and the `/bin/bash` that they can start. */
export function oldBashRuns(env: Environment, platform = process.platform, bashOf = findBash) {
  if (platform !== 'darwin') return undefined;
  return resolvePath('/', bashOf(env)) === resolvePath('/', '/bin/bash') ? 'commands' : 'inner scripts';
}

export function bashInvocation(
  { command, wrapper, env: added }: { command: string; wrapper: string[]; env: Environment },
  setting: Setting,
): Invocation {
  const { environment, enclosure, marker, takesInput } = setting;
  const bash = findBash(environment);
  // Scripts travel in variables: on the command line, `pkill -f name` would match its own shell.
  const env = {
    ...without({ ...environment, ...enclosure?.env }, CHANGES_MEANING),
    ...UNATTENDED,
    ...added,
    LATHE_UNPAGED: UNPAGED,
    LATHE_COMMAND: command,
  };
  const running = (script: string) => [...NO_STARTUP_FILES, '-c', script, 'bash'];
  if (process.platform === 'win32') {
    return { file: bash, args: running(takesInput ? EVALUATE : `exec </dev/null; ${EVALUATE}`), env };
  }
  const isWrapped = !enclosure && wrapper.length > 0;
  const sandbox = isWrapped
    ? [...wrapper, bash, ...running('eval "$LATHE_SANDBOX_SCRIPT"')]
    : (enclosure?.wrapper ?? []);
  return {
    file: bash,
    args: [...running('eval "$LATHE_TERMINAL_SCRIPT"'), ...sandbox, bash, ...running(EVALUATE)],
    env: {
      ...env,
      LATHE_TERMINAL_SCRIPT: terminalScript(setting),
      ...(isWrapped && { LATHE_SANDBOX_SCRIPT: sandboxScript(marker) }),
    },
  };
}
