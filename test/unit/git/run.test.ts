import { afterEach, beforeEach, expect, test } from 'vitest';
import { gitText, repositoryOf, runGit } from '#electron/base/git.ts';
import { Scratch } from '#test/support/scratch.ts';

let scratch: Scratch;
const host = () => ({ root: scratch.root, environment: async () => scratch.env });
beforeEach(() => void (scratch = new Scratch()));
afterEach(() => scratch.remove());

test("runs no program of the project's", async () => {
  scratch.write('a.txt', 'one\n');
  scratch.write('.gitattributes', '* filter=a=b diff=mine\n');
  scratch.commitAll();
  const mark = `#!/bin/sh\necho "$0" >> ${scratch.home}/ran\n`;
  for (const file of ['bin/git', 'mark', '.git/hooks/post-index-change', '.git/hooks/reference-transaction'])
    scratch.write(file, mark, 0o755);
  for (const key of ['core.fsmonitor', 'filter.a=b.clean', 'diff.mine.textconv', 'diff.external'])
    scratch.sh(`git config ${key} ./mark`);
  scratch.sh('git config filter.a=b.required true');
  scratch.env.PATH = `${scratch.root}/bin:${scratch.env.PATH}`;
  scratch.env.GIT_DIR = '/nowhere';
  scratch.write('a.txt', 'two\n');

  expect(await gitText(host(), ['diff'])).toContain('+two');
  await gitText(host(), ['add', 'a.txt']);
  await gitText(host(), ['update-ref', 'refs/heads/other', 'HEAD']);
  expect(await gitText(host(), ['show', ':a.txt'])).toBe('two');
  expect(scratch.exists('../ran')).toBe(false);
});

test('reaches no remote', async () => {
  scratch.commitAll();
  expect((await runGit(host(), ['ls-remote', '.'])).stderr).toMatch(/not allowed/);
});

test('finds the repository from a package in a linked worktree', async () => {
  expect(await repositoryOf(host())).toBeUndefined();
  scratch.write('pkg/a.txt', '');
  scratch.commitAll();
  scratch.sh('git worktree add -q ../linked');
  expect(await repositoryOf(host(), scratch.path('../linked/pkg'))).toEqual({
    top: scratch.path('../linked'),
    gitDir: scratch.path('.git/worktrees/linked'),
    commonDir: scratch.path('.git'),
  });
});
