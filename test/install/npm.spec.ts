// These use the network: npm's packages, and Electron on first use. The git case installs the last commit.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execute, playCommandLine, playWindow } from '#test/support/installed.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { expect, test } from '#test/support/window.ts';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../../scripts/lib/run.mjs';

const SOURCES = {
  async 'a tarball'(place: Scratch) {
    await execute('npm', ['pack', '--pack-destination', place.home], { cwd: root });
    return [join(place.home, `lathe-${manifest.version}.tgz`)];
  },
  'a git URL': () => Promise.resolve(['--install-links', `git+${pathToFileURL(root).href}`]),
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`npm installs a working lathe from ${name}`, async ({ place, model }) => {
    const prefix = join(place.home, 'npm prefix');
    await execute('npm', ['install', '--global', '--prefix', prefix, ...(await source(place))], { cwd: place.home });
    const launcher = join(prefix, 'bin/lathe');
    // In the real environment, which knows the way to the network.
    expect((await execute(launcher, ['--version'])).stdout).toContain(manifest.version);
    await playWindow(launcher, place, model);
    await playCommandLine(launcher, place, model);
  });
}
