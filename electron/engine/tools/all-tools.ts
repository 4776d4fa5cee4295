import type { CallLook } from '#shared/chat.ts';
import { ellipsize } from '#shared/text.ts';
import type { ProjectContext } from '../../base/context.ts';
import type { Tool } from '../agent/tool.ts';
import type { Use } from '../bash-analysis/steps.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import type { McpServers } from '../mcp/servers.ts';
import type { Terminals } from '../terminal/terminals.ts';
import { agentTool } from './agent.ts';
import { createBashTool } from './bash.ts';
import { createDefinitionTool } from './definition.ts';
import { deleteTool } from './delete.ts';
import { createDiagnosticsTool } from './diagnostics.ts';
import { editTool } from './edit.ts';
import { createFetchTool } from './fetch.ts';
import { globTool } from './glob.ts';
import { grepTool } from './grep.ts';
import { createJobKillTool } from './job-kill.ts';
import { createJobOutputTool } from './job-output.ts';
import { lsTool } from './ls.ts';
import { MCP_LOOK, mcpTools } from './mcp.ts';
import { createMoveTool } from './move.ts';
import { multieditTool } from './multiedit.ts';
import { questionTool } from './question.ts';
import { createReferencesTool } from './references.ts';
import { createRenameTool } from './rename.ts';
import { todosTool } from './todos.ts';
import { createViewTool } from './view.ts';
import { writeTool } from './write.ts';

interface Parts {
  terminals: Terminals;
  lsp: LanguageServers;
  mcp: McpServers;
}

export interface Tools {
  /** Disabled ones too. */
  all: () => Tool[];
  usesOf: (name: string) => Use[];
  /** Also for a tool that does not exist, or no longer does. */
  lookOf: (name: string) => CallLook;
}

const labelFrom = (name: string) =>
  ellipsize(name.replaceAll('_', ' '), 24).replace(/^./, (first) => first.toUpperCase());

export function createTools(context: ProjectContext, { terminals, lsp, mcp }: Parts): Tools {
  const builtIn: Tool[] = [
    createViewTool((path, signal) => lsp.diagnose(path, signal)),
    editTool,
    multieditTool,
    writeTool,
    createRenameTool(lsp),
    createMoveTool(lsp),
    deleteTool,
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
    questionTool,
    agentTool,
  ];
  const byName = new Map(builtIn.map((tool) => [tool.name, tool]));
  return {
    all: () => [...builtIn, ...mcpTools(mcp)],
    usesOf: (name) => byName.get(name)?.uses ?? [],
    lookOf(name) {
      const tool = byName.get(name) ?? (name.startsWith('mcp_') ? MCP_LOOK : undefined);
      return { kind: tool?.kind ?? 'other', label: tool?.label ?? labelFrom(name) };
    },
  };
}
