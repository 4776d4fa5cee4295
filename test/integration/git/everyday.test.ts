import { describe, expect, test } from 'vitest';
import { available, hook, inSandbox, repository } from './support.ts';

const SUCCEEDED = /Exit code 0\.$/;

describe.runIf(available)('git in the sandbox', { timeout: 120_000 }, () => {
  test('branches, moves, stashes, commits, merges, picks and tags', async () => {
    const place = repository();
    const [result] = await inSandbox(
      place,
      `set -e
      git checkout -qb work; git mv a.txt c.txt; git stash -q; git stash pop -q --index
      git commit -qF - <<'END'
It's renamed
END
      git merge -q --no-edit topic; git -C pkg rm -q p.txt; git commit -q -F <(echo Removed) | head -0
      echo Tagged | git tag -a v1 -F /dev/stdin
      git switch -qc other main; git cherry-pick topic; git switch -q -; git branch -m done`,
    );
    expect(result).toMatch(SUCCEEDED);
    expect(
      place.sh('git branch --show-current; git log --first-parent --format=%s; git ls-files; git tag -n v1 -l'),
    ).toMatch(/^done\nRemoved\nMerge branch 'topic' into work\nIt's renamed\nfirst\nb.txt\nc.txt\nv1 +Tagged\n$/);
    expect(place.sh('git log -1 --format="%s by %an" other; git status --short')).toBe('second by Test\n');
  });

  test("leaves a loop its input, and gives git's status and words", async () => {
    const place = repository();
    const results = await inSandbox(
      place,
      'touch x y z; printf "x\\ny\\nz\\n" | while read name; do git add "$name"; done; git status --short',
      'git switch nowhere',
    );
    expect(results).toEqual([
      expect.stringMatching(/x\n.*y\n.*z\n/),
      expect.stringMatching(/nowhere\n\nExit code 128/),
    ]);
    expect(place.sh('git diff --cached --name-only')).toBe('x\ny\nz\n');
  });

  test('hooks run, stage files, edit the message and can stop a commit', async () => {
    const place = repository();
    hook(
      place,
      'pre-commit',
      '[ ! -e stop ] || { echo "stopped $WHY" >/dev/stderr; exit 1; }; echo made > made; git add made',
    );
    hook(place, 'commit-msg', 'sed -i "s/^/ABC-1 /" "$1"');
    const results = await inSandbox(
      place,
      'echo two >> a.txt; git commit -qam Change',
      'touch stop; WHY=here git commit --allow-empty -m No',
    );
    expect(results).toEqual([expect.stringMatching(SUCCEEDED), expect.stringMatching(/stopped here\n\nExit code 1/)]);
    expect(place.sh('git show --format=%s --name-only; git status --short')).toBe(
      'ABC-1 Change\n\na.txt\nmade\n?? stop\n',
    );
  });

  test('a hook may back up the changes in a stash, go back to it, and drop it', async () => {
    const place = repository();
    const before = place.sh('git stash list');
    hook(
      place,
      'pre-commit',
      'set -e; git stash store -m backup $(git stash create); echo spoilt > a.txt; git reset -q --hard HEAD; git stash apply -q --index 0; git stash drop -q 0',
    );
    expect((await inSandbox(place, 'echo two > a.txt; git add a.txt; git commit -qm Two'))[0]).toMatch(SUCCEEDED);
    expect(place.sh('git show HEAD:a.txt; git stash list')).toBe(`two\n${before}`);
  });

  test('filters, merge drivers and aliases work', async () => {
    const place = repository();
    place.write('.gitattributes', '*.up filter=up\na.txt merge=both\n');
    place.sh(`git config filter.up.clean 'tr a-z A-Z; echo %f' && git config merge.both.driver 'cat "%B" >> %A'`);
    place.sh(`git config alias.save 'commit -qam "Saved it"' && git config alias.all '!git add -A && git save'`);
    place.sh('git switch -q topic && echo theirs > a.txt && git commit -qam theirs && git switch -q main');
    const [result] = await inSandbox(
      place,
      `echo low > "it's \\$(x).up"; echo ours > a.txt; git all && git merge -q topic`,
    );
    expect(result).toMatch(SUCCEEDED);
    expect(place.sh(`git log -1 --format=%s HEAD^; git show "HEAD:it's \\$(x).up" HEAD:a.txt`)).toBe(
      "Saved it\nLOW\nit's $(x).up\nours\ntheirs\n",
    );
  });

  test('`npm version` commits and tags', async () => {
    const place = repository();
    place.write('package.json', '{"name":"shop","version":"1.6.3"}\n');
    place.commitAll();
    await inSandbox(place, 'npm version patch --no-update-notifier');
    expect(place.sh('git describe; git status --short')).toBe('v1.6.4\n');
  });

  test("the chat's own commits can be amended, rebased and taken off", async () => {
    const place = repository();
    const [result] = await inSandbox(
      place,
      `set -e; touch x; git add x; git commit -qm One; git commit -q --amend -m Two; git rebase -q topic
      git commit -q --amend -m Three; git reset --soft HEAD~; git commit -qm Four`,
    );
    expect(result).toMatch(SUCCEEDED);
    expect(place.sh('git log --format=%s')).toBe('Four\nsecond\nfirst\n');
  });

  test('a scratch repository under /tmp is free for anything', async () => {
    const [result] = await inSandbox(
      repository(),
      `set -e; git init -q /tmp/s; git -C /tmp/s config user.name Other; cd /tmp/s
      git commit -qn --allow-empty -m a; git commit -q --amend --allow-empty -m b; git gc -q; git log --format=%an:%s`,
    );
    expect(result).toMatch(/^Other:b\n\nExit code 0\.$/);
  });

  test("a program that goes to the system's git by its path gets the same", async () => {
    const place = repository();
    const real = place.sh('command -v git').trim();
    const [result] = await inSandbox(
      place,
      `${real} branch new; git init -q --bare /tmp/b; git clone -q . /tmp/c; git -C /tmp/c push -q /tmp/b main`,
    );
    expect(result).toMatch(SUCCEEDED);
    expect(place.exists('.git/refs/heads/new')).toBe(process.platform === 'linux' && real === '/usr/bin/git');
  });

  test('lint-staged is given a folder in which it can keep its patch', async () => {
    const ask = 'git -c submodule.recurse=false rev-parse --show-cdup --show-toplevel --absolute-git-dir';
    const [result] = await inSandbox(repository(), `${ask} | wc -l; touch "$(${ask} | tail -1)/a.patch"`);
    expect(result).toMatch(/^ *3\n\nExit code 0\.$/);
  });

  test('installed hooks are left alone by an install script, and still run', async () => {
    const place = repository();
    place.write('.husky/_/pre-commit', '#!/bin/sh\necho "hook: ${HUSKY-on}"\n', 0o755);
    place.sh('git config core.hooksPath .husky/_');
    const script = 'git config core.hooksPath .husky/_ && echo "install: $HUSKY" && git commit -q --allow-empty -m x';
    expect(await inSandbox(place, script)).toEqual(['install: 0\nhook: on\n\nExit code 0.']);
  });

  test('in a linked worktree', async () => {
    const place = repository();
    place.sh('git worktree add -q -b linked ../linked');
    hook(place, 'pre-commit', 'touch hooked; git add hooked');
    place.root = place.path('../linked');
    await inSandbox(place, 'git mv a.txt c.txt && git stash -q && git stash pop -q && git commit -qam Moved');
    expect(place.sh('git ls-tree --name-only linked; git status --short')).toBe('c.txt\nhooked\npkg\n');
  });

  test("in a package below the repository's top, while no file above it changes", async () => {
    const place = repository();
    place.root = place.path('pkg');
    const results = await inSandbox(
      place,
      'git switch -qc work && echo two > p.txt && git stash -q && git stash pop -q && git commit -qam Two',
      'git merge topic',
    );
    expect(results).toEqual([
      expect.stringMatching(SUCCEEDED),
      expect.stringMatching(/b\.txt`, which is outside the project.*outside_sandbox/),
    ]);
    expect(place.sh('git log --format=%s work; git status --short')).toBe('Two\nfirst\n');
  });

  test('in a submodule, and in a repository inside the project', async () => {
    const place = repository();
    place.sh(
      'git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib lib && git init -q inner',
    );
    await inSandbox(
      place,
      'for one in lib inner; do touch $one/x; git -C $one add x; git -C $one commit -qm In; done; git commit -qam Out',
    );
    expect(place.sh('for one in lib inner .; do git -C $one log -1 --format=%s; done; git status --short')).toBe(
      'In\nIn\nOut\n?? inner/\n',
    );
  });
});
