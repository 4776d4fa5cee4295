import { existsSync, statSync } from 'node:fs';
import { isInside } from '../../base/paths.ts';
import type { Confinement } from './confinement.ts';

/** Replaced by empty ones: they hold the sockets of the desktop, of key agents and of container engines. */
const PRIVATE_FOLDERS = ['/tmp', '/var/tmp', '/run'];

// No --new-session: the command needs its terminal, which is its own.
const ISOLATION = '--die-with-parent --unshare-net --unshare-pid --unshare-ipc --cap-drop ALL'.split(' ');
const SYSTEM = '--ro-bind / / --dev /dev --proc /proc'.split(' ');

type Mount = [target: string, options: string[]];

const bind = (option: string, path: string): Mount => [path, [option, path, path]];
const cover = (path: string): Mount => [
  path,
  statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path],
];

export function bubblewrapArguments({ project }: Confinement): string[] {
  // bash and sort need somewhere for temporary files, and --dev brings a private /dev/shm.
  if (!project) return [...ISOLATION, ...SYSTEM, '--setenv', 'TMPDIR', '/dev/shm', '--'];

  const { root, readOnly, hidden, shown } = project;
  // Mounting on a path that is missing would leave an empty file there.
  const covered = [...PRIVATE_FOLDERS, ...hidden].filter(existsSync);
  const isCovered = (path: string) => covered.some((folder) => isInside(folder, path));
  const mounts = [
    ...shown
      .filter((path) => isCovered(path) && !isInside(root, path) && existsSync(path))
      .map((path) => bind('--ro-bind', path)),
    bind('--bind', root),
    ...readOnly
      .filter((path) => !hidden.some((folder) => isInside(folder, path)) && existsSync(path))
      .map((path) => bind('--ro-bind', path)),
    ...covered.filter((path) => path !== root).map(cover),
  ];
  // A mount hides those made under it earlier, so parents go first.
  const ordered = mounts.toSorted(([one], [other]) => one.length - other.length).flatMap(([, options]) => options);
  return [...ISOLATION, ...SYSTEM, ...ordered, '--setenv', 'TMPDIR', '/tmp', '--'];
}
