import { existsSync } from 'node:fs';
import type { WorkspaceContext } from '../../base/context.ts';
import { Skills } from '../agent/prompt/skills.ts';
import { Checkpoints } from '../checkpoints/checkpoints.ts';
import { ProjectConfig } from '../config/project-config.ts';
import { LanguageServers } from '../lsp/language-servers.ts';
import { McpServers } from '../mcp/servers.ts';
import { Gate } from '../permissions/gate.ts';
import { Models } from '../providers/models.ts';
import { Terminals } from '../terminal/terminals.ts';
import { createTools, type Tools } from '../tools/all-tools.ts';
import { Chats } from './chats.ts';

/** One open folder. It owns its chats, servers and jobs, and closes them. */
export class Project {
  readonly root: string;
  readonly config: ProjectConfig;
  readonly gate: Gate;
  readonly shell: Terminals;
  readonly lsp: LanguageServers;
  readonly mcp: McpServers;
  readonly models: Models;
  readonly checkpoints: Checkpoints;
  readonly tools: Tools;
  readonly chats: Chats;

  static async open(context: WorkspaceContext): Promise<Project> {
    return new Project(context, await ProjectConfig.open(context));
  }

  constructor(context: WorkspaceContext, config: ProjectConfig, { yolo = false } = {}) {
    const skills = new Skills(context.root, config);
    this.root = context.root;
    this.config = config;
    this.gate = new Gate(context, config, { yolo, skillFolders: () => skills.folders() });
    this.shell = new Terminals(context);
    this.lsp = new LanguageServers(context, config);
    this.mcp = new McpServers(context, config);
    this.models = new Models(context, config);
    this.checkpoints = new Checkpoints(context);
    const { shell, lsp, mcp } = this;
    this.tools = createTools(context, { terminals: shell, lsp, mcp, turnOf: (chatId) => this.chats.get(chatId).turn });
    this.chats = new Chats(context, {
      root: this.root,
      attended: context.capabilities.answersQuestions ?? false,
      config,
      skills,
      models: this.models,
      gate: this.gate,
      recorder: this.checkpoints,
      checker: lsp,
      tools: () => this.tools.all(),
      catchUp: (chatId) => this.#catchUp(chatId),
      stopCommands: (chatId) => shell.stopChat(chatId),
    });
  }

  async deleteChat(chatId: string): Promise<void> {
    await this.chats.delete(chatId);
    await this.checkpoints.forgetChat(chatId);
  }

  async close(): Promise<void> {
    await Promise.all([this.chats.close(), this.shell.close(), this.lsp.close(), this.mcp.close()]);
    await this.checkpoints.close();
    this.config.close();
  }

  async #catchUp(chatId: string): Promise<string[]> {
    if (!existsSync(this.root)) throw new Error(`The project's folder, ${this.root}, is gone. Put it back, and retry.`);
    this.config.refresh();
    await this.mcp.settled();
    return this.shell.takeNews(chatId);
  }
}
