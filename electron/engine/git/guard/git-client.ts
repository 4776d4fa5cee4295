// Runs in the sandbox, in three roles. As `git`, it hands a command's arguments to the engine. The git that the engine
// then starts can write to the repository, so it starts no hook or filter itself: as `back`, this program hands them
// to the first, which runs them with no more rights than the command has. As `sign`, it has the engine sign.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { answer, call, type Ending, type Request, statusOf } from './wire.ts';

/** What git tells its hooks. */
const FOR_HOOKS = /^GIT_(INDEX_FILE|PREFIX|EDITOR|AUTHOR_\w+|REFLOG_ACTION)$|^GITHEAD_/;

const [role, ...args] = process.argv.slice(2);
const { ELECTRON_RUN_AS_NODE: _, LATHE_NODE_OPTIONS, ...inherited } = process.env;
const env: Request['env'] = { ...inherited, NODE_OPTIONS: LATHE_NODE_OPTIONS || undefined };

function handBack(): Promise<Ending> {
  // In a submodule, git names the repository anew.
  const isSubmodule = env.GIT_DIR !== env.LATHE_GIT_DIR;
  const told = Object.entries(env).filter(([name]) => FOR_HOOKS.test(name) || (isSubmodule && name === 'GIT_DIR'));
  return call(env.LATHE_GIT_CALLER ?? '', { args, cwd: process.cwd(), env: Object.fromEntries(told) });
}

/** `-F /dev/stdin` and `-F <(…)` name a descriptor that only this process has. */
function withDescriptorsSaved(folder: string): string[] {
  return args.map((word, at) => {
    const [, option = '', device] = /^(--[\w-]+=|-F)?(\/dev\/(?:stdin|fd\/\d+))$/.exec(word) ?? [];
    if (!device || args[at - 1] === '-m') return word;
    writeFileSync(join(folder, `${at}`), readFileSync(device === '/dev/stdin' ? 0 : device));
    return option + join(folder, `${at}`);
  });
}

async function askEngine(): Promise<Ending> {
  const folder = mkdtempSync('/tmp/lathe-git-');
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const caller = join(folder, 's');
  const server = createServer((socket) => {
    void answer(socket, async (request, attach) => {
      const {
        args: [program = '', ...rest],
        cwd,
        env: told,
      } = request as Request;
      const husky = env.LATHE_GIT_HUSKY ? { HUSKY: undefined } : {};
      const child = spawn(program, rest, {
        cwd,
        env: { ...env, ...husky, ...told },
        stdio: ['pipe', 'pipe', 'inherit'],
      });
      return { status: await attach(child) };
    });
  });
  await once(server.listen(caller), 'listening');
  const words = withDescriptorsSaved(folder);
  return call(env.LATHE_GIT_SOCKET ?? '', {
    args: words,
    cwd: process.cwd(),
    env: { ...env, LATHE_GIT_CALLER: caller },
  });
}

function finish(ending: Ending): never {
  if ('run' in ending) {
    const [program = '', ...rest] = ending.run;
    const { status, signal } = spawnSync(program, rest, { cwd: ending.cwd, env, stdio: 'inherit' });
    process.exit(status === null && !signal ? 127 : statusOf(status, signal));
  }
  if (ending.message) writeFileSync(2, `git: ${ending.message}\n`);
  process.exit(ending.status);
}

const askToSign = () => call(env.LATHE_GIT_SOCKET ?? '', { args, cwd: process.cwd(), env });

(role === 'back' ? handBack() : role === 'sign' ? askToSign() : askEngine()).then(finish, (error: unknown) =>
  finish({ status: 128, message: `Lathe could not be reached. ${String(error)}` }),
);
