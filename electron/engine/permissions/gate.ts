import type { GrantOffer, SandboxState } from '#shared/permissions.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { type Link, linksFrom, linksIn } from '../../base/links.ts';
import { chatOutputDirectory } from '../../base/locations.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { isSecret } from '../../base/secret-names.ts';
import type { Step } from '../bash-analysis/steps.ts';
import type { ConfigSource } from '../config/config.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { ActivityLog } from './activity-log.ts';
import { isReadOnly } from './decide-command.ts';
import { allowRuleOn } from './decide-files.ts';
import { decide, type KnownEffect } from './decide.ts';
import type { Action, Actor, Decision, Effect, Execution, Gatekeeper } from './effects.ts';
import { Grants } from './grants.ts';
import { holdsSecrets, type Policy, type Ruling } from './policy.ts';
import { isProtected, protectedPlaces } from './protected-paths.ts';
import { denyRuleOn } from './rules.ts';

export interface GateOptions {
  yolo?: boolean;
  skillFolders?: () => string[];
}

/** What the analysis takes for granted: `cd` goes where it says, and a repository picks no pager. */
const COMMAND_ENV = { CDPATH: '', GIT_PAGER: 'cat' };
/** git neither refreshes its index nor fetches a missing object while it reads. */
const READ_ONLY_ENV = { ...COMMAND_ENV, GIT_OPTIONAL_LOCKS: '0', GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' };

const targetsOf = (links: Link[], counts: (path: string) => boolean) =>
  links.filter(({ path }) => counts(path)).map(({ target }) => target);

/** Gathers the facts for `decide`, and says how an allowed command is to run. */
export class Gate implements Gatekeeper {
  readonly grants: Grants;
  readonly activity: ActivityLog;
  readonly #context: WorkspaceContext;
  readonly #config: ConfigSource;
  readonly #options: GateOptions;
  readonly #dataDir: string;
  readonly #realFolders = new Map<string, string>();
  /** Those at the project's top, as of the latest call. A search has no time to look again for each file. */
  #linkedSecrets: string[] = [];
  #sandbox: Promise<Sandbox> | undefined;

  constructor(context: WorkspaceContext, config: ConfigSource, options: GateOptions = {}) {
    this.#context = context;
    this.#config = config;
    this.#options = options;
    this.#dataDir = resolvePath(context.root, context.dataDir);
    this.grants = new Grants(context);
    this.activity = new ActivityLog(context);
  }

  async judge({ tool, effects }: Action, actor: Actor): Promise<Decision> {
    const { root } = this.#context;
    this.#linkedSecrets = targetsOf(linksIn(root), isSecret);
    const policy = this.#policy(actor);
    const runs = effects.some(({ kind }) => kind === 'command');
    const known = await Promise.all(effects.map((effect) => this.#analyze(effect, policy)));
    const steps = known.flatMap((effect) => (effect.kind === 'command' ? (effect.steps ?? []) : []));
    const links = [
      ...effects.flatMap((effect) => ('named' in effect && effect.named ? linksFrom(root, effect.named) : [])),
      ...steps.flatMap(({ accesses }) => accesses.flatMap((access) => access.links ?? [])),
    ];
    policy.linkedSecrets = [...policy.linkedSecrets, ...targetsOf(links, isSecret)];
    if (
      effects.some(({ kind }) => kind === 'write') ||
      !isReadOnly(steps) ||
      (runs && actor.mode === 'sandboxed-auto')
    ) {
      policy.protectedPlaces = [
        ...protectedPlaces(root, this.#dataDir, await this.#context.environment()),
        ...targetsOf(links, (path) => isProtected(path, root, [])),
      ];
    }
    if (runs && actor.mode === 'sandboxed-auto') policy.canConfine = (await this.sandboxState()).available;

    const ruling = decide(tool, known, policy);
    const execution = runs
      ? await this.#execution(ruling, steps, policy)
      : { readOnly: effects.every(({ kind }) => kind === 'read'), wrapper: [], env: {}, confined: false };
    return { marks: [], offers: [], ...ruling, execution };
  }

  mayReveal(tool: string, path: string, actor: Actor): boolean {
    const { rules } = this.#config.current;
    const use = tool === 'glob' || tool === 'ls' ? 'names' : 'content';
    if (denyRuleOn(rules, tool, path, use)) return false;
    if (use === 'names' || !holdsSecrets(path, { linkedSecrets: this.#linkedSecrets })) return true;
    // Only a rule that names the file itself puts a secret into a search's results.
    const subject = allowRuleOn(tool, path, this.#policy(actor))?.subject;
    return subject?.kind === 'path' && subject.path === path;
  }

  grant(offer: GrantOffer, lasts: 'chat' | 'always', actor: Actor): void {
    this.grants.add(offer.subjects, lasts === 'chat' ? actor.chatId : undefined);
  }

  record(entry: Parameters<Gatekeeper['record']>[0], actor: Actor): void {
    this.activity.add(entry, actor.chatId);
  }

  /** Probes the sandbox when first asked. */
  async sandboxState(): Promise<SandboxState> {
    return (await this.#probe()).state;
  }

  #probe(): Promise<Sandbox> {
    return (this.#sandbox ??= import('../sandbox/sandbox.ts').then(({ probeSandbox }) => probeSandbox(this.#context)));
  }

  #policy({ chatId, mode }: Actor): Policy {
    const { root } = this.#context;
    const { rules, disabledTools, bans } = this.#config.current;
    // The project's own are readable anyway, and one that is a link must not open the folder that it leads to.
    const skills = (this.#options.skillFolders?.() ?? []).filter((folder) => !isInside(root, folder));
    return {
      root,
      mode,
      disabledTools,
      bans,
      rules: [...rules, ...this.grants.list(chatId)],
      yolo: this.#options.yolo ?? false,
      readable: [root, chatOutputDirectory(this.#dataDir, chatId), ...skills.map((folder) => this.#realFolder(folder))],
      protectedPlaces: [],
      linkedSecrets: this.#linkedSecrets,
      canConfine: false,
    };
  }

  #realFolder(folder: string): string {
    const real = this.#realFolders.get(folder) ?? resolvePath(this.#context.root, folder);
    this.#realFolders.set(folder, real);
    return real;
  }

  async #analyze(effect: Effect, policy: Policy): Promise<KnownEffect> {
    // Resolved afresh: a call is judged again after its question, and a link may have come meanwhile.
    if (effect.kind === 'read') return { ...effect, path: resolvePath(policy.root, effect.path) };
    if (effect.kind !== 'command') return effect;
    const [{ analyzeCommand }, env] = await Promise.all([
      import('../bash-analysis/analyze.ts'),
      this.#context.environment(),
    ]);
    const isGuarded = (path: string) =>
      holdsSecrets(path, policy) || denyRuleOn(policy.rules, 'bash', path, 'content') !== undefined;
    const surroundings = { root: policy.root, readable: policy.readable, env: { ...env, ...READ_ONLY_ENV }, isGuarded };
    const steps = await analyzeCommand(effect.command, effect.cwd, surroundings);
    return { kind: 'command', steps, unconfined: effect.unconfined };
  }

  async #execution({ outcome, basis }: Ruling, steps: Step[], policy: Policy): Promise<Execution> {
    const readOnly = isReadOnly(steps);
    const plain = { readOnly, wrapper: [], env: readOnly ? READ_ONLY_ENV : COMMAND_ENV, confined: false };
    if (outcome !== 'allow' || policy.yolo) return plain;
    if (basis !== 'harmless' && basis !== 'mode') return plain;
    const sandbox = await this.#probe();
    // In Sandboxed auto a job could swap a link under a harmless command, so that is confined as well.
    if (!policy.canConfine) return { ...plain, wrapper: sandbox.wrap({}) };
    const { confineToProject } = await import('../sandbox/sandbox.ts');
    const context = { ...this.#context, dataDir: this.#dataDir };
    return { ...plain, ...(await confineToProject(sandbox, policy, context, steps, basis === 'mode')) };
  }
}
