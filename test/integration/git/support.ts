// Real git in the real sandbox. Each script runs from a file, so the gate sees nothing of it beforehand.
import { join } from 'node:path';
import { serve } from '#test/support/cli.ts';
import { openEngine } from '#test/support/engine.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { bash } from '#test/support/scripted-model.ts';
import { scratch } from '#test/support/unit.ts';
import { gateFor, sharedProject } from '#test/unit/permissions/support.ts';

export const { available } = await gateFor(sharedProject()).gate.sandboxState();

/** A repository with a commit, a tag, an unmerged branch, a stash and a remote. */
export function repository() {
  const place = scratch();
  place.write('a.txt', 'one\n');
  place.write('pkg/p.txt', 'one\n');
  place.commitAll();
  place.sh('git tag v0 && git switch -qc topic && echo two > b.txt && git add -A && git commit -qm second');
  place.sh('git switch -q main && echo stashed >> a.txt && git stash -q && git remote add origin ../origin.git');
  place.sh("git init -q --bare ../origin.git && echo '*.log' >> .git/info/exclude");
  return place;
}

export const historyOf = (place: Scratch) =>
  place.sh('git for-each-ref; git stash list; git fsck --no-dangling; cat .git/config; ls .git/hooks; git ls-remote');

export const hook = (place: Scratch, name: string, script: string) =>
  place.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, 0o755);

/** Gives what the model is told of each script. An object among them is for the user's crush.json. */
export async function inSandbox(place: Scratch, ...steps: (string | object)[]): Promise<string[]> {
  const scripts = steps.filter((step) => typeof step === 'string');
  const files = scripts.map((script, at) => {
    place.write(join(place.home, `bin/step${at}`), `#!/bin/bash\n${script}\n`, 0o755);
    return bash(`step${at}`, { auto_background_after: 300 });
  });
  const model = await serve(
    place,
    files,
    steps.find((step) => typeof step === 'object'),
  );
  await (await openEngine(place, { mode: 'sandboxed-auto' })).turn();
  return model.results;
}
