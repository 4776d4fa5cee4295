import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { isInside } from '../../base/paths.ts';
import type { Confinement } from './confinement.ts';

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))
(allow file-write* file-ioctl (regex #"^/dev/(null|zero|tty|ttys[0-9]+|ptmx|dtracehelper|fd/[0-9]+)$"))`;

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

type PathRule = [action: string, paths: string[]];

/** Paths go in as parameters, so that none is read as part of the profile. The last rule that matches wins. */
function argumentsOf(rules: PathRule[]): string[] {
  // The system's bash keeps here-documents in the last two, whatever TMPDIR says.
  const temporary: PathRule = ['allow file-write*', [realpathSync(tmpdir()), '/private/tmp', '/private/var/tmp']];
  const entries = [temporary, ...rules].flatMap(([action, paths]) => paths.map((path) => ({ action, path })));
  const profile = [BASE, ...entries.map(({ action }, index) => `(${action} (subpath (param "P${index}")))`)].join('\n');
  return ['-p', profile, ...entries.map(({ path }, index) => `-DP${index}=${path}`), '--'];
}

export const readOnlySeatbelt = (): string[] => argumentsOf([]);

export function seatbeltArguments({ writable, readOnly, hidden, shown }: Confinement): string[] {
  const isHidden = (path: string) => hidden.some((secret) => isInside(secret, path));
  const holdsHidden = (path: string) => hidden.some((secret) => isInside(path, secret));
  const opened = shown.map((path) => resolve(path)).filter((path) => isHidden(path) && !holdsHidden(path));
  return argumentsOf([
    ['allow file-write*', writable],
    ['deny file-write*', readOnly],
    ['deny file-read-data file-write*', hidden],
    ['allow file-read-data', opened],
  ]);
}
