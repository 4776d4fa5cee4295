import { isDeepStrictEqual } from 'node:util';
import type { ConfigProblem } from '#shared/config.ts';
import { messageOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import type { Environment, ProjectContext } from '../../base/context.ts';
import { rememberNamedSecrets } from '../../base/known-secrets.ts';
import type { Config } from './config.ts';
import type { Expander } from './expand.ts';
import { problemAt } from './parse.ts';

/** By these Lathe finds the user's keys and profiles, which it keeps from the model. */
const FIXED = /^(HOME|USERPROFILE|LOCALAPPDATA|XDG_(CONFIG|DATA)_HOME|CRUSH_GLOBAL_(CONFIG|DATA))$/i;

type ExpanderIn = (folder: string, environment: () => Promise<Environment>) => Expander;

/** The `env` key: the user's environment with its entries set. They are expanded once, and again when one changes. */
export class Variables {
  /** Why an entry is left out. */
  notes: ConfigProblem[] = [];
  readonly #context: ProjectContext;
  readonly #expanderIn: ExpanderIn;
  readonly #onNotes: () => void;
  #entries: Config['env'] = {};
  #expander?: Expander;
  #expanded?: Promise<Environment>;

  constructor(context: ProjectContext, expanderIn: ExpanderIn, onNotes: () => void) {
    this.#context = context;
    this.#expanderIn = expanderIn;
    this.#onNotes = onNotes;
  }

  set(entries: Config['env']): void {
    if (isDeepStrictEqual(entries, this.#entries)) return;
    this.close();
    [this.#entries, this.notes] = [entries, []];
    this.#expanded = Object.keys(entries).length > 0 ? this.#expand(entries) : undefined;
  }

  async environment(): Promise<Environment> {
    const expanded = this.#expanded;
    const env = await (expanded ?? this.#context.environment());
    return expanded === this.#expanded ? env : this.environment();
  }

  async settled(): Promise<void> {
    if (this.#expanded) await this.environment();
  }

  close(): void {
    this.#expander?.close();
    this.#expander = undefined;
  }

  /** In the order of their names, as Crush does. Each sees those before it. */
  async #expand(entries: Config['env']): Promise<Environment> {
    const env: Environment = {};
    const expander = (this.#expander = this.#expanderIn(this.#context.projectRoot, () => Promise.resolve(env)));
    Object.assign(env, await this.#context.environment());
    const notes: ConfigProblem[] = [];
    for (const [name, { value, origin }] of Object.entries(entries).toSorted(([a], [b]) => (a < b ? -1 : 1))) {
      if (this.#expander !== expander) return env;
      try {
        if (FIXED.test(name)) throw new Error('Lathe finds your own files by it.');
        const expanded = await expander.expand(value);
        if (!/^[^=\s]+$/.test(name) || (name + expanded).includes('\0')) throw new Error('No variable can hold that.');
        env[name] = expanded;
        rememberNamedSecrets({ [name]: expanded });
      } catch (error) {
        notes.push(problemAt(origin.file, undefined, `"env.${visible(name)}" is left out. ${messageOf(error)}`));
      }
    }
    if (this.#expander === expander && notes.length > 0) {
      this.notes = notes;
      this.#onNotes();
    }
    return env;
  }
}
