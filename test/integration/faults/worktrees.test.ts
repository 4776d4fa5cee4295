import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runTurn, serve, startLathe } from '#test/support/cli.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { numbered, openWorktree } from '#test/support/worktrees.ts';

const NAMES = ['a', 'b b', 'ü/c', 'ü/d', 'e', 'e/f', 'new'];
const name = fc.constantFrom(...NAMES);
const change = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ kind: fc.constant('edit'), name: fc.constantFrom(...NAMES.slice(0, 3)), line: fc.nat(29) }),
  },
  fc.record({ kind: fc.constantFrom('create', 'binary', 'link', 'delete', 'chmod'), name }),
  fc.record({ kind: fc.constant('move'), name, to: name }),
  fc.record({ kind: fc.constantFrom('stage', 'commit') }),
);
const changes = fc.array(change, { minLength: 2, maxLength: 6 });
const CASES = fc.sample(fc.record({ earlier: fc.array(change, { maxLength: 2 }), user: changes, chat: changes }), {
  seed: 14,
  numRuns: Number(process.env.WORKTREE_CASES ?? 12),
  unbiased: true,
});

function play(
  place: Scratch,
  folder: string,
  who: string,
  steps: { kind: string; name?: string; to?: string; line?: number }[],
) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env: place.env });
  const isFile = (path: string) => fs.existsSync(path) && fs.lstatSync(path).isFile();
  const clear = (path: string) => {
    if (dirname(path) !== folder && !fs.lstatSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
      fs.rmSync(dirname(path), { force: true });
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.rmSync(path, { recursive: true, force: true });
    return path;
  };
  for (const { kind, name: file = '', to = '', line = 0 } of steps) {
    const path = join(folder, file);
    if (kind === 'create') fs.writeFileSync(clear(path), `${who} wrote ${file}\n`);
    else if (kind === 'binary') fs.writeFileSync(clear(path), `\0${who}`);
    else if (kind === 'link') fs.symlinkSync(`nowhere-${who}`, clear(path));
    else if (kind === 'delete') clear(path);
    else if (kind === 'stage') git('add', '-A');
    else if (kind === 'commit') git('commit', '-qam', who, '--allow-empty');
    else if (!isFile(path)) continue;
    else if (kind === 'chmod') fs.chmodSync(path, 0o755);
    else if (kind === 'edit')
      fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(`line ${line};`, `${who} ${line};`));
    else {
      const bytes = fs.readFileSync(path);
      fs.rmSync(path);
      fs.writeFileSync(clear(join(folder, to)), bytes);
    }
  }
}

function filesIn(folder: string) {
  const entries = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => !/^\.git(\/|$)/.test(path));
  return Object.fromEntries(
    entries.flatMap((path) => {
      const [file, stats] = [join(folder, path), fs.lstatSync(join(folder, path))];
      if (stats.isDirectory()) return [];
      return [
        [
          path,
          stats.isSymbolicLink()
            ? `-> ${fs.readlinkSync(file)}`
            : `${stats.mode & 0o100} ${fs.readFileSync(file, 'utf8')}`,
        ],
      ];
    }),
  );
}

test.for(CASES.map((each, at) => ({ ...each, at })))(
  "apply gives git's own merge, or changes nothing: $at",
  async ({ earlier, user, chat }) => {
    const place = scratch();
    for (const file of NAMES.slice(0, 5)) place.write(file, numbered().replaceAll(';', `; of ${file}`));
    place.commitAll();
    play(place, place.root, 'earlier', earlier);
    // The same three states as plain commits, in a repository of their own.
    const commit = (folder: string) => `git --work-tree="${folder}" add -A && git commit -q --allow-empty -m next`;
    place.sh(`git init -q ../oracle && cd ../oracle && ${commit(place.root)} && git branch chat`);
    const { root, apply, request } = await openWorktree(place);
    expect(filesIn(root)).toEqual(filesIn(place.root));
    play(place, place.root, 'user', user);
    play(place, root, 'chat', chat);
    const verdict =
      place.sh(`cd ../oracle && ${commit(place.root)} && git symbolic-ref HEAD refs/heads/chat && ${commit(root)} &&
    git checkout -qf main && if git merge -q chat -m merged >/dev/null; then echo clean; else echo conflict; fi`);

    const state = () => [filesIn(root), place.bytes('.git/index'), place.sh('git rev-parse HEAD')];
    const [before, untouched] = [filesIn(place.root), state()];
    const { conflicts, restoreId } = await apply();
    expect(conflicts.length > 0 ? 'conflict\n' : 'clean\n').toBe(verdict);
    expect(filesIn(place.root)).toEqual(conflicts.length > 0 ? before : filesIn(place.path('../oracle')));
    const settled =
      conflicts.length > 0 && (await apply(Object.fromEntries(conflicts.map(({ path }) => [path, 'chat' as const]))));
    expect(settled ? settled.conflicts : []).toEqual([]);
    const undone = settled ? settled.restoreId : restoreId;
    if (undone) await request('changes.undo', { restoreId: undone });
    expect([filesIn(place.root), state()]).toEqual([before, untouched]);
  },
);

