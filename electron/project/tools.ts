import type { Tool } from '../agent/tool.ts';
import type { Turn } from '../agent/turn.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import type { McpServers } from '../mcp/servers.ts';
import type { ProjectContext } from '../platform/context.ts';
import type { Shell } from '../shell/shell.ts';
import { createAgentTool } from '../tools/agent.ts';
import { createBashTool } from '../tools/bash.ts';
import { createDefinitionTool } from '../tools/definition.ts';
import { createDiagnosticsTool } from '../tools/diagnostics.ts';
import { editTool } from '../tools/edit.ts';
import { createFetchTool } from '../tools/fetch.ts';
import { globTool } from '../tools/glob.ts';
import { grepTool } from '../tools/grep.ts';
import { createJobKillTool } from '../tools/job-kill.ts';
import { createJobOutputTool } from '../tools/job-output.ts';
import { lsTool } from '../tools/ls.ts';
import { mcpTools } from '../tools/mcp.ts';
import { multieditTool } from '../tools/multiedit.ts';
import { createReferencesTool } from '../tools/references.ts';
import { todosTool } from '../tools/todos.ts';
import { createViewTool } from '../tools/view.ts';
import { writeTool } from '../tools/write.ts';

interface Parts {
  shell: Shell;
  lsp: LanguageServers;
  mcp: McpServers;
  turnOf: (chatId: string) => Turn;
}

export interface Tools {
  /** Disabled ones too. */
  all(): Tool[];
}

export function createTools(context: ProjectContext, { shell, lsp, mcp, turnOf }: Parts): Tools {
  const builtIn: Tool[] = [
    createViewTool((path, signal) => lsp.diagnose(path, signal)),
    editTool,
    multieditTool,
    writeTool,
    grepTool,
    globTool,
    lsTool,
    createBashTool(shell),
    createJobOutputTool(shell),
    createJobKillTool(shell),
    createDiagnosticsTool(lsp),
    createReferencesTool(lsp),
    createDefinitionTool(lsp),
    createFetchTool(context),
    todosTool,
    createAgentTool(turnOf),
  ];
  return { all: () => [...builtIn, ...mcpTools(mcp)] };
}
