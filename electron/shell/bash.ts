// How bash is started for a command.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../platform/context.ts';
import { without } from './environment.ts';
import { findGitBash } from './windows.ts';

export interface Invocation {
  file: string;
  args: string[];
  env: Environment;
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

/** node-pty lets a child inherit the other terminals' descriptors, through which it could type into them. */
export const CLOSE_INHERITED = 'for fd in /dev/fd/*; do fd=${fd##*/}; [[ $fd == [012] ]] || eval "exec $fd>&-"; done';

/**
 * The terminal's first process. It runs the command, prints the end marker and stays: were it to exit, the terminal
 * would drop unread output and hang up on whatever the command left running.
 */
const holderScript = (marker: string, takesInput: boolean) => `
unset LATHE_HOLDER
${CLOSE_INHERITED}
trap : HUP INT QUIT TERM
${takesInput ? '' : '[[ $OSTYPE == linux* ]] || stty -echoctl; exec </dev/null'}
exec 2>/dev/null
"$@" 2>&1
status=$?
printf '\\033]${marker};%d\\a' $status >/dev/tty || exit $status
trap - HUP
trap '' INT QUIT TERM
PATH=/usr/bin:/bin:$PATH exec sleep 2147483647`;

/** The system's own comes first, since a project can put its folders on the PATH. */
export function findBash(env: Environment): string {
  if (process.platform === 'win32') return findGitBash(env);
  const homebrew = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
  const folders = [...homebrew, '/bin', '/usr/bin', '/run/current-system/sw/bin', ...(env.PATH ?? '').split(delimiter)];
  const folder = folders.find((one) => isAbsolute(one) && existsSync(join(one, 'bash')));
  if (!folder) throw new Error('Commands need bash, which was not found. Install it, then restart Lathe.');
  return join(folder, 'bash');
}

export function bashInvocation(
  { command, wrapper, env: added }: { command: string; wrapper: string[]; env: Environment },
  { environment, marker, takesInput }: { environment: Environment; marker: string; takesInput: boolean },
): Invocation {
  const bash = findBash(environment);
  // The text travels in a variable: on the command line, `pkill -f name` would match its own shell.
  const env = { ...without(environment, CHANGES_MEANING), ...UNATTENDED, ...added, LATHE_COMMAND: command };
  const evaluate = 'export -n LATHE_COMMAND; eval -- "$LATHE_COMMAND"';
  if (process.platform === 'win32') {
    const script = takesInput ? evaluate : `exec </dev/null; ${evaluate}`;
    return { file: bash, args: [...NO_STARTUP_FILES, '-c', script, 'bash'], env };
  }
  const shell = [...wrapper, bash, ...NO_STARTUP_FILES, '-c', evaluate, 'bash'];
  return {
    file: bash,
    args: [...NO_STARTUP_FILES, '-c', 'eval "$LATHE_HOLDER"', 'lathe', ...shell],
    env: { ...env, LATHE_HOLDER: holderScript(marker, takesInput) },
  };
}