/** Puts a git first on the PATH that, once armed, runs `fault` in place of a later call. */
function faultyGit(place: Scratch, fault: string) {
  const real = place.sh('command -v git').trim();
  const script = `if test -e ~/limit; then echo >> ~/calls; if test $(wc -l < ~/calls) -gt $(cat ~/limit); then ${fault}; exit 128; fi; fi`;
  place.write('../bin/git', `#!/bin/sh\n${script}\nexec ${real} "$@"\n`, 0o755);
  return async <Result>(calls: number, work: () => Promise<Result>) => {
    place.write('../calls', '');
    place.write('../limit', String(calls));
    return work().finally(() => fs.rmSync(place.path('../limit')));
  };
}

const moments = (max: number, numRuns: number) =>
  fc.sample(fc.integer({ min: 6, max }), { seed: 14, numRuns, unbiased: true });

test('a kill while a worktree is made, or in the middle of an apply, loses nothing', { timeout: 600_000 }, async () => {
  const place = scratch();
  const names = Array.from({ length: 120 }, (_, n) => `f${n}`);
  for (const file of names) place.write(file, numbered());
  place.commitAll();
  place.sh('echo staged > notes && git add notes && echo later >> notes');
  const after = faultyGit(place, 'kill -KILL $PPID');
  const before = [filesIn(place.root), place.bytes('.git/index')];
  await serve(place, []);
  for (const calls of moments(26, 3)) {
    const { status } = await after(calls, () => startLathe(place, ['run', '--worktree', 'Go']).ended);
    expect([status, filesIn(place.root), place.bytes('.git/index')]).toEqual([null, ...before]);
  }
  const halfMade = await openWorktree(place);
  for (const { root } of await halfMade.request('worktrees.list')) {
    await halfMade.request('worktree.restore', { root });
    expect(filesIn(root)).toEqual(before[0]);
  }

  await runTurn(place, [bash('for f in f*; do echo chat >> $f; done')], { flags: ['--worktree', '--yolo'] });
  for (const file of names) place.write(file, numbered({ 0: 'mine' }));
  const [mine, merged] = [numbered({ 0: 'mine' }), `${numbered({ 0: 'mine' })}chat\n`];
  for (const calls of moments(50, 2)) {
    await after(calls, () => startLathe(place, ['apply']).ended);
    expect(new Set(names.map((file) => place.read(file)))).toEqual(new Set([mine]));
  }
  for (const events of moments(200, 2)) {
    const { child, ended } = startLathe(place, ['apply']);
    let seen = 0;
    const watcher = fs.watch(place.root, () => ++seen === events && child.kill('SIGKILL'));
    await ended.finally(() => watcher.close());
    for (const file of names) expect([mine, merged]).toContain(place.read(file));
  }
  expect((await startLathe(place, ['apply']).ended).status).toBe(0);
  expect(filesIn(place.root)).toEqual({
    ...Object.fromEntries(names.map((file) => [file, `0 ${merged}`])),
    notes: '0 staged\nlater\n',
  });
  expect(place.bytes('.git/index')).toEqual(before[1]);
});

test('a removal or a return that breaks off loses nothing', { timeout: 600_000 }, async () => {
  const place = scratch();
  place.write('.gitignore', 'ignored\n');
  place.commitAll();
  const after = faultyGit(place, 'true');
  const { there, request, root } = await openWorktree(place);
  there('echo a > a; echo b > ignored');
  const work = filesIn(root);
  for (const calls of moments(28, 3)) {
    await after(calls, () => Promise.allSettled([request('worktree.remove', { root })]));
    await request('worktree.remove', { root });
    await after(calls - 5, () => Promise.allSettled([request('worktree.restore', { root })]));
    await request('worktree.restore', { root });
    expect(filesIn(root)).toEqual(work);
  }
});
