import type { Tool } from '../tool.ts';
import type { Turn } from '../turn.ts';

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
