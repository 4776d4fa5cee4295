// Why Linux withholds user namespaces, and the one command that mends it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quoteWord } from '#shared/command-pattern.ts';
import { launcherFolder } from '../../base/locations.ts';
import { probe } from '../../base/system-errors.ts';

export interface Installation {
  /** Reads a kernel setting by its name. */
  sysctl(name: string): string | undefined;
  executable: string;
  isAppImage: boolean;
}

export const thisInstallation = (): Installation => ({
  sysctl: (name) => probe(() => readFileSync(join('/proc/sys', ...name.split('.')), 'utf8').trim()),
  executable: process.execPath,
  isAppImage: Boolean(process.env.APPIMAGE),
});

/** Nothing if they are not withheld in any of the usual ways. */
export function whyWithheld(system: Installation): string | undefined {
  const mend = (command: string) =>
    `This system withholds user namespaces. Run this, then restart Lathe: sudo ${command}`;
  if (system.sysctl('user.max_user_namespaces') === '0') return mend('sysctl -w user.max_user_namespaces=15000');
  if (system.sysctl('kernel.unprivileged_userns_clone') === '0')
    return mend('sysctl -w kernel.unprivileged_userns_clone=1');
  if (system.sysctl('kernel.apparmor_restrict_unprivileged_userns') !== '1') return undefined;
  if (system.isAppImage) return 'This system withholds user namespaces from an AppImage. Install the deb instead.';
  return mend([join(launcherFolder, 'allow-sandboxes'), system.executable].map(quoteWord).join(' '));
}
