import { describe, expect, test } from 'vitest';
import { sortGit } from '#electron/engine/bash-analysis/git/sort.ts';

const sort = (line: string) => sortGit(line.split(' '));
const lines = (...groups: string[]) => groups.flatMap((group) => group.split('; '));

const KINDS = {
  reads: lines(
    '--version; status -sb; -c core.pager=less log -p; branch; branch -avv; branch --contains HEAD; tag -l v1*',
    'stash list; config user.name; config --get-regexp a b; remote -v; clean -nd; reflog; commit --help',
  ),
  everyday: lines(
    'add -A; commit -qam --amend; commit -m -n; commit -F -; -C pkg -c user.name=A commit -m x; checkout -b a',
    'switch -c a main; switch -; mv a b; rm -r a; stash; stash -u; stash pop; merge --no-edit -n a; cherry-pick -n a',
    'tag -a v1 -m x; branch a; branch -d a; reset; reset HEAD a; reset a.txt; restore --staged a; checkout -f -- a',
  ),
  asks: lines(
    'commit --amend; commit --am; commit -anm x; commit --no-verif; merge --no-verify a; -c core.hooksPath=x commit',
    '-c alias.a=!b a; --git-dir=x add .; --git-dir x add .; branch -D a; branch -df a; branch --delete --forc a',
    'branch -M a; tag -d a; tag -fa a; stash drop; stash clear; reset --hard; reset --har a; reset HEAD~2; clean -fd',
    'checkout -B a; checkout -f a; switch -C a; rebase main; rebase -x a b; config a.b c; config --unset a.b; gc',
    'remote add a b; reflog expire --all; update-ref -d a; apply --unsafe-paths a; init; fetch . +a:b; pull --rebase',
    '-c core.sshCommand=x fetch; fetch --upload-pack=x',
  ),
  'remote-read': lines('fetch --prune origin; fetch origin main:main; pull --ff-only; ls-remote; clone a:b'),
  'remote-write': lines('push; -C a push --force; -c a.b=c push'),
  unknown: lines('co main; constructor'),
};

describe.each(Object.entries(KINDS))('%s', (kind, commands) => {
  test.each(commands)('git %s', (line) => expect(sort(line).kind).toBe(kind));
});

test('says what a command does', () => {
  expect(lines('commit -m x; commit -n; tag -d a; add --edit').map((line) => sort(line).does)).toEqual([
    'makes a commit',
    "makes a commit, and skips the repository's hooks",
    'deletes a tag',
    'stages changes, and has the option `--edit`',
  ]);
});

test("the repository's state cannot excuse a second reason to ask", () => {
  expect(sort('commit --amend').loses).toBeDefined();
  for (const line of lines('commit --amend -n; -c a.b=c commit --amend; rebase -i main'))
    expect(sort(line).loses).toBeUndefined();
});

test('knows which commands read their input', () => {
  const reading = lines('commit -F -; commit --file=-; apply --cached; add -A; commit -m -; apply a.patch');
  expect(reading.filter((line) => sort(line).readsInput)).toEqual(reading.slice(0, 3));
});
