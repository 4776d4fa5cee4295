import type { ProjectContext } from '../../base/context.ts';
import { ProjectConfig } from '../config/project-config.ts';
import { ActivityLog } from '../permissions/activity-log.ts';
import { Grants } from '../permissions/grants.ts';
import { Models } from '../providers/models.ts';
import { type ProjectParts, Workspace } from '../workspace/workspace.ts';
import { Chats } from './chats.ts';

export interface OpenOptions {
  /** Allows whatever would ask. */
  yolo?: boolean;
  /** Trusts the whole project until it is closed. */
  trust?: boolean;
  /** No turn will run, so no MCP server is started. */
  onlyJudges?: boolean;
}

/** What a project is, wherever its files lie: settings, trust, grants, models and chats. Workspaces hold the files. */
export class Project implements ProjectParts {
  readonly context: ProjectContext;
  readonly config: ProjectConfig;
  readonly models: Models;
  readonly grants: Grants;
  readonly activity: ActivityLog;
  readonly chats: Chats;
  readonly yolo: boolean;
  readonly onlyJudges: boolean;
  readonly #workspaces = new Map<string, Workspace>();
  #isClosed = false;

  static async open(context: ProjectContext, { trust, ...options }: OpenOptions = {}): Promise<Project> {
    return new Project(context, await ProjectConfig.open(context, { trust }), options);
  }

  private constructor(
    context: ProjectContext,
    config: ProjectConfig,
    { yolo = false, onlyJudges = false }: OpenOptions,
  ) {
    this.context = context;
    this.config = config;
    this.yolo = yolo;
    this.onlyJudges = onlyJudges;
    this.models = new Models(context, config);
    this.grants = new Grants(context);
    this.activity = new ActivityLog(context);
    this.chats = new Chats(context, this.models, (root) => this.workspace(root));
  }

  /** The user's own folder. */
  get root(): string {
    return this.context.projectRoot;
  }

  /** Opens it on first use, which starts its MCP servers. */
  workspace(root = this.root): Workspace {
    const open = this.#workspaces.get(root);
    if (open) return open;
    if (this.#isClosed) throw new Error('The project is closed.');
    const workspace = new Workspace({ ...this.context, root }, this);
    this.#workspaces.set(root, workspace);
    return workspace;
  }

  workspaceOf(chatId: string): Workspace {
    return this.workspace(this.chats.summary(chatId).workspace);
  }

  async deleteChat(chatId: string): Promise<void> {
    const { checkpoints } = this.workspaceOf(chatId);
    await this.chats.delete(chatId);
    await checkpoints.forgetChat(chatId);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const turnsEnded = this.chats.close();
    await Promise.all([turnsEnded, ...this.#workspaces.values().map((workspace) => workspace.close(turnsEnded))]);
    this.config.close();
  }
}
