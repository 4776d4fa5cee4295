import { type OwnCommand, shortName } from '#shared/own-commands.ts';
import { PROMPT_LIMITS } from '#shared/prompt-limits.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import { logError } from '../../base/log.ts';
import { usageOf, valuesFor } from '../agent/prompt/command-arguments.ts';
import { findCommandFiles, type RunnableCommand } from '../agent/prompt/command-files.ts';
import type { RemotePrompt } from '../mcp/connection.ts';
import type { McpServer } from '../mcp/server.ts';
import type { Workspace } from './workspace.ts';

const LIST_MS = 5000;
const PROMPT_MS = 60_000;

const prefixOf = ({ name }: McpServer) => `${name.replace(/\s+/g, '-')}:`;

function commandOf(server: McpServer, { name, description = '', arguments: listed }: RemotePrompt): RunnableCommand {
  const parameters = listed ?? [];
  return {
    name: prefixOf(server) + name.replace(/\s+/g, '-'),
    description: ellipsize(description, 200),
    hint: usageOf(parameters),
    file: server.settings.origin.file,
    async expand(typed) {
      const values = valuesFor(parameters, typed);
      const signal = AbortSignal.timeout(PROMPT_MS);
      const parts = await server.request((remote, options) => remote.getPrompt(name, values, options), { signal });
      const texts = parts.map(({ text, resource, uri, type }) => text ?? resource?.text ?? uri ?? `[${type} left out]`);
      return [...texts, parameters.length === 0 && typed].filter(Boolean).join('\n\n');
    },
  };
}

async function promptsOf(server: McpServer, ms: number): Promise<RunnableCommand[]> {
  const signal = AbortSignal.timeout(ms);
  const prompts = await server.request((remote, options) => remote.listPrompts(options), { signal });
  return prompts.map((prompt) => commandOf(server, prompt));
}

export async function listCommands({ services, mcp }: Workspace): Promise<OwnCommand[]> {
  await mcp.settled();
  const remote = mcp
    .all()
    .filter(({ state }) => state === 'connected')
    .map((server) =>
      promptsOf(server, LIST_MS).catch((error: unknown) => logError("Listing a server's prompts", error)),
    );
  const lists = await Promise.all([findCommandFiles(services), ...remote]);
  return lists
    .flatMap((list) => list ?? [])
    .map(({ name, description, hint, file }) => ({ name, description, hint, file }));
}

async function findCommand({ services, mcp }: Workspace, wanted: string): Promise<RunnableCommand | undefined> {
  const files = await findCommandFiles(services);
  const own = files.find(({ name }) => name === wanted) ?? files.find(({ name }) => shortName(name) === wanted);
  const server = mcp.all().find((each) => wanted.startsWith(prefixOf(each)));
  return own || !server ? own : (await promptsOf(server, PROMPT_MS)).find(({ name }) => name === wanted);
}

/** The message that `/name arguments` stands for. Nothing for other text, such as a path. */
export async function expandCommand(workspace: Workspace, text: string): Promise<string | undefined> {
  const [call, name] = /^\s*\/([^\s/]+)(?!\S)/.exec(text) ?? [];
  if (!call || !name) return undefined;
  try {
    const command = await findCommand(workspace, name.normalize());
    const expanded = await command?.expand(text.slice(call.length).trim());
    if (expanded && expanded.length > PROMPT_LIMITS.characters) throw new Error('It is too long for a message.');
    return expanded;
  } catch (error) {
    throw new Error(`/${name}: ${messageOf(error)}`, { cause: error });
  }
}
