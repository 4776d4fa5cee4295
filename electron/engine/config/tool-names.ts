/** The one action that Crush has for each tool, as in `bash:execute`. */
const ACTIONS: Record<string, string> = {
  bash: 'execute',
  edit: 'write',
  multiedit: 'write',
  write: 'write',
  view: 'read',
  ls: 'list',
  fetch: 'fetch',
};

/** Lathe's name, in lower case. A `tool:action` that means nothing to Crush is kept whole, and so matches no tool. */
export function toolName(written: string): string {
  const name = written.trim().toLowerCase();
  const [tool = '', action] = name.split(':');
  const isOwnAction = action !== undefined && action === (tool.startsWith('mcp_') ? 'execute' : ACTIONS[tool]);
  return (isOwnAction ? tool : name).replace(/^lsp_(?=(diagnostics|references|definition|rename)$)/, '');
}

/** These write in ways of their own, so whatever is set for `edit` or for `write` holds for them too. */
const DERIVED_TOOLS = ['rename', 'move', 'delete'];

/** The other tools that a rule for this one, or disabling it, is about. */
export const toolsDerivedFrom = (tool: string): string[] => (tool === 'edit' || tool === 'write' ? DERIVED_TOOLS : []);

/** A file that both programs read may name these. */
export const CRUSH_ONLY_TOOLS = /^(download|sourcegraph|agentic_fetch|(lsp|crush|web)_\w+|\w+_mcp_resources?)$/;
