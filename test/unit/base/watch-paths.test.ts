import { expect, onTestFinished, test, vi } from 'vitest';
import { watchPaths } from '#electron/base/watch-paths.ts';
import { scratch } from '#test/support/unit.ts';

test.each([
  ['written', 'mkdir a; touch a/file', ['echo 1 > a/file', 'echo 2 > a/file']],
  ['replaced by a rename', 'mkdir a; touch a/file', ['touch new; mv new a/file', 'touch new; mv new a/file']],
  ['made with its folder', 'true', ['mkdir a', 'touch a/file']],
  ['moved away with its folder, and back', 'mkdir a; touch a/file', ['mv a b', 'mv b a', 'echo 1 > a/file']],
  ['changed behind a link', 'mkdir a b; touch b/real; ln -s ../b/real a/file', ['echo 1 > b/real']],
])('a file that is %s is noticed each time', async (_, setup, commands) => {
  const place = scratch();
  place.sh(setup);
  const onChange = vi.fn();
  onTestFinished(watchPaths([place.path('a/file')], onChange));
  for (const command of commands) {
    onChange.mockClear();
    place.sh(command);
    await expect.poll(() => onChange).toHaveBeenCalled();
  }
});
