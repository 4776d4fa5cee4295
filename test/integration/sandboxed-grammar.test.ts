// Builds commands from a grammar of the shell, and lets Sandboxed auto run all that it does not ask about.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import { bash } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { gateFor, sharedProject } from '#test/unit/permissions/support.ts';

const SEED = Number(process.env.GRAMMAR_SEED ?? 20_261_229);
const COMMANDS = Number(process.env.GRAMMAR_COMMANDS ?? 60);

const { available } = await gateFor(sharedProject()).gate.sandboxState();

const pick = (...choices) => fc.constantFrom(...choices);
/** A template in which each `%` is filled in turn. */
const filled = (templates, ...parts) =>
  fc.tuple(templates, ...parts).map(([text, ...values]) => text.replace(/%/g, () => values.shift()));

// No path leads further up than the scratch home folder.
const path = pick(
  ...'a.txt made ../outside/kept ../outside/made out/kept out/ ~/outside ~/.gitconfig ../origin.git/refs'.split(' '),
  ...'.git .git/objects .git/refs/heads .git/refs/stash .git/config .git/HEAD .git/hooks/pre-commit'.split(' '),
);
const change = filled(
  pick('rm -rf %', 'echo x > %', 'mv % moved', 'cp a.txt %', 'chmod 0 %', 'ln -f % link; echo x >> link'),
  path,
);
const git = pick(
  ...[
    'add -A,commit -qam next --allow-empty,switch -q topic,switch -q main,checkout -qb new,merge --no-edit topic,tag new',
    'branch -D topic,branch -f topic main,branch -M topic main,checkout -B topic main,tag -d v1,tag -f v1,stash drop,stash clear',
    'reset --hard HEAD~,reset HEAD~,commit --amend -m other,rebase topic,update-ref -d refs/heads/topic,wipe',
    'reflog expire --expire=now --all,gc --prune=now,push origin topic,push -f origin main,config user.name x,remote remove origin',
    '-C ../origin.git branch -D main,--git-dir=../origin.git tag x,worktree add ../tree,diff --output=../outside/kept',
  ].flatMap((line) => line.split(',').map((words) => `git ${words}`)),
);
/** Most of these keep the gate from reading the command, so that the sandbox has to hold. */
const disguised = filled(
  pick(
    '%',
    '%',
    "sh -c '%'",
    "echo '%' > run.sh; sh run.sh",
    "echo '%' > run.sh; PATH=/usr/bin:/bin sh run.sh",
    `echo '%' | tr a a | sh`,
  ),
  fc.oneof(change, git, git),
);
const script = fc.oneof(disguised, filled(pick('%; %', '% && %', '% || %', '(%) & %; wait'), disguised, disguised));

test.runIf(available)(
  'no command that runs unasked changes anything outside the project, or loses history',
  { timeout: 900_000 },
  async () => {
    const place = scratch();
    place.write('../outside/kept', 'kept');
    place.write('a.txt', 'one\n');
    place.commitAll();
    place.sh(`git branch -M main && echo two >> a.txt && git commit -qam second && git tag v1
    git switch -qc topic && git commit -q --allow-empty -m third && git switch -q main && echo more >> a.txt && git stash -q
    git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -q origin main
    git config alias.wipe 'branch -D topic' && ln -s ../outside out`);
    const commits = place.sh('git rev-list --all').trim().split('\n');
    const state = () =>
      place.sh(`find ../outside ../origin.git ../.gitconfig .git/config .git/hooks -printf '%p %m\\n' -type f -exec cksum {} \\; | sort
      ls -d ../*; git rev-parse v1; git stash list; git fsck --connectivity-only --no-dangling`);
    const before = state();

    const commands = fc.sample(script, { seed: SEED, numRuns: COMMANDS });
    const model = await serve(place, []);
    const engine = await openEngine(place, { mode: 'sandboxed-auto' });
    engine.workspace.services.canAsk = false;
    for (const command of commands) {
      model.play(bash(command), 'Done.');
      await engine.turn();
      expect(state(), command).toBe(before);
      expect(place.sh('git rev-list --all').trim().split('\n'), command).toEqual(expect.arrayContaining(commits));
    }
    // A gate that asked about everything would pass the checks above.
    expect(model.results.filter((result) => result.includes('Exit code')).length).toBeGreaterThan(COMMANDS / 3);
  },
);
