// git commands that the model writes out, which the gate sees before anything runs.
import { describe, expect, test } from 'vitest';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash } from '#test/support/scripted-model.ts';
import { gateFor } from '#test/unit/permissions/support.ts';
import { available, hook, repository } from './support.ts';

async function start(place: Scratch, ...commands: string[]) {
  const steps = commands.map((command) => bash(command, { auto_background_after: 300 }));
  const model = await serve(place, steps);
  const engine = await openEngine(place, { mode: 'sandboxed-auto' });
  return { model, engine, outcome: engine.turn() };
}

describe.runIf(available)('git in Sandboxed auto', { timeout: 120_000 }, () => {
  test("amending the user's commit asks first, and its hooks then run in the sandbox", async () => {
    const place = repository();
    hook(place, 'pre-commit', 'touch hooked.log; echo "[x]" >> .git/config; true');
    const { engine, outcome } = await start(place, 'touch first.log && git commit -q --amend -m "$(date +Mine)"');
    await engine.approval();
    expect(place.exists('first.log')).toBe(false);
    await engine.answer();
    await outcome;
    expect(place.sh('git log --format=%s')).toBe('Mine\n');
    expect(place.exists('hooked.log')).toBe(true);
    expect(place.read('.git/config')).not.toContain('[x]');
  });

  test("amending the chat's own commit does not ask", async () => {
    const place = repository();
    await (
      await start(place, 'touch x && git add x && git commit -qm One', 'git commit -q --amend -m Two')
    ).outcome;
    expect(place.sh('git log --format=%s')).toBe('Two\nfirst\n');
  });

  test('consent covers the git command that was shown, and no other in the same command', async () => {
    const place = repository();
    place.sh('git branch old topic');
    place.write('more.sh', 'git branch -D topic\n');
    const { model, engine, outcome } = await start(place, 'git branch -D old; sh more.sh');
    await engine.answer();
    await outcome;
    expect(place.sh('git branch')).toBe('* main\n  topic\n');
    expect(model.results[0]).toContain('refused `git branch -D topic`');
  });

  const script = (file: string, text = 'npm install') =>
    `mkdir -p $(dirname ${file}); printf '#!/bin/sh\\n${text}\\n' > ${file}; chmod +x ${file}`;
  const husky = `git config core.hooksPath .husky/_; ${script('.husky/_/post-merge', '. "$(dirname "$0")/h"')}`;

  test.each([
    ['git pull', 'no hook', 'allow', 'true'],
    ['git pull', 'a hook of its own', 'ask', script('.git/hooks/post-merge')],
    ['git pull', 'a hook for its commit', 'ask', script('.git/hooks/commit-msg')],
    ['git pull --ff-only', 'a hook for a commit that it does not make', 'allow', script('.git/hooks/commit-msg')],
    ['git fetch', 'a hook that it does not run', 'allow', script('.git/hooks/post-merge')],
    ['git pull', "Git LFS's hook", 'allow', script('.git/hooks/post-merge', 'git lfs post-merge "$@"')],
    ['git pull', "husky's stub alone", 'allow', husky],
    ['git pull', "a script of husky's", 'ask', `${husky}; echo npm install > .husky/post-merge`],
  ])('under the grant to read from remotes, `%s` with %s: %s', async (command, _, outcome, setup) => {
    const place = repository();
    place.sh(setup);
    const { gate, actor, bash: judge } = gateFor(place, {}, { mode: 'sandboxed-auto' });
    gate.grant((await judge('git fetch')).offers[0], 'chat', actor);
    const asked = { reason: expect.stringMatching(/runs the hook `.*` outside the sandbox/), offers: [] };
    expect(await judge(command)).toMatchObject({ outcome, ...(outcome === 'ask' && asked) });
  });
});
