// In the sandbox the repository is read-only. The `git` on the PATH there has the engine run what may change it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import type { EnclosedCommand, Enclosure } from '../../../base/enclosure.ts';
import { GitMissing, repositoryOf, usersGit } from '../../../base/git.ts';
import { userFolders } from '../../../base/locations.ts';
import type { ChatSandbox } from '../../sandbox/chat-sandbox.ts';
import type { Confinement } from '../../sandbox/confinement.ts';
import type { GitCaller } from '../concern.ts';
import { type ApprovedGit, GitGuard } from './guard.ts';
import { CLIENT_PATHS, installScripts } from './scripts.ts';
import { answer } from './wire.ts';

const USERS_FILES = ['.gitconfig', '.config/git/config', '.config/git/ignore', '.config/git/attributes'];

export interface GitAccess extends GitCaller {
  sandbox: ChatSandbox;
  approved: ApprovedGit[];
  /** Without it, git can only read. */
  isProjectWritable: boolean;
}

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
  const enclosure = await sandbox.enter(confinement, command);
  if (!access.isProjectWritable) return enclosure;

  const scripts = installScripts(sandbox.toolFolder, git.program);
  const startingEnv = { ...(await host.environment()), ...enclosure.env };
  const guard = new GitGuard({ ...access, confinement, git, scripts, own, startingEnv });
  // The chat's other commands can find the socket, but must not use what was allowed for this one.
  const pass = randomBytes(16).toString('hex');
  const hasPass = z.object({ env: z.object({ LATHE_GIT_PASS: z.literal(pass) }) });
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    void answer(socket, async (request, attach, signal) =>
      hasPass.safeParse(request).success
        ? guard.handle(request, attach, signal)
        : { status: 128, message: 'This socket belongs to another command.' },
    );
  });
  const path = join(sandbox.toolFolder, `git/${randomBytes(4).toString('hex')}`);
  await once(server.listen(path).unref(), 'listening');
  return {
    ...enclosure,
    env: { ...enclosure.env, LATHE_GIT_SOCKET: path, LATHE_GIT_PASS: pass },
    takeNotes: async (output) => [...(await enclosure.takeNotes(output)), ...guard.takeNotes()],
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      enclosure.close();
    },
  };
}
