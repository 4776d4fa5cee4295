// Parts for Vitest tests. Each is cleaned up when its test ends.
import { onTestFinished } from 'vitest';
import type { Capabilities, WorkspaceContext } from '#electron/base/context.ts';
import type { CallContext, RunContext, Tool } from '#electron/engine/agent/tool.ts';
import { openDatabase } from '#electron/engine/store/database.ts';
import { Scratch } from './scratch.ts';

export function scratch() {
  const made = new Scratch();
  onTestFinished(() => made.remove());
  return made;
}

/** What the window can do, with its key store in memory. */
export function windowCapabilities(more: Capabilities = {}): Capabilities {
  const values = new Map<string, string>();
  const secrets = {
    get: (name) => Promise.resolve(values.get(name)),
    set: (name, value) => Promise.resolve(void values.set(name, value)),
    delete: (name) => Promise.resolve(void values.delete(name)),
    isProtected: () => Promise.resolve(true),
  };
  return {
    answersQuestions: true,
    showsForms: true,
    showsTerminals: true,
    showsProject: true,
    secrets,
    openUrl: () => Promise.resolve(),
    ...more,
  };
}

/** A project's context on a real store, which keeps what is emitted and warned of. */
export function projectContext(place: Scratch, more: Partial<WorkspaceContext> = {}) {
  const events: [string, unknown][] = [];
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const database = openDatabase(place.dataDir, warn);
  onTestFinished(() => database.close());
  const context: WorkspaceContext = {
    root: place.root,
    projectRoot: place.root,
    capabilities: {},
    dataDir: place.dataDir,
    database,
    environment: () => Promise.resolve(place.env),
    emit: (name, payload) => void events.push([name, payload]),
    warn,
    ...more,
  };
  return { ...context, events, warnings };
}

/** Prepares and runs one call, with no gate. Write effects are returned, not carried out. */
export async function callTool(
  tool: Tool,
  input: unknown,
  context: { root: string } & Partial<CallContext & RunContext>,
) {
  const execution = { readOnly: false, wrapper: [], env: {} };
  const full = {
    chatId: 'chat',
    takesImages: true,
    seen: new Map(),
    unseen: new Map(),
    mayQuote: () => false,
    drafts: new Map(),
    signal: new AbortController().signal,
    execution,
    mayReveal: () => true,
    authorize: () => Promise.resolve(execution),
    report: () => {},
    ...context,
  };
  const prepared = await tool.prepare(tool.input.parse(input), full);
  return { title: prepared.title, effects: prepared.effects, ...(await prepared.run(full)) };
}
