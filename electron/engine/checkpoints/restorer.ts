import type { RestoreOutcome, RewindChoices, RewindPlan, RewindRow } from '#shared/changes.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { displayPath, isInside, resolvePath } from '../../base/paths.ts';
import { branchOf } from '../files/git-head.ts';
import type { CommandTracker } from './command-tracker.ts';
import { planCommits } from './commits.ts';
import type { RecordedChanges } from './recorded-changes.ts';
import { byPath, type RestoreHistory, type RestoreRequest } from './restore-history.ts';
import { planRevert, type RevertRequest, sourceOf } from './revert.ts';
import { originOf, planFiles, planMoves } from './rewind-plan.ts';
import type { SnapshotStore } from './snapshot-store.ts';

/** Takes a chat's changes back. A chat is given as the ids of its turns. */
export class Restorer {
  readonly #context: WorkspaceContext;
  readonly #store: SnapshotStore;
  readonly #changes: RecordedChanges;
  readonly #history: RestoreHistory;
  readonly #commands: CommandTracker;

  constructor(
    context: WorkspaceContext,
    store: SnapshotStore,
    changes: RecordedChanges,
    history: RestoreHistory,
    commands: CommandTracker,
  ) {
    this.#context = context;
    this.#store = store;
    this.#changes = changes;
    this.#history = history;
    this.#commands = commands;
  }

  /** What taking back these turns would do. */
  async preview(turnIds: string[]): Promise<RewindPlan> {
    const { files, moves, movesMade, gaps, branches, commits } = await this.#plan(turnIds);
    const isMovedBack = (name: string) => {
      const origin = originOf(resolvePath(this.#store.root, name), movesMade);
      return moves.some(({ step }) => isInside(step.to, origin));
    };
    return {
      files: [...files, ...moves].map(({ row }) => row),
      gaps: [...this.#changes.gaps(turnIds).filter(({ path }) => !path || !isMovedBack(path)), ...gaps],
      branches,
      commits: commits && { subjects: commits.subjects, obstacle: commits.obstacle },
    };
  }

  async rewind(
    turnIds: string[],
    { overwrite, keep, takesBackCommits }: RewindChoices,
    label: Pick<RestoreRequest, 'chatId' | 'title' | 'branchId'>,
  ): Promise<RestoreOutcome> {
    const { files, moves, gaps, commits } = await this.#plan(turnIds);
    const [ticked, unticked] = [new Set(overwrite), new Set(keep)];
    const isChosen = ({ row }: { row: RewindRow }) =>
      ticked.has(row.path) || (row.isDefault && !unticked.has(row.path));
    const outcome = await this.#history.perform({
      ...label,
      kind: 'rewind',
      files: files.filter(isChosen).map(({ step }) => step),
      moves: moves.filter(isChosen).map(({ step }) => step),
      head: takesBackCommits ? commits?.back : undefined,
    });
    const kept = [...files, ...moves].filter((each) => !isChosen(each)).map(({ row }) => row.path);
    const obstacle = takesBackCommits && commits?.obstacle ? [{ path: 'HEAD', reason: commits.obstacle }] : [];
    return { ...outcome, kept: [...kept, ...outcome.kept].sort(), failed: [...obstacle, ...gaps, ...outcome.failed] };
  }

  /**
   * Takes back what a scope did to one file, and leaves what others did to it. Gives the entry in the history, or
   * nothing, with nothing written, when they changed the same lines.
   */
  async revert(
    turnIds: string[],
    request: RevertRequest & { chatId: string; path: string; from?: string },
  ): Promise<number | undefined> {
    const { chatId, scope, path, from, text, force } = request;
    await this.#commands.catchUp();
    const chainsOf = (name: string) => ({
      shown: this.#changes.chain(turnIds, scope, name),
      whole: this.#changes.chain(turnIds, {}, name),
    });
    const chains = chainsOf(path);
    const step = await planRevert(this.#store.images, chains, request);
    if (!step) return undefined;
    // A moved file's new name goes only together with the return of its old one.
    const found = sourceOf(chains.whole, this.#changes.chains(turnIds));
    const source = step.to ? undefined : from ? chainsOf(from) : found && { shown: found, whole: found };
    const comesBack = source && (await planRevert(this.#store.images, source, { scope: from ? scope : {}, force }));
    if (source && !comesBack) return undefined;
    const files = comesBack ? [step, comesBack] : [step];
    const title = `Revert of ${text === undefined ? '' : 'a hunk in '}${path}`;
    const { restoreId, failed } = await this.#history.perform({ chatId, kind: 'revert', title, files });
    if (!restoreId) throw new Error(failed[0]?.reason ?? 'it has just changed on disk');
    return restoreId;
  }

  async #plan(turnIds: string[]) {
    const { journal, root } = this.#store;
    await this.#commands.catchUp();
    const [chains, commands] = [this.#changes.chains(turnIds), journal.commands(turnIds)];
    const movesMade = commands.flatMap(({ moves }) => moves);
    const { files, gaps } = await planFiles(this.#store, turnIds, chains, commands);

    // What was saved on one branch would land on another as uncommitted changes.
    const current = branchOf(root);
    const earlier = journal.branches(turnIds).find((branch) => branch !== current);
    const branches = earlier && current ? { earlier, current } : undefined;
    const rowOf = (path: string, row: Omit<RewindRow, 'path'>): RewindRow => ({
      ...row,
      path: displayPath(root, path),
      isDefault: row.isDefault && !branches,
    });
    return {
      files: files.map(({ step, isDefault, caution }) => {
        const action = step.from ? (step.to ? 'restore' : 'delete') : 'recreate';
        return { step, row: rowOf(step.path, { action, isDefault, caution }) };
      }),
      moves: planMoves(chains, movesMade).map((step) => ({
        step,
        row: rowOf(step.from, { action: 'move', to: displayPath(root, step.to), isDefault: true }),
      })),
      movesMade,
      gaps: gaps.sort(byPath),
      branches,
      commits: await planCommits(this.#context, commands),
    };
  }
}
