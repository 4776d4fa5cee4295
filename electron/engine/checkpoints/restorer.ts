import { z } from 'zod';
import type { ChangeGap, ChangeScope, RestoreOutcome, RewindPlan } from '#shared/changes.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { displayPath } from '../../base/paths.ts';
import { reviseBytes } from '../files/review-text.ts';
import { causeOf } from '../files/write.ts';
import { Preference } from '../store/preferences.ts';
import { carryOver } from './carry-over.ts';
import { mapInGroups } from './in-groups.ts';
import type { Chain, History } from './recorded-changes.ts';
import type { SnapshotStore } from './snapshot-store.ts';
import { type Content, contentOf, readContent, removeContent, sameVersion, writeContent } from './versions.ts';

const versionSchema = z.object({ hash: z.string(), mode: z.number() }).optional();
/** One file, from what the disk holds to what it should. */
const restorationSchema = z.object({ path: z.string(), turnId: z.string(), from: versionSchema, to: versionSchema });
const rewindSchema = z.object({
  chatId: z.string(),
  branchId: z.string().optional(),
  steps: z.array(restorationSchema),
});

type Restoration = z.infer<typeof restorationSchema>;
export type Rewind = z.infer<typeof rewindSchema>;

const byPath = (a: ChangeGap, b: ChangeGap) => (a.path! < b.path! ? -1 : 1);

/** Takes changes back. Whatever it overwrites is saved first. */
export class Restorer {
  readonly #store: SnapshotStore;
  readonly #history: History;
  readonly #lastRewind: Preference<Rewind>;

  constructor({ database, root }: WorkspaceContext, store: SnapshotStore, history: History) {
    this.#store = store;
    this.#history = history;
    this.#lastRewind = new Preference(database, `rewind:${root}`, rewindSchema);
  }

  /** What taking back these turns would do. */
  async preview(turnIds: string[]): Promise<RewindPlan> {
    const { steps, gaps } = await this.#plan(turnIds);
    return {
      files: steps.map(({ path, from, to, changedSince }) => ({
        path: this.#name(path),
        action: from ? (to ? 'restore' : 'delete') : 'recreate',
        changedSince,
      })),
      gaps: [...this.#history.gaps(turnIds), ...gaps],
    };
  }

  /** Files that something else has changed are kept, unless `overwrite` names them. */
  async rewind(turnIds: string[], overwrite: string[], chats: Omit<Rewind, 'steps'>): Promise<RestoreOutcome> {
    const { steps, gaps } = await this.#plan(turnIds);
    const named = new Set(overwrite);
    const isKept = ({ path, changedSince }: (typeof steps)[number]) => changedSince && !named.has(this.#name(path));
    const chosen = steps.filter((step) => !isKept(step));
    // Noted first, so that a rewind which a crash cuts short can be undone too.
    this.#lastRewind.set(rewindSchema.parse({ ...chats, steps: chosen }));
    const { restored, failed } = await this.#apply(chosen);
    return { restored, kept: steps.filter(isKept).map(({ path }) => this.#name(path)), failed: [...gaps, ...failed] };
  }

  get lastRewind(): Rewind | undefined {
    return this.#lastRewind.get();
  }

  forgetRewind(): void {
    this.#lastRewind.delete();
  }

  async undoRewind(): Promise<RestoreOutcome> {
    const steps = this.lastRewind?.steps ?? [];
    const outcome = await this.#apply(steps.map((step) => ({ ...step, from: step.to, to: step.from })));
    this.forgetRewind();
    return outcome;
  }

  /**
   * Takes back what a scope did to one file: all of it, or as much as leaves the reviewed `text`. Later changes to
   * other lines stay. False, with nothing written, when the same lines have changed since and `force` is not set.
   */
  async revert(
    turnIds: string[],
    scope: ChangeScope,
    name: string,
    { text, force = false }: { text?: string; force?: boolean },
  ): Promise<boolean> {
    const { images, journal, root } = this.#store;
    const shown = this.#history.chain(turnIds, scope, name);
    const whole = this.#history.chain(turnIds, {}, name);
    const { path } = shown;
    const [before, after] = [await images.load(shown.before), await images.load(shown.after)];
    let wanted = before;
    if (text !== undefined && after && (before || text !== '')) {
      wanted = contentOf(reviseBytes({ before: before?.bytes, after: after.bytes }, text), after.mode);
    }

    const current = await readContent(path);
    const merged = carryOver(after, wanted, current);
    if (merged === false && !force) return false;
    const result = merged === false ? wanted : merged;
    // The journal follows the chat's own work, so that the user's later changes are still known to be theirs.
    const carried = carryOver(after, wanted, await images.load(whole.after).catch(() => current));
    const recorded = merged === false || carried === false ? result : carried;

    for (const content of [current, wanted, recorded]) await images.save(content);
    if (!sameVersion(current, await readContent(path))) throw new Error('it has just changed on disk');
    if (result) await writeContent(path, result);
    else if (current) await removeContent(root, path);

    const view = { turnId: shown.turnId, callId: scope.callId ?? '', path, before: after, after: wanted };
    journal.add([
      { turnId: whole.turnId, callId: '', source: 'restore', path, before: whole.after, after: recorded },
      ...(scope.turnId || scope.callId ? [{ ...view, source: 'view' as const }] : []),
    ]);
    return true;
  }

  #name(path: string): string {
    return displayPath(this.#store.root, path);
  }

  async #plan(turnIds: string[]) {
    const gaps: ChangeGap[] = [];
    const plan = async ({ path, turnId, before, after, interleaved }: Chain) => {
      const current = await readContent(path);
      if (sameVersion(current, before)) return [];
      if (before && !this.#store.images.has(before)) throw new Error('its saved copy is no longer kept');
      const from = current && { hash: current.hash, mode: current.mode };
      return [{ path, turnId, from, to: before, changedSince: interleaved || !sameVersion(current, after) }];
    };
    const chains = this.#history.chains(turnIds).filter(({ before, after }) => !sameVersion(before, after));
    const steps = await mapInGroups(chains, (chain) =>
      plan(chain).catch((error: unknown) => {
        gaps.push({ path: this.#name(chain.path), reason: causeOf(error) });
        return [];
      }),
    );
    return { steps: steps.flat(), gaps: gaps.sort(byPath) };
  }

  async #apply(steps: Restoration[]): Promise<RestoreOutcome> {
    const { restored, kept, failed }: RestoreOutcome = { restored: [], kept: [], failed: [] };
    const apply = async (step: Restoration) => {
      const name = this.#name(step.path);
      try {
        const target = await this.#store.images.load(step.to);
        const current = await readContent(step.path);
        if (sameVersion(current, target)) return;
        const isAsExpected = sameVersion(current, step.from);
        if (isAsExpected) await this.#replace(step, current, target);
        (isAsExpected ? restored : kept).push(name);
      } catch (error) {
        failed.push({ path: name, reason: causeOf(error) });
      }
    };
    // Deletions go first, since a file may need the place of a folder, or the other way round.
    const { deletions = [], writes = [] } = Object.groupBy(steps, ({ to }) => (to ? 'writes' : 'deletions'));
    await mapInGroups(deletions, apply);
    await mapInGroups(writes, apply);
    return { restored: restored.sort(), kept: kept.sort(), failed: failed.sort(byPath) };
  }

  async #replace({ path, turnId }: Restoration, before?: Content, after?: Content): Promise<void> {
    const { images, journal, root } = this.#store;
    await images.save(before);
    await (after ? writeContent(path, after) : removeContent(root, path));
    journal.add([{ turnId, callId: '', source: 'restore', path, before, after }]);
  }
}
