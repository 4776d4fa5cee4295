import { existsSync } from 'node:fs';
import type { WorkspaceContext } from '../../base/context.ts';
import { chatOutputDirectory } from '../../base/locations.ts';
import { withTimeout } from '../../base/timeout.ts';
import type { ModelSource } from '../agent/model.ts';
import { Skills } from '../agent/prompt/skills.ts';
import type { AgentServices } from '../agent/services.ts';
import { Checkpoints } from '../checkpoints/checkpoints.ts';
import { type GivenServers, withGivenServers } from '../config/given-servers.ts';
import type { ProjectConfig } from '../config/project-config.ts';
import { saveText } from '../files/save-text.ts';
import { LanguageServers } from '../lsp/language-servers.ts';
import { McpServers } from '../mcp/servers.ts';
import type { ActivityLog } from '../permissions/activity-log.ts';
import { Gate } from '../permissions/gate.ts';
import type { Grants } from '../permissions/grants.ts';
import { SecretMasks } from '../permissions/secret-masks.ts';
import { Terminals } from '../terminal/terminals.ts';
import { createTools, type Tools } from '../tools/all-tools.ts';
import { WorkspaceLock } from './workspace-lock.ts';
import { WorktreeUpkeep } from './worktrees/upkeep.ts';
import type { Worktree } from './worktrees/worktree.ts';

/** What all the workspaces of a project share. */
export interface ProjectParts {
  config: ProjectConfig;
  mcpServers: GivenServers;
  models: ModelSource;
  grants: Grants;
  activity: ActivityLog;
  yolo: boolean;
  onlyJudges: boolean;
}

/** One root on disk, with all that works on its files. */
export class Workspace {
  readonly root: string;
  readonly gate: Gate;
  readonly terminals: Terminals;
  readonly lsp: LanguageServers;
  readonly mcp: McpServers;
  readonly checkpoints: Checkpoints;
  readonly tools: Tools;
  readonly lock: WorkspaceLock;
  readonly upkeep?: WorktreeUpkeep;
  /** For the turns of the chats that work here. */
  readonly services: AgentServices;

  constructor(
    context: WorkspaceContext,
    { config, models, grants, activity, yolo, onlyJudges, mcpServers }: ProjectParts,
    worktree?: Worktree,
  ) {
    const { root } = context;
    const skills = new Skills(root, config);
    const terminals = (this.terminals = new Terminals(context));
    const lsp = (this.lsp = new LanguageServers(context, config));
    const mcp = (this.mcp = new McpServers(context, withGivenServers(config, mcpServers), { isIdle: onlyJudges }));
    const checkpoints = (this.checkpoints = new Checkpoints(context));
    const { all, usesOf } = (this.tools = createTools(context, { terminals, lsp, mcp }));
    const lock = (this.lock = new WorkspaceLock(context));
    const upkeep = (this.upkeep = worktree && new WorktreeUpkeep(context, worktree, { config, terminals, lsp, mcp }));
    this.root = root;
    this.gate = new Gate(context, {
      config,
      grants,
      activity,
      usesOf,
      yolo,
      unrestorable: (paths) => checkpoints.unrestorable(paths),
      skillFolders: () => skills.folders(),
    });
    this.services = {
      root,
      dataDir: context.dataDir,
      canAsk: context.capabilities.answersQuestions ?? false,
      showsForms: context.capabilities.showsForms ?? false,
      config,
      models,
      gate: this.gate,
      masks: new SecretMasks(context, () => config.lookup.origins.map(({ file }) => file)),
      checkpoints,
      lsp,
      skills,
      environment: () => context.environment(),
      tools: all,
      worktree: upkeep,
      async beginTurn(signal) {
        config.refresh();
        await withTimeout(config.settled(), { signal });
        if (upkeep) await upkeep.beforeTurn(signal);
        checkpoints.turnStarted();
        const unlock = await lock.forTurn(signal);
        return () => {
          unlock();
          upkeep?.afterTurn();
        };
      },
      async catchUp(chatId) {
        if (!existsSync(root)) throw new Error(`The project's folder, ${root}, is gone. Put it back, and retry.`);
        config.refresh();
        await config.settled();
        upkeep?.prepare(chatId);
        await mcp.settled();
        return [...(upkeep?.takeNews() ?? []), ...terminals.takeNews(chatId)];
      },
      endOfJob: (id) => (terminals.job(id).isOver ? undefined : terminals.job(id).ended),
      saveOutput: (chatId, text) => saveText(chatOutputDirectory(context.dataDir, chatId), text),
      git: context,
      stopCommands: (chatId) => terminals.stopChat(chatId),
    };
  }

  /** Ends the commands and servers. `turnsEnded` is awaited before the snapshots close, since a turn's end takes one. */
  async close(turnsEnded: Promise<void>): Promise<void> {
    await Promise.all([
      turnsEnded,
      this.upkeep?.close(turnsEnded),
      this.terminals.close(),
      this.lsp.close(),
      this.mcp.close(),
    ]);
    await Promise.all([this.gate.sandboxes.close(), this.checkpoints.close()]);
  }
}
