import { join } from 'node:path';
import { execute, playCommandLine, playWindow } from '#test/support/installed.ts';
import { test } from '#test/support/window.ts';
import { root } from '../../scripts/lib/run.mjs';

test('the packaged app does the main job outside the checkout', async ({ place, model }) => {
  test.skip(process.platform !== 'linux', 'It builds the Linux target.');
  test.setTimeout(600_000);
  const output = join(place.home, 'release');
  await execute('node', ['scripts/package.mjs', '--dir', `--config.directories.output=${output}`], { cwd: root });
  place.sh(
    'mv ../release/linux*-unpacked "../Lathe app" && mkdir ../bin && ln -s "../Lathe app/resources/bin/lathe" ../bin',
  );

  const launcher = join(place.home, 'bin/lathe');
  await playWindow(launcher, place, model);
  await playCommandLine(launcher, place, model);
});
