import type { Verdict } from '#shared/permissions.ts';
import { code } from '#shared/rule-words.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { isInside, rebasePath } from '../../base/paths.ts';
import type { KnownEffect } from './decide.ts';
import { isReadOnly } from './doubts.ts';
import { refuse } from './policy.ts';

/** What an effect would write, and where it would run a program that may. */
function placesChangedBy(effect: KnownEffect): string[] {
  if (effect.kind === 'write') return [effect.path];
  if (effect.kind !== 'command') return [];
  return effect.steps.flatMap((step) => [
    ...step.accesses.flatMap(({ use, path }) => (use === 'write' ? path : [])),
    ...(step.cwd && !isReadOnly([step]) ? [step.cwd] : []),
  ]);
}

/** A chat in a worktree never changes the user's own folder, in any mode. It is told the path that it should use. */
export function refuseUsersFolder(effects: KnownEffect[], { worktree }: WorkspaceContext): Verdict | undefined {
  if (!worktree) return undefined;
  const { usersFolder, folder } = worktree;
  const path = effects.flatMap(placesChangedBy).find((each) => isInside(usersFolder, each));
  if (!path) return undefined;
  const right = code(rebasePath(path, usersFolder, folder), 1000);
  return refuse(
    'default',
    `${code(path, 1000)} is in the user's own folder, and this chat works in a worktree. Use ${right}.`,
  );
}
