// How the user's settings have commits and tags signed.
import { firstInstalled, pathFolders } from '../../base/find-program.ts';
import { type GitHost, type GitSetting, usersGit } from '../../base/git.ts';
import { isOutside } from '../../base/untrusted-launch.ts';
import { MAKES_COMMITS } from './losses.ts';

const PROGRAMS: Record<string, string | undefined> = { openpgp: 'gpg', x509: 'gpgsm', ssh: 'ssh-keygen' };

export interface Signer {
  program: string;
  /** Set for SSH alone: a file's name, or the public key itself. */
  sshKey?: string;
}

const last = (settings: GitSetting[], ...keys: string[]) => settings.findLast(({ key }) => keys.includes(key));

export function settingsSign(settings: GitSetting[], command: string): boolean {
  const keys = command === 'tag' ? ['tag.gpgsign', 'tag.forcesignannotated'] : ['commit.gpgsign'];
  const isOn = (key: string) => !/^(false|no|off|0)$/i.test(last(settings, key)?.value ?? 'false');
  return (command === 'tag' || MAKES_COMMITS.test(command)) && keys.some(isOn);
}

/** It runs outside the sandbox, where the keys are. So there is none if the repository chooses or supplies it. */
export async function signerOf(host: GitHost, settings: GitSetting[]): Promise<Signer | undefined> {
  const format = last(settings, 'gpg.format')?.value ?? 'openpgp';
  const chosen = last(settings, `gpg.${format}.program`, ...(format === 'openpgp' ? ['gpg.program'] : []));
  const name = chosen?.value ?? PROGRAMS[format];
  if (!name || (chosen && chosen.scope !== 'global' && chosen.scope !== 'system')) return undefined;
  const program = firstInstalled([name], pathFolders((await usersGit(host)).env), host.root);
  if (!program || !isOutside(host.root, program)) return undefined;
  if (format !== 'ssh') return { program };
  const sshKey = last(settings, 'user.signingkey')?.value;
  return sshKey ? { program, sshKey } : undefined;
}
