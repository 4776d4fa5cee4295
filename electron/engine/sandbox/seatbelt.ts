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

/** Arguments for `sandbox-exec`. Paths go in as parameters, so that none is read as part of the profile. */
export function seatbeltArguments({ project }: Confinement): string[] {
  // The system's bash keeps here-documents in the last two, whatever TMPDIR says.
  const temporary = [realpathSync(tmpdir()), '/private/tmp', '/private/var/tmp'];
  // The last rule that matches wins.
  const rules: [action: string, paths: string[]][] = [['allow file-write*', temporary]];
  if (project) {
    const isHidden = (path: string) => project.hidden.some((secret) => isInside(secret, path));
    const holdsHidden = (path: string) => project.hidden.some((secret) => isInside(path, secret));
    rules.push(
      ['allow file-write*', [project.root]],
      ['deny file-write*', project.readOnly],
      ['deny file-read-data file-write*', project.hidden],
      [
        'allow file-read-data',
        project.shown.map((path) => resolve(path)).filter((path) => isHidden(path) && !holdsHidden(path)),
      ],
    );
  }
  const entries = rules.flatMap(([action, paths]) => paths.map((path) => ({ action, path })));
  const profile = [BASE, ...entries.map(({ action }, index) => `(${action} (subpath (param "P${index}")))`)].join('\n');
  return ['-p', profile, ...entries.map(({ path }, index) => `-DP${index}=${path}`), '--'];
}
