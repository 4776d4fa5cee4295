// Signs for the git that writes, with the user's own program. No key and no agent enters the sandbox.
import { spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from '../../../base/context.ts';
import { withoutTerminals } from '../../../base/descriptors.ts';
import { userFolders } from '../../../base/locations.ts';
import type { Signer } from '../signing.ts';
import { attachGroup } from './attach-group.ts';
import type { Attach } from './wire.ts';

/** Some programs that stand in for ssh-keygen sign only files. */
const THROUGH_FILE = 'cat >payload && "$@" "$PWD/payload" >&2 && cat payload.sig';

async function sshCommand(program: string, key: string, top: string, folder: string): Promise<string[]> {
  const isLiteral = /^(key::|ssh-)/.test(key);
  if (isLiteral) await writeFile(join(folder, 'key'), key.replace(/^key::/, ''));
  const keyOptions = isLiteral ? ['-f', join(folder, 'key'), '-U'] : ['-f', resolve(top, key)];
  return ['-c', THROUGH_FILE, 'sh', program, '-Y', 'sign', '-n', 'git', ...keyOptions];
}

/** Of git's `args`, only the name of an OpenPGP or X.509 key is taken. */
export async function sign(
  { program, sshKey }: Signer,
  { args, top, env }: { args: string[]; top: string; env: Environment },
  attach: Attach,
  signal: AbortSignal,
): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'lathe-sign-'));
  try {
    const options = { cwd: folder, env, stdio: withoutTerminals('pipe', 'pipe', 'pipe'), detached: true };
    const key = sshKey?.replace(/^~(?=\/)/, () => userFolders(env).home);
    const child = key
      ? spawn('/bin/sh', await sshCommand(program, key, top, folder), options)
      : spawn(program, ['--status-fd=2', '-bsau', args.at(-1) ?? ''], options);
    return await attachGroup(child, attach, signal);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
