// In the sandbox the repository is read-only. The `git` there has the engine run what may change it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../base/context.ts';
import type { EnclosedCommand, Enclosure } from '../../../base/enclosure.ts';
import { GitMissing, repositoryOf, usersGit } from '../../../base/git.ts';
import { userFolders } from '../../../base/locations.ts';
import type { ChatSandbox } from '../../sandbox/chat-sandbox.ts';
import type { Confinement } from '../../sandbox/confinement.ts';
import type { GitCaller } from '../concern.ts';
import { type ApprovedGit, GitGuard } from './guard.ts';
import { listen } from './listen.ts';
import { CLIENT_PATHS, installScripts } from './scripts.ts';

const USERS_FILES = ['.gitconfig', '.config/git/config', '.config/git/ignore', '.config/git/attributes'];

export interface GitAccess extends GitCaller {
  sandbox: ChatSandbox;
  approved: ApprovedGit[];
  /** Without it, git can only read. */
  isProjectWritable: boolean;
}

/**
 * On each `npm install`, husky writes its hooks anew, and fails the install where they are read-only. `HUSKY=0` has it
 * leave them alone. That would also turn the hooks off, so the client takes it away for them.
 */
const againstHusky = (hookFolders: string[], env: Environment): Environment =>
  !env.HUSKY && hookFolders.some((folder) => existsSync(join(folder, '_'))) ? { HUSKY: '0', LATHE_GIT_HUSKY: '1' } : {};

/** Makes a place in the sandbox for a command, with git in working order. */
export async function enterWithGit(
  access: GitAccess,
  asked: Confinement,
  command: EnclosedCommand,
): Promise<Enclosure> {
  const { host, sandbox } = access;
  const git = await usersGit(host).catch((error: unknown) => {
    if (!(error instanceof GitMissing)) throw error;
  });
  if (!git) return sandbox.enter(asked, command);
  const own = await repositoryOf(host);
  const { home } = userFolders(git.env);
  const confinement = {
    ...asked,
    readOnly: [...new Set([...asked.readOnly, ...(own ? [own.commonDir] : [])])],
    shown: [...asked.shown, ...CLIENT_PATHS, ...USERS_FILES.map((name) => join(home, name)), ...(own ? [own.top] : [])],
  };
  const scripts = installScripts(sandbox.toolFolder, git.program);
  const enclosure = await sandbox.enter({ ...confinement, substitutes: scripts.substitutes }, command);
  if (!access.isProjectWritable) return enclosure;

  const env = {
    ...enclosure.env,
    ...againstHusky([...asked.readOnly, join(own?.top ?? host.root, '.husky')], git.env),
  };
  const startingEnv = { ...(await host.environment()), ...env };
  const guard = new GitGuard({ ...access, confinement, git, scripts, own, startingEnv });
  const listener = await listen(sandbox.toolFolder, (...call) => guard.handle(...call));
  return {
    ...enclosure,
    env: { ...env, ...listener.env },
    takeNotes: async (output) => [...(await enclosure.takeNotes(output)), ...guard.takeNotes()],
    close() {
      listener.close();
      enclosure.close();
    },
  };
}
