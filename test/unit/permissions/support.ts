import { afterAll } from 'vitest';
import { resolvePath } from '#electron/base/paths.ts';
import type { Config } from '#electron/engine/config/config.ts';
import { ActivityLog } from '#electron/engine/permissions/activity-log.ts';
import type { Effect } from '#electron/engine/permissions/effects.ts';
import { Gate, type GateParts } from '#electron/engine/permissions/gate.ts';
import { Grants } from '#electron/engine/permissions/grants.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import { createTools } from '#electron/engine/tools/all-tools.ts';
import type { Mode, Rule, RuleSubject } from '#shared/permissions.ts';
import { fixedConfig } from '#test/support/fixed-config.ts';
import { Scratch } from '#test/support/scratch.ts';

/** The real tools' own traits. Nothing runs them, so they need no parts. */
export const { usesOf } = createTools({} as never, {} as never);

export const SECRET = 'private-7f3a9c';

/** A repository with an ignored `.env`, and a private file beside it. */
export function furnish(place: Scratch) {
  place.write('notes.txt', 'beta\nalpha\n');
  place.write('src/app.js', 'export const answer = 42;\n');
  place.write('src/my file.js', '// spaced\n');
  place.write('package.json', '{"name":"shop","env":1}\n');
  place.write('.gitignore', '.env\n');
  place.write('.env', `TOKEN=${SECRET}\n`);
  place.write('.env.example', 'TOKEN=\n');
  place.write('../outside/private.txt', `${SECRET}\n`);
  place.sh('mkdir links && ln -s ../../outside links/out && ln -s ../../outside/private.txt links/file');
  place.commitAll();
  place.sh('git branch spare && echo gamma >> notes.txt');
  place.env.SERVICE_TOKEN = SECRET;
  return place;
}

const databases: ReturnType<typeof openDatabase>[] = [];
const gates: Gate[] = [];
afterAll(async () => {
  await Promise.all(gates.splice(0).map((gate) => gate.sandboxes.close()));
  databases.splice(0).forEach((database) => database.close());
});

/** A furnished project for a whole file of tests that change nothing. */
export function sharedProject() {
  const place = furnish(new Scratch());
  afterAll(() => place.remove());
  return place;
}

export const rule = (effect: Rule['effect'], subject: RuleSubject): Rule => ({
  id: `${effect} ${JSON.stringify(subject)}`,
  effect,
  subject,
  origin: { kind: 'file', scope: 'user', file: '/settings/crush.json' },
});

export const pattern = (effect: Rule['effect'], text: string) => rule(effect, { kind: 'command', pattern: text });

export function gateFor(
  place: Scratch,
  config: Partial<Config> = {},
  options: Partial<GateParts> & { mode?: Mode } = {},
) {
  const database = openDatabase(place.dataDir, () => {});
  databases.push(database);
  const { root, dataDir, env } = place;
  const context = {
    root,
    projectRoot: root,
    capabilities: {},
    dataDir,
    database,
    environment: () => Promise.resolve(env),
    emit() {},
    warn() {},
  };
  const [grants, activity] = [new Grants(context), new ActivityLog(context)];
  const gate = new Gate(context, {
    config: fixedConfig(config),
    grants,
    activity,
    usesOf,
    unrestorable: () => Promise.resolve([]),
    ...options,
  });
  gates.push(gate);
  const actor = { chatId: 'chat', mode: options.mode ?? 'ask' };
  const judge = (tool: string, ...effects: Effect[]) => gate.judge({ tool, effects }, actor);
  const writing = (file: string): Effect => ({ kind: 'write', path: resolvePath(root, file), after: new Uint8Array() });
  return {
    gate,
    grants,
    actor,
    database,
    judge,
    writing,
    bash: (command: string, more = {}) =>
      judge('bash', { kind: 'command', command, description: '', cwd: root, ...more }),
    read: (file: string, tool = 'view') =>
      judge(tool, { kind: 'read', path: resolvePath(root, file), reveals: 'content' }),
    write: (file: string, tool = 'write') => judge(tool, writing(file)),
    fetch: (url: string) => judge('fetch', { kind: 'fetch', url }),
  };
}
