import type { FileChoice } from '#shared/approval.ts';
import type { FileSides } from '#shared/changes.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { messageOf } from '#shared/text.ts';
import { displayPath } from '../../../base/paths.ts';
import { type FileChange, sameBytes } from '../../files/file-change.ts';
import { readIfExists } from '../../files/read.ts';
import { reviseChange, sidesOf } from '../../files/review-text.ts';
import type { AgentServices } from '../services.ts';

/** File changes that wait for the user, who may drop or rewrite any part of them. */
export class PendingReview {
  readonly #services: AgentServices;
  readonly #proposed: Map<string, FileChange>;
  readonly #unasked: FileChange[];
  #check = new AbortController();

  /** `unasked` are the reply's changes that a rule allows. They land too, so pre-flight counts them in. */
  constructor(services: AgentServices, proposed: FileChange[], unasked: FileChange[]) {
    this.#services = services;
    this.#proposed = new Map(proposed.map((change) => [displayPath(services.root, change.path), change]));
    this.#unasked = unasked;
  }

  sides(path: string): FileSides {
    const change = this.#proposed.get(path);
    if (!change) throw new Error(`${path} is not part of this review.`);
    return sidesOf(change);
  }

  /** What these choices would write. Throws if a file's encoding cannot hold what was typed. */
  chosen(choices: FileChoice[] = []): FileChange[] {
    return [...this.#proposed].flatMap(([path, change]) => {
      const choice = choices.find((candidate) => candidate.path === path);
      if (choice?.keep === false) return [];
      if (choice?.text === undefined) return [change];
      // To drop all of a new file is not to ask for an empty one.
      if (!change.before && choice.text === '') return [];
      if (!change.after && choice.text === '') return [change];
      try {
        const revised = reviseChange(change, choice.text);
        return !revised.from && sameBytes(revised.before, revised.after) ? [] : [revised];
      } catch (error) {
        throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
      }
    });
  }

  /** A newer check ends the one before it. */
  preflight(choices: FileChoice[]): Promise<DiagnosticsReport | undefined> {
    this.endPreflight();
    return this.#services.lsp.preflight([...this.chosen(choices), ...this.#unasked], this.#check.signal);
  }

  endPreflight(): void {
    this.#check.abort();
    this.#check = new AbortController();
  }

  outdated(): string[] {
    const outdated: string[] = [];
    for (const [name, { path, from, before }] of this.#proposed) {
      if (!sameBytes(before, readIfExists(from ?? path, Infinity))) outdated.push(name);
    }
    return outdated;
  }
}
