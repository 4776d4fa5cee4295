import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { JSONPath } from 'jsonc-parser';
import type { ConfigProblem, ConfigStatus, FileOrigin, Scope, TrustItem } from '#shared/config.ts';
import type { Json } from '#shared/json.ts';
import { messageOf } from '#shared/text.ts';
import type { Environment, ProjectContext } from '../../base/context.ts';
import { endsInTime } from '../../base/timeout.ts';
import { shellBeforeTrust } from '../../base/untrusted-launch.ts';
import { watchPaths } from '../../base/watch-paths.ts';
import { TrustStore } from '../store/trust-store.ts';
import { ConfigFile } from './config-file.ts';
import type { Config, ConfigSource } from './config.ts';
import { refuseOverridden } from './crushrc/overrides.ts';
import { ScriptFile } from './crushrc/script-file.ts';
import { applyChanges, type Change, spelledIn } from './entry-editing.ts';
import { Expander } from './expand.ts';
import { openForEditing } from './file.ts';
import { defaultFile, formatOf, type Lookup, lookUp, SYSTEM_FILE } from './lookup.ts';
import { McpSwitches } from './mcp-switches.ts';
import { merge } from './merge.ts';
import { parseSettings } from './parse.ts';
import { type Part, partsOf } from './parts.ts';
import type { Settings } from './schema.ts';
import { hasValue } from './splice.ts';
import { trustIdOf, trustItemOf } from './trust-items.ts';
import { Variables } from './variables.ts';

const PROGRAMS = 'programs';
/** A crushrc may wait for a password manager. The window then opens without it, and only a turn waits. */
const WINDOW_WAITS_MS = 1000;

const loosens = (part: Part) =>
  part.kind === 'liftedBan' || (part.kind === 'rule' && part.value.rule.effect === 'allow');

function isOwnProviderValue(part: Part, value: string): boolean {
  if (part.kind !== 'provider' || part.origin.scope !== 'user') return false;
  const { api_key, base_url, extra_headers = {} } = part.value;
  return [api_key, base_url, ...Object.values(extra_headers)].includes(value);
}

type TextChange = (text: string, settings: Settings) => string;

/** The settings of one open project, kept up to date with its files and with what the user trusts. */
export class ProjectConfig implements ConfigSource {
  current: Config = merge([]);
  /** Every part of every file, those that wait for trust included. */
  parts: Part[] = [];
  lookup: Lookup;
  readonly mcpSwitches: McpSwitches;
  readonly #context: ProjectContext;
  readonly #trustsAll: boolean;
  readonly #trust: TrustStore;
  readonly #expanders: Record<'home' | 'project', Expander>;
  readonly #listeners = new Set<() => void>();
  readonly #variables: Variables;
  files: ConfigFile[] = [];
  #announced: unknown;
  #isClosed = false;
  #stopWatching?: () => void;
  #lastRewrite: Promise<unknown> = Promise.resolve();

