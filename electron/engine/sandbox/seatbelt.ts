// Untried: this has never run on macOS.
import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { isInside } from '../../base/paths.ts';
import type { Confinement } from './confinement.ts';

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.PowerManagement.control") (global-name-prefix "com.apple.cfprefsd.")
  (local-name "com.apple.cfprefsd.agent"))
(allow file-write* file-ioctl (regex #"^/dev/(null|zero|tty|ttys[0-9]+|ptmx|dtracehelper|fd/[0-9]+)$"))`;

/** Go checks certificates through trustd, and test runners watch files through FSEvents. */
const FOR_A_CHAT = `(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.FSEvents"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(allow system-socket (socket-domain AF_UNIX))`;

type PathRule = [action: string, path: string];

/** Paths go in as parameters, so that none is read as part of the profile. The last rule that matches wins. */
function argumentsOf(lines: string[], rules: PathRule[]): string[] {
  // The system's bash keeps here-documents in the last two, whatever TMPDIR says.
  const temporary = [realpathSync(tmpdir()), '/private/tmp', '/private/var/tmp'];
  const all = [...temporary.map((path): PathRule => ['allow file-write*', path]), ...rules];
  const profile = [BASE, ...lines, ...all.map(([action], index) => `(${action} (subpath (param "P${index}")))`)];
  return ['-p', profile.join('\n'), ...all.map(([, path], index) => `-DP${index}=${path}`), '--'];
}

export const readOnlySeatbelt = (): string[] => argumentsOf([], []);

export function seatbeltArguments({ writable, readOnly, hidden, shown }: Confinement, closedPorts: number[]): string[] {
  const isHidden = (path: string) => hidden.some((secret) => isInside(secret, path));
  const holdsHidden = (path: string) => hidden.some((secret) => isInside(path, secret));
  const opened = shown.map((path) => resolve(path)).filter((path) => isHidden(path) && !holdsHidden(path));
  const each = (action: string, paths: string[]) => paths.map((path): PathRule => [action, path]);
  const rules = [
    // With a path, the network operations are about Unix sockets.
    ...each('allow file-read-data file-write* network-bind network-outbound', writable),
    ...each('allow network-outbound', readOnly),
    ...each('deny file-write*', readOnly),
    ...each('deny file-read-data file-write*', hidden),
    ...each('allow file-read-data', opened),
  ];
  const closed = closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`);
  // Inner paths go last, so that they hold.
  return argumentsOf(
    [FOR_A_CHAT, ...closed],
    rules.toSorted(([, one], [, other]) => one.length - other.length),
  );
}
