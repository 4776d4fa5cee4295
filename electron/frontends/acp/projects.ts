import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { type McpServer, RequestError } from '@agentclientprotocol/sdk';
import type { Emit, Events } from '#shared/api/map.ts';
import { code } from '#shared/rule-words.ts';
import type { Host } from '../../base/context.ts';
import { inheritedEnvironment } from '../../base/environment.ts';
import { dataDirectory } from '../../base/locations.ts';
import { displayPath, resolvePath } from '../../base/paths.ts';
import { type Engine, openEngine } from '../../engine/api/engine.ts';
import { createSecretStore, openDatabase } from '../../engine/api/storage.ts';
import { createHelperCipher } from '../key-helper-client.ts';

export interface OpenProject {
  root: string;
  engine: Engine;
  /** Not yet told. The protocol has no place for them but a reply. */
  warnings: string[];
}

const byName = (pairs: { name: string; value: string }[]) =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

const settingsOf = (server: McpServer) =>
  'command' in server
    ? { command: server.command, args: server.args, env: byName(server.env) }
    : { type: server.type, url: server.url, headers: byName(server.headers) };

/** The projects that an editor has opened. Sessions with the same folder and MCP servers share one engine. */
export class Projects {
  readonly #host: Host;
  readonly #onChatEvents: (batch: Events['chat.events']) => void;
  readonly #open = new Map<string, Promise<OpenProject>>();
  readonly #warnings: string[] = [];

  constructor(onChatEvents: (batch: Events['chat.events']) => void) {
    const warn = (message: string) => void this.#warnings.push(message);
    const dataDir = dataDirectory();
    const database = openDatabase(dataDir, warn);
    const capabilities = { answersQuestions: true, secrets: createSecretStore(database, createHelperCipher(warn)) };
    this.#host = { dataDir, database, environment: inheritedEnvironment, capabilities };
    this.#onChatEvents = onChatEvents;
  }

  /** The editor says so in its handshake, before it opens a project. */
  setShowsForms(showsForms: boolean): void {
    this.#host.capabilities.showsForms = showsForms;
  }

  get(cwd: string, servers: McpServer[] = []): Promise<OpenProject> {
    if (!isAbsolute(cwd) || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw RequestError.invalidParams(undefined, `${cwd} is not the full path of a folder.`);
    }
    const root = resolvePath(cwd, cwd);
    const key = JSON.stringify([root, servers]);
    const project = this.#open.get(key) ?? this.#start(root, servers);
    this.#open.set(key, project);
    return project;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#open.values().map(async (project) => (await project).engine.close()));
    this.#host.database.close();
  }

  async #start(root: string, servers: McpServer[]): Promise<OpenProject> {
    const warnings = this.#warnings.splice(0);
    const emit: Emit = (name, payload) => {
      if (name === 'chat.events') this.#onChatEvents(payload as Events['chat.events']);
    };
    const context = { ...this.#host, projectRoot: root, emit, warn: (message: string) => void warnings.push(message) };
    const mcpServers = Object.fromEntries(servers.map((server) => [server.name, settingsOf(server)]));
    const engine = await openEngine(context, { mcpServers });
    const { problems, notes, trust } = await engine.request('config.status');
    warnings.push(...[...problems, ...notes].map(({ message }) => message));
    const waiting = new Set(trust.flatMap(({ trusted, file }) => (trusted ? [] : code(displayPath(root, file)))));
    if (waiting.size > 0)
      warnings.push(`Settings in ${[...waiting].join(', ')} are left out until you trust them in Lathe's window.`);
    return { root, engine, warnings };
  }
}
