import type { ProjectContext } from '../../base/context.ts';
import type { Tool } from '../agent/tool.ts';
import type { Turn } from '../agent/turn.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import type { McpServers } from '../mcp/servers.ts';
import type { Terminals } from '../terminal/terminals.ts';
import { createAgentTool } from './agent.ts';
import { createBashTool } from './bash.ts';
import { createDefinitionTool } from './definition.ts';
import { createDiagnosticsTool } from './diagnostics.ts';
import { editTool } from './edit.ts';
import { createFetchTool } from './fetch.ts';
import { globTool } from './glob.ts';
import { grepTool } from './grep.ts';
import { createJobKillTool } from './job-kill.ts';
import { createJobOutputTool } from './job-output.ts';
import { lsTool } from './ls.ts';
import { mcpTools } from './mcp.ts';
import { multieditTool } from './multiedit.ts';
import { createReferencesTool } from './references.ts';
import { todosTool } from './todos.ts';
import { createViewTool } from './view.ts';
import { writeTool } from './write.ts';

interface Parts {
  terminals: Terminals;
  lsp: LanguageServers;
  mcp: McpServers;
  turnOf: (chatId: string) => Turn;
}

export interface Tools {
  /** Disabled ones too. */
  all(): Tool[];
}

export function createTools(context: ProjectContext, { terminals, lsp, mcp, turnOf }: Parts): Tools {
  const builtIn: Tool[] = [
    createViewTool((path, signal) => lsp.diagnose(path, signal)),
    editTool,
    multieditTool,
    writeTool,
    grepTool,
    globTool,
    lsTool,
    createBashTool(terminals),
    createJobOutputTool(terminals),
    createJobKillTool(terminals),
    createDiagnosticsTool(lsp),
    createReferencesTool(lsp),
    createDefinitionTool(lsp),
    createFetchTool(context),
    todosTool,
    createAgentTool(turnOf),
  ];
  return { all: () => [...builtIn, ...mcpTools(mcp)] };
}
