import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Confinement } from './confinement.ts';

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))
(allow file-write* file-ioctl (regex #"^/dev/(null|zero|tty|ttys[0-9]+|ptmx|dtracehelper|fd/[0-9]+)$"))`;

/** Arguments for `sandbox-exec`. Paths go in as parameters, so that none is read as part of the profile. */
export function seatbeltArguments({ project }: Confinement): string[] {
  // The last rule that matches wins.
  const rules: [action: string, paths: string[]][] = [['allow file-write*', [realpathSync(tmpdir())]]];
  if (project) {
    rules.push(
      ['allow file-write*', ['/private/tmp', project.root]],
      ['deny file-write*', project.readOnly],
      ['deny file-read-data file-write*', project.hidden],
      [
        'allow file-read-data',
        project.shown.filter((path) => !project.hidden.some((secret) => secret.startsWith(path))),
      ],
    );
  }
  const entries = rules.flatMap(([action, paths]) => paths.map((path) => ({ action, path })));
  const profile = [BASE, ...entries.map(({ action }, index) => `(${action} (subpath (param "P${index}")))`)].join('\n');
  return ['-p', profile, ...entries.map(({ path }, index) => `-DP${index}=${path}`), '--'];
}
