// Starts the one process in a chat's sandbox that can write to the repository.
import { spawn } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import type { Environment } from '../../../base/context.ts';
import { withoutTerminals } from '../../../base/descriptors.ts';
import { firstInstalled, pathFolders } from '../../../base/find-program.ts';
import { isInside, resolvePath } from '../../../base/paths.ts';
import type { GitSort } from '../../bash-analysis/git/sort.ts';
import type { ChatSandbox } from '../../sandbox/chat-sandbox.ts';
import type { Confinement } from '../../sandbox/confinement.ts';
import type { GitPlace } from '../concern.ts';
import { MAKES_COMMITS, reflogMark } from '../losses.ts';
import { attachGroup } from './attach-group.ts';
import { handBackPrograms } from './handed-back.ts';
import type { Scripts } from './scripts.ts';
import type { Attach, Request } from './wire.ts';

/** All else that a command sets is dropped: a variable can load a library, or have git write a trace to any file. */
const FROM_COMMAND =
  /^(GIT_((AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)|(LITERAL|GLOB|NOGLOB|ICASE)_PATHSPECS|LFS_SKIP_SMUDGE)|EMAIL|TZ|LANG|LC_[A-Z]+|LATHE_GIT_CALLER)$/;
const FROM_USER = /^(HOME|XDG_CONFIG_HOME|USER|LOGNAME|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;
/** The index, and those that git makes for the hooks of `commit -a` and of `commit FILE`. */
const INDEX_NAME = /^(index|index\.lock|next-index-\d+\.lock)$/;

export interface GitSetup {
  sandbox: ChatSandbox;
  chatId: string;
  /** The calling command's. */
  confinement: Confinement;
  git: { program: string; env: Environment };
  scripts: Scripts;
}

export interface GitCall extends Request {
  sorted: GitSort;
  place: GitPlace;
  /** Hidden from commands, but git would take them for deleted. They are the same as in the repository. */
  unhidden: string[];
  /** Leads to the engine's signer. */
  signingEnv?: Environment;
}

const only = (env: Request['env'], names: RegExp): Environment =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (names.test(name) && value ? [[name, value]] : [])),
  );

export function usesOwnIndex({ env }: Request, { repository: { top, gitDir } }: GitPlace): boolean {
  const index = resolve(top, env.GIT_INDEX_FILE ?? join(gitDir, 'index'));
  return dirname(index) === gitDir && INDEX_NAME.test(basename(index));
}

/** The arguments less each `-C`, which has been followed already. */
function withoutFolders({ args, sorted: { nameAt } }: GitCall): string[] {
  return args.filter((word, at) => at >= nameAt || (word !== '-C' && args[at - 1] !== '-C'));
}

export async function runWritingGit(setup: GitSetup, call: GitCall, attach: Attach, signal: AbortSignal) {
  const { sandbox, confinement, git, scripts } = setup;
  const { sorted, place, unhidden } = call;
  const { top, gitDir, commonDir } = place.repository;
  const lfs = firstInstalled(['git-lfs'], pathFolders(git.env), top);
  const programs = [git.program, ...(lfs ? [lfs] : [])].map(dirname);
  // The strategy for merging several branches is a script among git's own.
  const helpers = sorted.name === 'merge' ? [(await place.query('--exec-path')) ?? scripts.execPath] : [];
  const settingsFiles = place.settings.map(({ origin }) => resolvePath(top, origin.replace(/^file:/, '')));
  const enclosure = await sandbox.enter(
    {
      ...confinement,
      writable: [...confinement.writable, commonDir],
      readOnly: [
        ...confinement.readOnly.filter((path) => !isInside(commonDir, path)),
        ...new Set(settingsFiles.filter((path) => !isInside(commonDir, path))),
        ...programs.map((folder) => resolvePath('/', folder)),
        ...unhidden,
        join(commonDir, 'hooks'),
      ],
      hidden: confinement.hidden.filter((path) => !unhidden.includes(path)),
    },
    { command: `git ${sorted.name}`, cwd: place.folder, members: () => Promise.resolve([]) },
  );
  const handedBack = handBackPrograms(place, scripts);
  const env = {
    ...only(git.env, FROM_USER),
    ...only(call.env, FROM_COMMAND),
    ...handedBack.env,
    ...call.signingEnv,
    ...(call.env.GIT_INDEX_FILE && { GIT_INDEX_FILE: resolve(top, call.env.GIT_INDEX_FILE) }),
    ...(MAKES_COMMITS.test(sorted.name) && { GIT_REFLOG_ACTION: `${sorted.name} ${reflogMark(setup.chatId)}` }),
    PATH: [...helpers, ...programs, '/usr/bin', '/bin'].join(delimiter),
    TMPDIR: enclosure.env.TMPDIR,
    GIT_DIR: gitDir,
    GIT_WORK_TREE: top,
    GIT_ALLOW_PROTOCOL: '',
    GIT_EDITOR: ':',
  };
  try {
    signal.throwIfAborted();
    const [program = '', ...args] = [...enclosure.wrapper, git.program, ...withoutFolders(call)];
    const stdio = withoutTerminals(sorted.readsInput ? 'pipe' : 'ignore', 'pipe', 'pipe');
    const child = spawn(program, args, { cwd: place.folder, env, stdio, detached: true });
    return await attachGroup(child, attach, signal);
  } finally {
    enclosure.close();
    await rm(handedBack.hooks, { recursive: true, force: true });
  }
}