  /** `trust` trusts the whole project until it is closed. */
  static async open(context: ProjectContext, { trust = false } = {}): Promise<ProjectConfig> {
    // A login shell can take seconds, which the window does not wait for.
    const environment = context.environment();
    const known = await (context.capabilities.showsProject ? Promise.race([environment, setImmediate()]) : environment);
    const config = new ProjectConfig(context, lookUp(context.projectRoot, known ?? process.env), trust);
    if (!known) {
      environment
        .then((late) => config.#relocate(lookUp(context.projectRoot, late)))
        .catch((error: unknown) => context.warn(messageOf(error)));
    }
    await endsInTime(config.settled(), { ms: context.capabilities.showsProject ? WINDOW_WAITS_MS : undefined });
    return config;
  }

  private constructor(context: ProjectContext, lookup: Lookup, trustsAll: boolean) {
    this.#context = context;
    this.#trustsAll = trustsAll;
    this.#trust = new TrustStore(context.database, context.projectRoot);
    this.mcpSwitches = new McpSwitches(context, () => this.#rebuild());
    const root = context.projectRoot;
    const expanderIn = (folder: string, environment = () => this.environment()) =>
      new Expander(folder, environment, undefined, (command, env) =>
        this.#vouchesFor(command) ? undefined : shellBeforeTrust(command, env, { ...context, root }),
      );
    this.#variables = new Variables(context, expanderIn, () => this.#rebuild());
    this.#expanders = { home: expanderIn(lookup.home), project: expanderIn(root) };
    this.lookup = lookup;
    this.#load();
  }

  /** The files that are broken. While there is one, no allow rule applies. */
  get problems(): ConfigProblem[] {
    return this.files.flatMap(({ problem }) => problem ?? []);
  }

  get untrusted(): TrustItem[] {
    return this.status.trust.filter(({ trusted }) => !trusted);
  }

  get trustsPrograms(): boolean {
    return this.#trustsAll || this.#trust.has(PROGRAMS);
  }

  get status(): ConfigStatus {
    const items = this.parts
      .filter((part) => part.needsTrust && !part.isTrustedWithFile)
      .map((part) => trustItemOf(part, this.isTrusted(part)));
    return {
      problems: this.problems,
      notes: [...this.files.flatMap(({ notes }) => notes), ...this.#variables.notes],
      trust: [...new Map(items.map((item) => [item.id, item])).values()],
      trustsPrograms: this.trustsPrograms,
      defaultMode: this.current.defaultMode,
      root: this.lookup.root,
      home: this.lookup.home,
      files: { user: defaultFile(this.lookup, 'user'), project: defaultFile(this.lookup, 'project') },
    };
  }

  isTrusted(part: Part): boolean {
    return !part.needsTrust || part.isTrustedWithFile || this.#trustsAll || this.#trust.has(trustIdOf(part));
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The user's command for a key runs at home: in a project, `python -c` or `npx` would load that project's code. */
  expand(value: string): Promise<string> {
    return this.#expanders[this.parts.some((part) => isOwnProviderValue(part, value)) ? 'home' : 'project'].expand(
      value,
    );
  }

  /** The user's environment, with what `env` sets. */
  environment(): Promise<Environment> {
    return this.#variables.environment();
  }

  /** Waits for each crushrc that is running, and for the commands in `env`. */
  async settled(): Promise<void> {
    await Promise.all(this.files.filter((file) => file instanceof ScriptFile).map((file) => file.settled()));
    await this.#variables.settled();
  }

  /** One `stat` for each place where a file may be. */
  readonly refresh = (): void => {
    if (this.files.filter((file) => file.refresh()).length > 0) this.#rebuild();
  };

  /** Takes the ids that the user was shown, so that what has changed since is not trusted with them. */
  trust(ids: string[]): void {
    this.#trust.add(ids);
    this.#rebuild();
  }

  /** Everything, programs too, unless told which. */
  revoke(ids?: string[]): void {
    this.#trust.remove(ids);
    this.#rebuild();
  }

  trustPrograms(trusted = true): void {
    if (trusted) this.trust([PROGRAMS]);
    else this.revoke([PROGRAMS]);
  }

  /** Sets one value for the user, or removes it with `undefined`. */
  edit(target: Scope | FileOrigin, path: JSONPath, value: Json | undefined): Promise<void> {
    return this.editEntry(target, path.slice(0, 2), [[path.slice(2), value]]);
  }

  /**
   * Changes keys of one entry, in one write. A scope means the last of its files that has the entry, since that one wins.
   * A key is removed from the scope's other files too, or their value would take its place.
   */
  async editEntry(target: Scope | FileOrigin, entry: JSONPath, changes: Change[]): Promise<void> {
    this.refresh();
    const scope = typeof target === 'string' ? target : target.scope;
    const files = this.files
      .filter(
        ({ origin, text }) =>
          origin.scope === scope &&
          origin.file !== SYSTEM_FILE &&
          formatOf(origin.file) === 'crush.json' &&
          hasValue(text, spelledIn(text, entry)),
      )
      .map(({ origin }) => origin);
    const main = typeof target === 'string' ? files.at(-1) : target;
    await this.rewrite(main ?? scope, (text) => applyChanges(text, entry, changes));
    const removals = changes.filter(([, value]) => value === undefined);
    for (const other of files.filter(({ file }) => removals.length > 0 && file !== main?.file)) {
      await this.rewrite(other, (text) => applyChanges(text, entry, removals));
    }
    refuseOverridden(this.files, main?.file ?? defaultFile(this.lookup, scope), entry, changes);
  }

  /** Changes a file's text for the user. What that adds is trusted, unless it builds on a part that was not. */
  rewrite(target: Scope | FileOrigin, change: TextChange): Promise<void> {
    // One at a time, so that each starts from the text that the last one left.
    const run = () => this.#rewrite(target, change);
    return (this.#lastRewrite = this.#lastRewrite.then(run, run));
  }

  async #rewrite(target: Scope | FileOrigin, change: TextChange): Promise<void> {
    const path = typeof target === 'string' ? defaultFile(this.lookup, target) : target.file;
    const file = this.files.find(({ origin }) => origin.file === path);
    if (!file) throw new Error(`${path} is not one of this project's settings files.`);
    const { text, settings, save } = openForEditing(file.origin);
    const changed = change(text, settings);
    if (changed === text) return;
    const gated = (from: Settings) => this.#partsOf(from, file.origin).filter((part) => part.needsTrust);
    const [before, after] = [gated(settings), gated(parseSettings(path, changed).settings)];
    const waiting = before.filter((part) => !this.isTrusted(part));
    const own = after.filter((part) => !waiting.some(({ kind, name }) => kind === part.kind && name === part.name));

    await save(changed);
    this.#trust.remove(before.map(trustIdOf));
    this.#trust.add(own.map(trustIdOf));
    file.refresh({ force: true });
    this.#rebuild();
  }

  close(): void {
    this.#isClosed = true;
    this.#unwatch();
    this.#listeners.clear();
    this.#variables.close();
    for (const expander of Object.values(this.#expanders)) expander.close();
  }

  /** Whether the user trusts the project's programs, or a part of its settings that holds this command. */
  #vouchesFor(command: string): boolean {
    const holds = (part: Part) => JSON.stringify(part.value).includes(JSON.stringify(`$(${command})`).slice(1, -1));
    return this.trustsPrograms || this.parts.some((part) => part.needsTrust && this.isTrusted(part) && holds(part));
  }

  #unwatch(): void {
    this.#stopWatching?.();
    for (const file of this.files) if (file instanceof ScriptFile) file.stop();
  }

  #relocate(lookup: Lookup): void {
    if (this.#isClosed || isDeepStrictEqual(lookup, this.lookup)) return;
    this.#unwatch();
    this.lookup = lookup;
    this.#load();
  }

  #load(): void {
    this.files = this.lookup.origins.map((origin) =>
      formatOf(origin.file) === 'crushrc'
        ? new ScriptFile(origin, this.#context, () => this.#rebuild())
        : new ConfigFile(origin, this.#context.database),
    );
    const paths = this.files.map(({ origin }) => origin.file);
    // For the window alone. Each step of a turn looks at the files itself.
    if (this.#context.capabilities.showsProject) this.#stopWatching = watchPaths(paths, this.refresh);
    for (const file of this.files) file.refresh();
    this.#rebuild();
  }

  #partsOf(settings: Settings, origin: FileOrigin): Part[] {
    const own = this.files.filter((file) => file.origin.scope === 'user').map((file) => file.settings);
    return partsOf(settings, origin, this.lookup, own);
  }

  #rebuild(): void {
    if (this.#isClosed) return;
    for (const file of this.files) if (file instanceof ScriptFile) file.update(this.isTrusted(file.part));
    this.parts = this.files.flatMap((file) => {
      const parts = this.#partsOf(file.settings, file.origin);
      return file instanceof ScriptFile ? file.partsWith(parts) : parts;
    });
    // A broken file may have been meant to forbid what another allows.
    const isBroken = this.problems.length > 0;
    const inForce = this.parts.filter((part) => this.isTrusted(part) && !(isBroken && loosens(part)));
    const merged = merge(this.mcpSwitches.applyTo(inForce), isBroken);
    this.#variables.set(merged.env);
    const status = { ...this.status, defaultMode: merged.defaultMode };
    const [earlier, state] = [this.#announced, [merged, status, this.parts]];
    if (isDeepStrictEqual(earlier, state)) return;
    [this.current, this.#announced] = [merged, state];
    if (earlier === undefined) return;
    for (const listener of this.#listeners) listener();
    this.#context.emit('config.changed', status);
  }
}
