import fs from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { analyzeCommand } from '#electron/engine/bash-analysis/analyze.ts';
import { Checkpoints } from '#electron/engine/checkpoints/checkpoints.ts';
import { claimsOf } from '#electron/engine/checkpoints/claims.ts';
import type { RevertRequest } from '#electron/engine/checkpoints/revert.ts';
import { RestoreStore } from '#electron/engine/store/restore-store.ts';
import type { CallChanges, RewindChoices } from '#shared/changes.ts';
import type { Scratch } from './scratch.ts';
import { projectContext } from './unit.ts';

/** Checkpoints on a scratch project, driven as the pipeline drives them. */
export function openCheckpoints(place: Scratch) {
  const context = projectContext(place);
  const checkpoints = new Checkpoints(context);
  onTestFinished(() => checkpoints.close());
  let calls = 0;
  const origin = (turnId: string) => ({ turnId, callId: `call ${++calls}` });
  const rewind = (turnIds = ['turn'], overwrite: string[] = [], choices: Partial<RewindChoices> = {}) =>
    checkpoints.restorer.rewind(turnIds, { overwrite, ...choices }, { chatId: 'chat', title: 'Rewind' });
  return {
    context,
    checkpoints,
    history: checkpoints.changes,
    restorer: checkpoints.restorer,
    write: (file: string, content: string | Uint8Array, turnId = 'turn') => {
      const before = place.exists(file) ? place.bytes(file) : undefined;
      return checkpoints.write({ path: place.path(file), before, after: Buffer.from(content) }, origin(turnId));
    },
    /** With a function, `text` is what the command is taken to be. */
    command: async (
      command: string | (() => Promise<unknown>),
      turnId = 'turn',
      text = typeof command === 'string' ? command : 'npm test',
    ) => {
      let changes!: CallChanges;
      const run = typeof command === 'string' ? () => Promise.resolve(place.sh(command)) : command;
      const surroundings = { root: place.root, readable: [place.root], env: {}, isGuarded: () => false };
      const claims = claimsOf((await analyzeCommand(text, place.root, surroundings))!);
      await checkpoints.track({
        ...origin(turnId),
        turnId: () => turnId,
        text,
        claims,
        run,
        onChanges: (found) => (changes = found),
      });
      return { ...changes, names: changes.files.map(({ path, status }) => `${status} ${path}`).sort() };
    },
    rewind,
    undo: (restoreId: number | undefined, force = false) => {
      const states = ['started', 'done', 'undoing', 'partly-undone', 'undone'] as const;
      const all = new RestoreStore(context.database).inStates(place.root, [...states]);
      return checkpoints.restores.undo(
        all.find(({ id }) => id === restoreId)!,
        force,
      );
    },
    revert: (path: string, request: Partial<RevertRequest> = {}, turnIds = ['turn']) =>
      checkpoints.restorer.revert(turnIds, { chatId: 'chat', scope: {}, path, ...request }),
  };
}

/** Every file's bytes and run bit, and every link's target. */
export function treeOf(folder: string, prefix = ''): Record<string, string> {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    if (entry.isDirectory()) return Object.entries(treeOf(path, `${name}/`));
    if (entry.isSymbolicLink()) return [[name, `link to ${fs.readlinkSync(path)}`]];
    return [[name, `${fs.statSync(path).mode & 0o100 ? 'runs' : 'holds'} ${fs.readFileSync(path, 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}
