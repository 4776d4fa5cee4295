import type { FileChoice, SavedMeanwhile } from '#shared/approval.ts';
import type { FileSides } from '#shared/changes.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { messageOf } from '#shared/text.ts';
import { displayPath } from '../../../base/paths.ts';
import { contentHash } from '../../../base/text.ts';
import { type FileChange, sameBytes } from '../../files/file-change.ts';
import { overDisk, rebaseChange } from '../../files/rebase-change.ts';
import { reviseChange, sidesOf } from '../../files/review-text.ts';
import type { Turn } from '../turn.ts';
import { askerOf } from './diagnostics.ts';

/** What would become of one file. `final` is absent for one that is left out, or in conflict. */
interface Resolved {
  final?: FileChange;
  saved?: SavedMeanwhile;
}

/** Nothing when no change is left. Throws if the file's encoding cannot hold what was typed. */
function revise(name: string, change: FileChange, text: string | undefined): FileChange | undefined {
  if (text === undefined) return change;
  // To drop all of a new file is not to ask for an empty one.
  if (!change.before && text === '') return undefined;
  if (!change.after && text === '') return change;
  try {
    const revised = reviseChange(change, text);
    return !revised.from && sameBytes(revised.before, revised.after) ? undefined : revised;
  } catch (error) {
    throw new Error(`${name}: ${messageOf(error)}`, { cause: error });
  }
}

function resolve(path: string, proposed: FileChange, choice?: FileChoice): Resolved {
  if (choice?.keep === false) return {};
  const replacing = overDisk(proposed);
  if (replacing === proposed) return { final: revise(path, proposed, choice?.text) };
  const version = replacing && (replacing.before ? contentHash(replacing.before) : 'absent');
  if (replacing && choice?.overwrites === version)
    return { final: revise(path, replacing, choice?.text), saved: { path, version, outcome: 'overwritten' } };
  const revised = revise(path, proposed, choice?.text);
  if (!revised) return {};
  const final = rebaseChange(revised);
  return { final, saved: { path, version, outcome: final ? 'merged' : 'conflict' } };
}

/** File changes that wait for the user, who may drop or rewrite any part of them, or save the files meanwhile. */
export class PendingReview {
  readonly #turn: Turn;
  readonly #proposed: Map<string, FileChange>;
  readonly #unasked: FileChange[];
  #check = new AbortController();
  #hasChoices = false;

  /** `unasked` are the reply's changes that a rule allows. They land too, so pre-flight counts them in. */
  constructor(turn: Turn, proposed: FileChange[], unasked: FileChange[]) {
    this.#turn = turn;
    this.#proposed = new Map(proposed.map((change) => [displayPath(turn.services.root, change.path), change]));
    this.#unasked = unasked;
  }

  /** `againstDisk` compares the proposal with the file as it is now, not as the model saw it. */
  sides(path: string, againstDisk = false): FileSides {
    const change = this.#proposed.get(path);
    if (!change) throw new Error(`${path} is not part of this review.`);
    return sidesOf((againstDisk && overDisk(change)) || change);
  }

  /** What these choices would write. Throws while a file is in conflict, since the rest may be no good without it. */
  chosen(choices: FileChoice[] = []): FileChange[] {
    const resolved = this.#resolve(choices);
    const conflict = resolved.find(({ saved }) => saved?.outcome === 'conflict')?.saved;
    if (conflict) throw new Error(`${conflict.path} has changed on disk. Choose which version to keep.`);
    return resolved.flatMap(({ final }) => final ?? []);
  }

  savedMeanwhile(choices: FileChoice[] = []): SavedMeanwhile[] {
    return this.#resolve(choices).flatMap(({ saved }) => saved ?? []);
  }

  /** No grant or mode answers for a user who has dropped or rewritten a part, or whose save is in conflict. */
  needsAnswer(): boolean {
    return this.#hasChoices || this.savedMeanwhile().some(({ outcome }) => outcome === 'conflict');
  }

  /** A newer check ends the one before it. */
  preflight(choices: FileChoice[]): Promise<DiagnosticsReport | undefined> {
    this.endPreflight();
    const unasked = this.#unasked.map((change) => rebaseChange(change) ?? change);
    const asker = askerOf(this.#turn, this.#check.signal);
    return this.#turn.services.lsp.preflight([...this.chosen(choices), ...unasked], asker);
  }

  endPreflight(): void {
    this.#check.abort();
    this.#check = new AbortController();
  }

  #resolve(choices: FileChoice[]): Resolved[] {
    this.#hasChoices ||= choices.some(({ keep, text }) => !keep || text !== undefined);
    const byPath = new Map(choices.map((choice) => [choice.path, choice]));
    return [...this.#proposed].map(([path, change]) => resolve(path, change, byPath.get(path)));
  }
}
