import { dispatcher } from '#shared/api/define.ts';
import { type Requests, requests, type Send } from '#shared/api/map.ts';
import type { ProjectContext } from '../../base/context.ts';
import { type OpenOptions, Project } from '../project/project.ts';
import { changeHandlers } from './change-handlers.ts';
import { chatHandlers } from './chat-handlers.ts';
import { configHandlers } from './config-handlers.ts';
import { fileHandlers } from './file-handlers.ts';
import { gitHandlers } from './git-handlers.ts';
import { lspHandlers } from './lsp-handlers.ts';
import { mcpHandlers } from './mcp-handlers.ts';
import { modelHandlers } from './model-handlers.ts';
import { permissionHandlers } from './permission-handlers.ts';
import { reviewHandlers } from './review-handlers.ts';
import { shellHandlers } from './shell-handlers.ts';
import { workspaceHandlers } from './workspace-handlers.ts';
import { worktreeHandlers } from './worktree-handlers.ts';

/** One open project, as a front end has it. Its events go to the `emit` that it was opened with. */
export interface Engine {
  /** Each input is checked against its schema, so it may come from an untrusted page. */
  request: Send;
  /** Stops the turns, commands and servers. */
  close(): Promise<void>;
}

const dispatch = dispatcher<Requests, Project>(requests, {
  ...changeHandlers,
  ...chatHandlers,
  ...configHandlers,
  ...fileHandlers,
  ...gitHandlers,
  ...lspHandlers,
  ...mcpHandlers,
  ...modelHandlers,
  ...permissionHandlers,
  ...reviewHandlers,
  ...shellHandlers,
  ...workspaceHandlers,
  ...worktreeHandlers,
});

export const engineOf = (project: Project): Engine => ({
  request: ((name: string, input?: unknown) => dispatch(name, input, project)) as Send,
  close: () => project.close(),
});

export const openEngine = async (context: ProjectContext, options?: OpenOptions): Promise<Engine> =>
  engineOf(await Project.open(context, options));
