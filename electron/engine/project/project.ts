import type { Emit, Events } from '#shared/api/map.ts';
import type { ProjectContext } from '../../base/context.ts';
import type { GivenServers } from '../config/given-servers.ts';
import { ProjectConfig } from '../config/project-config.ts';
import { ActivityLog } from '../permissions/activity-log.ts';
import { Grants } from '../permissions/grants.ts';
import { Models } from '../providers/models.ts';
import { type ProjectParts, Workspace } from '../workspace/workspace.ts';
import { worktreeContext } from '../workspace/worktrees/worktree-context.ts';
import { Chats } from './chats.ts';
import { DiskWatch } from './disk-watch.ts';
import { Worktrees } from './worktrees.ts';

/** These tell of one workspace, so a front end gets them only from the one that it shows. */
const WORKSPACE_EVENTS = new Set<keyof Events>([
  'lsp.servers',
  'lsp.problems',
  'mcp.changed',
  'shell.changed',
  'shell.ownChanged',
]);

export interface OpenOptions {
  /** Allows whatever would ask. */
  yolo?: boolean;
  /** Trusts the whole project until it is closed. */
  trust?: boolean;
  /** No turn will run, so no MCP server is started. */
  onlyJudges?: boolean;
  mcpServers?: GivenServers;
}

/** What a project is, wherever its files lie: settings, trust, grants, models and chats. Workspaces hold the files. */
export class Project implements ProjectParts {
  readonly context: ProjectContext;
  readonly config: ProjectConfig;
  readonly models: Models;
  readonly grants: Grants;
  readonly activity: ActivityLog;
  readonly chats: Chats;
  readonly worktrees: Worktrees;
  readonly disk: DiskWatch;
  readonly yolo: boolean;
  readonly onlyJudges: boolean;
  readonly mcpServers: GivenServers;
  readonly #workspaces = new Map<string, Workspace>();
  #shownRoot?: string;
  #usersGit = new AbortController();
  #isClosed = false;

  static async open(context: ProjectContext, { trust, ...options }: OpenOptions = {}): Promise<Project> {
    const config = await ProjectConfig.open(context, { trust });
    return new Project({ ...context, environment: () => config.environment() }, config, options);
  }

  private constructor(
    context: ProjectContext,
    config: ProjectConfig,
    { yolo = false, onlyJudges = false, mcpServers = {} }: OpenOptions,
  ) {
    this.context = context;
    this.config = config;
    this.yolo = yolo;
    this.mcpServers = mcpServers;
    this.onlyJudges = onlyJudges;
    this.models = new Models(context, config);
    this.grants = new Grants(context);
    this.activity = new ActivityLog(context);
    this.chats = new Chats(context, this.models, (root) => this.workspace(root));
    this.worktrees = new Worktrees(this);
    this.disk = new DiskWatch(context.emit);
  }

  /** Ends a commit or a switch that the user has asked for, whose hooks may take any time. */
  get usersGitSignal(): AbortSignal {
    return this.#usersGit.signal;
  }

  stopUsersGit(): void {
    this.#usersGit.abort();
    this.#usersGit = new AbortController();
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
    const emit: Emit = (name, payload) => {
      if (!WORKSPACE_EVENTS.has(name) || root === (this.#shownRoot ?? this.root)) this.context.emit(name, payload);
    };
    // What goes wrong in a worktree concerns the chat that works there.
    const warn = (message: string) =>
      this.context.warn(message, this.chats.list().find((chat) => chat.workspace === root && !chat.branchOf)?.id);
    const context = { ...this.context, root, emit, warn };
    const worktree = this.worktrees.find(root);
    const workspace = new Workspace(worktree ? worktreeContext(context, worktree.record) : context, this, worktree);
    this.#workspaces.set(root, workspace);
    return workspace;
  }

  /** That of the chat on screen, which the requests about servers, terminals and files mean. */
  get shown(): Workspace {
    return this.workspace(this.#shownRoot);
  }

  /** Without a root, the user's own folder. */
  show(root?: string): void {
    this.#shownRoot = root;
    const { lsp, mcp, terminals } = this.shown;
    this.context.emit('lsp.servers', lsp.statuses());
    this.context.emit('lsp.problems', lsp.problems());
    this.context.emit('mcp.changed', mcp.status());
    this.context.emit('shell.changed', terminals.list());
    this.context.emit('shell.ownChanged', terminals.ownShells.list());
  }

  /** A terminal that is still on screen may be of the chat that was shown before. */
  workspaceOfTerminal(id: string): Workspace {
    return this.#workspaces.values().find(({ terminals }) => terminals.terminal(id)) ?? this.shown;
  }

  async closeWorkspace(root: string): Promise<void> {
    await this.#workspaces.get(root)?.close(this.chats.release(root));
    this.#workspaces.delete(root);
  }

  workspaceOf(chatId: string): Workspace {
    return this.workspace(this.chats.summary(chatId).workspace);
  }

  async deleteChat(chatId: string): Promise<void> {
    const { root, checkpoints } = this.workspaceOf(chatId);
    const isSpent = await this.worktrees.release(chatId);
    await this.chats.delete(chatId);
    await checkpoints.forgetChat(chatId);
    if (isSpent === undefined) return;
    await this.workspace(root).checkpoints.clear();
    await this.closeWorkspace(root);
    if (isSpent) await this.worktrees.get(root).forget();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.disk.close();
    this.stopUsersGit();
    const turnsEnded = this.chats.close();
    await Promise.all([turnsEnded, ...this.#workspaces.values().map((workspace) => workspace.close(turnsEnded))]);
    this.config.close();
  }
}
