import type { NewWorktree, UnappliedWork, WorktreeSummary } from '#shared/api/worktrees.ts';
import { branchOf } from '../files/git-head.ts';
import { Journal } from '../store/journal.ts';
import { WorktreeStore } from '../store/worktree-store.ts';
import { WorkspaceLock } from '../workspace/workspace-lock.ts';
import { planWorktree } from '../workspace/worktrees/new-worktree.ts';
import { Worktree } from '../workspace/worktrees/worktree.ts';
import type { Project } from './project.ts';

/** A project's worktrees, and what their coming and going means for its chats. */
export class Worktrees {
  readonly #project: Project;
  readonly #store: WorktreeStore;
  readonly #known = new Map<string, Worktree>();

  constructor(project: Project) {
    this.#project = project;
    this.#store = new WorktreeStore(project.context.database, project.root);
  }

  list(): WorktreeSummary[] {
    const chats = this.#project.chats.list().filter((chat) => !chat.branchOf);
    return this.#store.list().map(({ root, title, branch }) => {
      const { state, isPreparing, job } = this.get(root);
      const chat = chats.find(({ workspace }) => workspace === root);
      const current = state === 'ready' || state === 'copying' ? branchOf(root) : undefined;
      return {
        root,
        title: chat?.title ?? title,
        branch: current ?? branch,
        chatId: chat?.id,
        state,
        isPreparing,
        job,
      };
    });
  }

  find(root?: string): Worktree | undefined {
    if (!root || !this.#store.find(root)) return undefined;
    const { context } = this.#project;
    const announce = () => context.capabilities.showsProject && context.emit('worktrees.changed', this.list());
    if (!this.#known.has(root)) this.#known.set(root, new Worktree(context, this.#store, root, () => void announce()));
    return this.#known.get(root);
  }

  get(root?: string): Worktree {
    const worktree = this.find(root);
    if (worktree) return worktree;
    throw new Error(
      root ? 'That worktree has been deleted for good.' : 'That chat works in your folder, not in a worktree.',
    );
  }

  of(chatId: string): Worktree {
    return this.get(this.#project.chats.summary(chatId).workspace);
  }

  /** Returns its root as soon as the project's files are there. The dependencies follow during the first turn. */
  async create(wanted: NewWorktree): Promise<string> {
    const taken = this.#store.list().map(({ branch }) => branch);
    const record = await planWorktree(this.#project.context, wanted, taken);
    this.#store.add(record);
    const worktree = this.get(record.root);
    try {
      await worktree.open();
    } catch (error) {
      await worktree.remove([]);
      await worktree.forget();
      throw error;
    }
    return record.root;
  }

  async unapplied(root: string): Promise<UnappliedWork> {
    const { files, ignored } = await this.get(root).unapplied(this.#written(root));
    return { files, ignored };
  }

  /** Its chats stay, and the next message to one of them brings it back. */
  async remove(root: string): Promise<void> {
    const worktree = this.get(root);
    await new WorkspaceLock({ ...this.#project.context, root }).forRestore(async () => {
      await this.#project.closeWorkspace(root);
      await worktree.remove(this.#written(root));
    });
  }

  async restore(root: string): Promise<string> {
    const { chats, config } = this.#project;
    const worktree = this.get(root);
    await worktree.open();
    const known = this.list().find((each) => each.root === root)?.chatId;
    const chatId = known ?? chats.create({ mode: config.current.defaultMode, workspace: root }).id;
    if (!known) chats.rename(chatId, worktree.record.title);
    worktree.onChange();
    this.#project.workspace(root).upkeep?.prepare(chatId);
    return chatId;
  }

  /**
   * Removes a chat's worktree before the chat is deleted, and with it the history of its applies. Says whether it can
   * be forgotten with nothing lost. Nothing, if the chat has no worktree to itself.
   */
  async release(chatId: string): Promise<boolean | undefined> {
    const { chats } = this.#project;
    const { workspace, title, branchOf: original } = chats.summary(chatId);
    const worktree = original ? undefined : this.find(workspace);
    if (!worktree) return undefined;
    const { root } = worktree;
    await chats.release(root);
    await this.remove(root);
    worktree.change({ title, bases: worktree.bases });
    const { files, ignored } = await this.unapplied(root);
    return files.length + ignored.length === 0 && !worktree.record.hasDropped;
  }

  #written(root: string): string[] {
    return new Journal(this.#project.context.database, root).writtenByTools();
  }
}
