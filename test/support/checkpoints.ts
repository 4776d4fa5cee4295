import fs from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Checkpoints } from '#electron/engine/checkpoints/checkpoints.ts';
import type { CallChanges } from '#shared/changes.ts';
import type { Scratch } from './scratch.ts';
import { projectContext } from './unit.ts';

/** Checkpoints on a scratch project, driven as the pipeline drives them. */
export function openCheckpoints(place: Scratch) {
  const context = projectContext(place);
  const checkpoints = new Checkpoints(context);
  onTestFinished(() => checkpoints.close());
  let calls = 0;
  const origin = (turnId: string) => ({ turnId, callId: `call ${++calls}` });
  return {
    context,
    checkpoints,
    history: checkpoints.history,
    restorer: checkpoints.restorer,
    write: (file: string, content: string | Uint8Array, turnId = 'turn') => {
      const before = place.exists(file) ? place.bytes(file) : undefined;
      return checkpoints.write({ path: place.path(file), before, after: Buffer.from(content) }, origin(turnId));
    },
    command: async (command: string | (() => Promise<unknown>), turnId = 'turn') => {
      let changes!: CallChanges;
      const run = typeof command === 'string' ? () => Promise.resolve(place.sh(command)) : command;
      await checkpoints.track(origin(turnId), run, (found) => (changes = found));
      return { ...changes, names: changes.files.map(({ path, status }) => `${status} ${path}`).sort() };
    },
    rewind: (turnIds = ['turn'], overwrite: string[] = []) =>
      checkpoints.restorer.rewind(turnIds, overwrite, { chatId: 'chat' }),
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
