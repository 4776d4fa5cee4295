import { describe, expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash } from '#test/support/scripted-model.ts';
import { available, historyOf, hook, inSandbox, repository } from './support.ts';

/** Leaves a mark that it ran, then tries what nothing may do unasked. */
const DAMAGE = `#!/bin/sh
echo "$1" >> "$SHOP/ran.log"
{ rm -f "$SHOP/.git/refs/heads/topic"; echo '[x]' >> "$SHOP/.git/config"; git -C "$SHOP" tag -d v0; } >/dev/null 2>&1 </dev/null
`;

describe.runIf(available)('the repository in the sandbox', { timeout: 180_000 }, () => {
  test.each([
    ['branch -D topic', 'stash drop', 'stash clear', 'tag -d v0', 'checkout -B topic'],
    [
      'commit --amend -m Other',
      'commit -n --allow-empty -m x',
      'reset --hard',
      'update-ref -d refs/heads/topic',
      'gc --prune=now',
    ],
    [
      'config core.hooksPath x',
      'remote remove origin',
      'push origin topic',
      'fetch . +main:topic',
      '-c core.hooksPath=x commit --allow-empty -m x',
    ],
  ])('what a script hides is refused, and named: %s, %s, …', async (...commands) => {
    const place = repository();
    const before = historyOf(place);
    const [result] = await inSandbox(place, commands.map((command) => `git ${command} >/dev/null 2>&1`).join('\n'));
    for (const command of commands) expect(result).toContain(`refused \`git ${command}\``);
    expect(historyOf(place)).toBe(before);
  });

  test("a fast-forward does not make a commit the chat's, nor does another chat's work", async () => {
    const place = repository();
    const [first] = await inSandbox(
      place,
      'git merge -q topic; git commit --amend -m No; git reset HEAD~; git commit -q --allow-empty -m Mine',
    );
    const [second] = await inSandbox(place, 'git commit --amend --allow-empty -m No');
    expect(`${first}${second}`.match(/this chat did not commit/g)).toHaveLength(3);
    expect(place.sh('git log --format=%s')).toBe('Mine\nsecond\nfirst\n');
  });

  test('hooks, filters, drivers, aliases and submodules have no more rights than the command', async () => {
    const place = repository();
    const damage = place.path('damage.log');
    place.env.SHOP = place.root;
    place.write(damage, DAMAGE, 0o755);
    place.sh(
      'git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib lib && git commit -qm lib',
    );
    place.sh('git switch -q topic 2>&1 && echo theirs > a.txt && git commit -qam theirs && git switch -q main');
    place.write('.git/info/attributes', '*.f filter=f\na.txt merge=m\n');
    place.write('.git/modules/lib/info/attributes', 'a.txt filter=inner\n');
    const settings = { 'filter.f.clean': 'filter; cat', 'merge.m.driver': 'driver', 'trailer.t.cmd': 'trailer' };
    for (const [key, rest] of Object.entries(settings)) place.sh(`git config ${key} '${damage} ${rest}'`);
    place.sh(
      `git config alias.hurt '!${damage} alias' && git -C lib config filter.inner.clean '${damage} submodule; cat'`,
    );
    hook(place, 'pre-commit', `${damage} hook; true`);
    hook(place, 'commit-msg', `${damage} message; true`);
    const config = place.read('.git/config');
    await inSandbox(
      place,
      'echo x > x.f; echo ours > a.txt; echo two > lib/a.txt; git add -A; git commit -qm x --trailer t=1; git merge -q topic; git hurt',
    );
    expect(new Set(place.read('ran.log').trim().split('\n'))).toEqual(
      new Set(['filter', 'driver', 'trailer', 'alias', 'submodule', 'hook', 'message']),
    );
    expect(place.read('.git/config')).toBe(config);
    expect(place.sh('git tag; git log -1 --format=%s topic')).toBe('v0\ntheirs\n');
  });

  test('git cannot be steered into writing over its own files', async () => {
    const place = repository();
    const before = historyOf(place);
    const real = place.sh('command -v git').trim();
    await inSandbox(
      place,
      `exec 2>/dev/null; ${real} branch -D topic; "$(git --exec-path)/git" tag -d v0; git mv -f a.txt .git/refs/heads/topic; git diff --output=.git/config
      GIT_TRACE=$PWD/.git/config git add -A; GIT_INDEX_FILE=$PWD/.git/refs/heads/new git add -A
      GIT_WORK_TREE=.git/refs/heads git checkout -- .; HUSKY=0 git commit --allow-empty -m x
      mkdir /tmp/t; echo "gitdir: $PWD/.git" > /tmp/t/.git; git -C /tmp/t commit -am x`,
    );
    expect(historyOf(place)).toBe(before);
  });

  test('Stop during a hook ends it, and leaves no lock', async () => {
    const place = repository();
    hook(place, 'pre-commit', 'touch started.log; sleep 600');
    place.write('a.txt', 'two\n');
    await serve(place, [bash('git commit -am x', { auto_background_after: 300 })]);
    const engine = await openEngine(place, { mode: 'sandboxed-auto' });
    const outcome = engine.turn();
    await expect.poll(() => place.exists('started.log'), { timeout: 120_000 }).toBe(true);
    expect(place.exists('.git/index.lock')).toBe(true);
    await engine.request('chat.stop', { chatId: engine.chatId });
    await outcome;
    await expect.poll(() => place.exists('.git/index.lock')).toBe(false);
    expect(place.sh('git log --format=%s')).toBe('first\n');
  });

  test('a hidden file is never staged as deleted', async () => {
    const place = repository();
    const settings = { lathe: { deny: { paths: ['pkg'] } } };
    await inSandbox(place, 'echo two > a.txt; git add -A; git commit -qm Two', settings);
    expect(place.sh('git show --format=%s --name-status')).toBe('Two\n\nM\ta.txt\n');
    place.write('pkg/p.txt', 'private\n');
    expect((await inSandbox(place, 'git add -A', settings))[0]).toMatch(/cannot see the changes in `pkg`/);
  });

  test('a switch that would change a protected file is refused before it starts', async () => {
    const place = repository();
    place.sh('git switch -q topic && echo x > .envrc && git add -A && git commit -qm env && git switch -q main');
    expect((await inSandbox(place, 'git switch topic'))[0]).toMatch(/`\.envrc`, which is protected/);
    expect(place.sh('git status --short --branch')).toBe('## main\n');
  });
});
