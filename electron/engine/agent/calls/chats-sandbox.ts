// Ties a call to its chat's sandbox.
import type { Execution } from '../../permissions/effects.ts';
import type { Tool } from '../tool.ts';
import type { Turn } from '../turn.ts';
import { connectionConsent } from './connection-consent.ts';

const PATH_PARAMETERS = ['file_path', 'path', 'working_dir', 'source', 'destination'];

/** Lathe's own tools see the same /tmp as the chat's commands do. */
export async function withChatsTemp(turn: Turn, { kind }: Tool, input: unknown): Promise<unknown> {
  if (kind === 'mcp' || typeof input !== 'object') return input;
  const { chatId, mode } = turn.actor();
  const located: Record<string, unknown> = { ...input };
  for (const name of PATH_PARAMETERS) {
    const path = located[name];
    const willConfine = mode === 'sandboxed-auto' || mode === 'plan';
    if (typeof path === 'string') located[name] = await turn.services.gate.sandboxes.locate(chatId, path, willConfine);
  }
  return located;
}

/** A command in the sandbox can ask for connections. One outside it borrows from the chat's /tmp. */
export function withChatsSandbox(turn: Turn, callId: string, execution: Execution): Execution {
  const { confine, wrapper } = execution;
  if (!confine) {
    return wrapper.length > 0
      ? execution
      : { ...execution, confine: turn.services.gate.sandboxes.lendTemp(turn.actor().chatId) };
  }
  return {
    ...execution,
    confine: (asked) => confine({ ...asked, connections: connectionConsent(turn, callId, asked.command) }),
  };
}
