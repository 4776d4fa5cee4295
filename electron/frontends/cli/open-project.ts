import { statSync } from 'node:fs';
import type { Emit, Events } from '#shared/api/map.ts';
import type { Mode } from '#shared/permissions.ts';
import type { ProjectContext } from '../../base/context.ts';
import { inheritedEnvironment } from '../../base/environment.ts';
import { dataDirectory } from '../../base/locations.ts';
import { resolvePath } from '../../base/paths.ts';
import type { Engine } from '../../engine/api/engine.ts';
import { createSecretStore, openDatabase } from '../../engine/api/storage.ts';
import { createHelperCipher } from '../key-helper-client.ts';
import { UsageError } from './options.ts';
import type { Printer } from './printer.ts';
import { RunEvents } from './run-events.ts';

export function createContext(folder: string, print: Printer): ProjectContext {
  const root = resolvePath(process.cwd(), folder);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${folder} is not a folder.`);
  const warn = (text: string) => print({ type: 'notice', level: 'warning', text });
  const runEvents = new RunEvents();
  const emit: Emit = (name, payload) => {
    if (name !== 'chat.events') return;
    for (const event of (payload as Events['chat.events']).events.flatMap((each) => runEvents.from(each) ?? []))
      print(event);
  };
  const dataDir = dataDirectory();
  const database = openDatabase(dataDir, warn);
  return {
    projectRoot: root,
    capabilities: { secrets: createSecretStore(database, createHelperCipher(warn)) },
    dataDir,
    database,
    environment: inheritedEnvironment,
    emit,
    warn,
  };
}

/** A broken file ends the run before any of its servers has started. */
export async function checkSettings({ request }: Engine, context: ProjectContext, mode?: Mode): Promise<void> {
  const { problems, notes, trust, defaultMode } = await request('config.status');
  if (problems.length > 0) throw new UsageError(problems.map(({ message }) => message).join('\n'));
  for (const { message } of notes) context.warn(message);
  for (const { message, trusted } of trust)
    if (!trusted) context.warn(`Left out until you trust the project (--trust): ${message}`);
  for (const message of await request('config.idleRestrictions')) context.warn(message);
  if ((mode ?? defaultMode) !== 'sandboxed-auto') return;
  const { available, detail } = await request('permissions.sandbox');
  if (!available) context.warn(`There is no sandbox, so commands ask instead. ${detail}`);
}
