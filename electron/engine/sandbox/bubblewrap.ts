import { existsSync, statSync } from 'node:fs';
import { isInside } from '../../base/paths.ts';
import type { Confinement, Substitute } from './confinement.ts';

/** Replaced by empty ones: they hold the sockets of the desktop, of key agents and of container engines. */
export const PRIVATE_FOLDERS = ['/tmp', '/var/tmp', '/run'];

// No --new-session: the command needs its terminal, which is its own.
const SYSTEM = '--cap-drop ALL --ro-bind / / --dev /dev --proc /proc'.split(' ');

/** For a command that writes nothing, and shares nothing with others. --dev brings a private /dev/shm, which bash and sort need. */
export const READ_ONLY_ARGUMENTS = [
  ...'--die-with-parent --unshare-net --unshare-pid --unshare-ipc'.split(' '),
  ...SYSTEM,
  // To compare a file, Git LFS stores a copy of it.
  ..."--setenv GIT_CONFIG_PARAMETERS 'lfs.storage=/dev/shm/lfs'".split(' '),
  ...'--setenv TMPDIR /dev/shm --'.split(' '),
];

type Mount = [target: string, options: string[]];

const bind = (option: string, path: string, source = path): Mount => [path, [option, source, path]];
const cover = (path: string): Mount => [
  path,
  statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path],
];

function mountsOf({ writable, readOnly, hidden, shown }: Confinement, substitutes: Substitute[]): Mount[] {
  // Mounting on a path that is missing would leave an empty file there.
  const covered = [...PRIVATE_FOLDERS, ...hidden].filter(existsSync);
  const isUnder = (folders: string[], path: string) => folders.some((folder) => isInside(folder, path));
  const taken = [...writable, ...substitutes.map(({ target }) => target)];
  // Of two on the same path, the later one holds.
  return [
    ...shown
      .filter((path) => isUnder(covered, path) && !isUnder(writable, path) && existsSync(path))
      .map((path) => bind('--ro-bind', path)),
    ...substitutes.map(({ source, target, isWritable }) => bind(isWritable ? '--bind' : '--ro-bind', target, source)),
    ...writable.filter(existsSync).map((path) => bind('--bind', path)),
    ...readOnly
      .filter((path) => (writable.includes(path) || !isUnder(hidden, path)) && existsSync(path))
      .map((path) => bind('--ro-bind', path)),
    ...covered.filter((path) => !taken.includes(path)).map(cover),
  ];
}

/**
 * For a process that has joined a chat's namespaces. It gets a user namespace of its own: without one, it could reach
 * the mounts of another through /proc.
 */
export function bubblewrapArguments(confinement: Confinement, substitutes: Substitute[], cwd: string): string[] {
  const user = ['--unshare-user', '--uid', `${process.getuid?.()}`, '--gid', `${process.getgid?.()}`];
  // A mount hides those made under it earlier, so parents go first.
  const mounts = mountsOf(confinement, substitutes).toSorted(([one], [other]) => one.length - other.length);
  return [...user, ...SYSTEM, ...mounts.flatMap(([, options]) => options), '--chdir', cwd, '--'];
}
