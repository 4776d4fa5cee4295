import type { GrantOffer, Rule, RuleSubject, SandboxState, Verdict } from '#shared/permissions.ts';
import type { WorkspaceContext } from '../../base/context.ts';
import { type Link, linksFrom, linksIn } from '../../base/links.ts';
import { chatOutputDirectory, chatTempDirectory, userFolders } from '../../base/locations.ts';
import { isInside, rebasePath, resolvePath } from '../../base/paths.ts';
import { settleQuarantines } from '../../base/quarantine.ts';
import { isSecret } from '../../base/secret-names.ts';
import type { Step, Use } from '../bash-analysis/steps.ts';
import type { ConfigSource } from '../config/config.ts';
import { scriptsOf } from '../config/hooks.ts';
import { Sandboxes } from '../sandbox/sandboxes.ts';
import { oldBashRuns } from '../terminal/bash.ts';
import type { ActivityLog } from './activity-log.ts';
import { gitConcernsOf, lossesOf, placeOf, type Unrestorable } from './command-facts.ts';
import { grantedForReading } from './command-rules.ts';
import { allowRuleOn } from './decide-files.ts';
import { pathsAmong } from './decide-mcp.ts';
import { decide, type KnownEffect, revealedFiles } from './decide.ts';
import { isReadOnly } from './doubts.ts';
import { type Action, type Actor, type Effect, type Execution, isFileEffect } from './effects.ts';
import { executionOf, READ_ONLY_ENV } from './execution.ts';
import { GitPlaces } from './git-places.ts';
import type { Grants } from './grants.ts';
import { choosesSandbox, holdsSecrets, type Policy, usesSandbox } from './policy.ts';
import { isProtected, protectedPlaces, withTarget } from './protected-paths.ts';
import { denyRuleOn } from './rules.ts';
import { secretPlacesOf } from './secret-sources.ts';
import { refuseUsersFolder } from './users-folder.ts';

export interface GateParts {
  config: ConfigSource;
  grants: Grants;
  activity: ActivityLog;
  usesOf: Policy['usesOf'];
  unrestorable: Unrestorable;
  yolo?: boolean;
  skillFolders?: () => string[];
}

const targetsOf = (links: Link[], counts: (path: string) => boolean) =>
  links.filter(({ path }) => counts(path)).map(({ target }) => target);

function rebased(subject: RuleSubject, from: string, to: string): RuleSubject {
  if (subject.kind === 'command' && subject.folder) return { ...subject, folder: rebasePath(subject.folder, from, to) };
  return subject.kind === 'path' ? { ...subject, path: rebasePath(subject.path, from, to) } : subject;
}

/** Gathers one workspace's facts for `decide`, and says how an allowed command is to run. */
export class Gate {
  readonly activity: ActivityLog;
  readonly sandboxes: Sandboxes;
  readonly #context: WorkspaceContext;
  readonly #parts: GateParts;
  readonly #dataDir: string;
  readonly #gitPlaces: GitPlaces;
  readonly #realFolders = new Map<string, string>();
  /** Those at the project's top, as of the latest call. A search has no time to look again for each file. */
  #linkedSecrets: string[] = [];
  #secretPlaces?: string[];

  constructor(context: WorkspaceContext, parts: GateParts) {
    this.#context = context;
    this.#parts = parts;
    this.#dataDir = resolvePath(context.root, context.dataDir);
    this.#gitPlaces = new GitPlaces(context);
    this.activity = parts.activity;
    this.sandboxes = new Sandboxes(context);
  }

  /** Brings what `mayReveal` goes by up to date. */
  async findSecrets(): Promise<void> {
    this.#secretPlaces ??= secretPlacesOf(await this.#context.environment(), this.#dataDir);
    this.#linkedSecrets = targetsOf(linksIn(this.#context.root), isSecret);
  }

  async judge(
    { tool, effects }: Action,
    actor: Actor,
  ): Promise<Verdict & { execution: Execution; steps: Step[]; usesSandbox: boolean; revealedFiles: string[] }> {
    const { root } = this.#context;
    await this.findSecrets();
    const policy = this.#policy(actor);
    if (effects.some(({ kind }) => kind === 'command'))
      await Promise.all([this.#learnMachine(policy), settleQuarantines()]);
    const known = (await Promise.all(effects.map((effect) => this.#analyze(effect, policy, actor)))).flat();
    const command = known.find((effect) => effect.kind === 'command');
    const steps = known.flatMap((effect) => (effect.kind === 'command' ? effect.steps : []));
    const links = [
      ...effects.flatMap((effect) => ('named' in effect && effect.named ? linksFrom(root, effect.named) : [])),
      ...steps.flatMap(({ accesses }) => accesses.flatMap((access) => access.links ?? [])),
    ];
    policy.linkedSecrets = [...policy.linkedSecrets, ...targetsOf(links, isSecret)];
    if (effects.some(isFileEffect) || !isReadOnly(steps) || usesSandbox(policy)) {
      policy.protectedPlaces = [
        ...protectedPlaces(root, this.#dataDir, await this.#context.environment()),
        ...this.#parts.config.current.hooks.flatMap((hook) => scriptsOf(hook, root)).flatMap(withTarget),
        ...this.#parts.config.current.scripts.flatMap(withTarget),
        ...targetsOf(links, (path) => isProtected(path, root, [])),
      ];
      policy.protectedPlaces.push(...(await this.#gitPlaces.list()));
    }

    const request = { context: { ...this.#context, dataDir: this.#dataDir }, chatId: actor.chatId, policy };
    if (command) command.gitConcerns = await gitConcernsOf(command.steps, request);

    const verdict = refuseUsersFolder(known, this.#context) ?? decide(tool, known, policy);
    // `--yolo` runs a command as if the user had allowed it in full. Plan keeps its promise even then.
    const place = policy.yolo && actor.mode !== 'plan' ? 'outside' : (verdict.place ?? 'outside');
    const execution = command
      ? await executionOf(place, command, { ...request, sandboxes: this.sandboxes })
      : { readOnly: effects.every(({ kind }) => kind === 'read'), wrapper: [], env: {} };
    return {
      marks: [],
      offers: [],
      ...verdict,
      execution,
      steps,
      usesSandbox: usesSandbox(policy),
      revealedFiles: revealedFiles(known, verdict, policy),
    };
  }

  /** False for a file that a search must leave out: a secret, or one under a deny rule. */
  mayReveal(tool: string, path: string, use: Use, actor: Actor): boolean {
    const { config, usesOf } = this.#parts;
    if (denyRuleOn({ rules: this.#inWorkspace(config.current.rules), usesOf }, tool, path, use)) return false;
    const facts = {
      linkedSecrets: this.#linkedSecrets,
      secretPlaces: this.#secretPlaces ?? [],
      readable: [this.#context.root, chatOutputDirectory(this.#dataDir, actor.chatId)],
    };
    if (use === 'names' || !holdsSecrets(path, facts)) return true;
    // Only a rule that names the file itself puts a secret into a search's results.
    const subject = allowRuleOn(tool, path, use, this.#policy(actor))?.subject;
    return subject?.kind === 'path' && subject.path === path;
  }

  grant(offer: GrantOffer, lasts: 'chat' | 'always', actor: Actor): void {
    const { root, projectRoot } = this.#context;
    const subjects = offer.subjects.map((subject) => rebased(subject, root, projectRoot));
    this.#parts.grants.add(subjects, lasts === 'chat' ? actor.chatId : undefined);
  }

  isSandboxChosen(chatId: string): boolean {
    return this.#parts.grants.list(chatId).some(choosesSandbox);
  }

  /** Probes the sandbox when first asked. */
  async sandboxState(): Promise<SandboxState> {
    return (await this.sandboxes.platform()).state;
  }

  /** A rule about a path in the project holds in each of its workspaces. What it forbids stays so in the user's folder. */
  #inWorkspace(rules: Rule[]): Rule[] {
    const { root, projectRoot } = this.#context;
    if (root === projectRoot) return rules;
    const here = rules.map((rule) => ({ ...rule, subject: rebased(rule.subject, projectRoot, root) }));
    return [...here, ...rules.filter(({ effect }) => effect === 'deny')];
  }

  #policy({ chatId, mode }: Actor): Policy {
    const { root } = this.#context;
    const { config, grants, usesOf, yolo = false, skillFolders } = this.#parts;
    const { rules, disabledTools, bans } = config.current;
    // The project's own are readable anyway, and one that is a link must not open the folder that it leads to.
    const skills = (skillFolders?.() ?? []).filter((folder) => !isInside(root, folder));
    return {
      root,
      mode,
      disabledTools,
      bans,
      rules: this.#inWorkspace([...rules, ...grants.list(chatId)]),
      usesOf,
      yolo,
      readable: [root, chatOutputDirectory(this.#dataDir, chatId), ...skills.map((folder) => this.#realFolder(folder))],
      temp: chatTempDirectory(this.#dataDir, chatId),
      protectedPlaces: [],
      linkedSecrets: this.#linkedSecrets,
      secretPlaces: this.#secretPlaces ?? [],
      hasSandbox: false,
      hidesProcesses: false,
      scratch: [],
      placeOf: (path) => path,
    };
  }

  async #learnMachine(policy: Policy): Promise<void> {
    const { state, keeps } = await this.sandboxes.platform();
    const writable = policy.rules.flatMap(({ subject }) => (subject.kind === 'writable' ? subject.path : []));
    const { home } = userFolders(await this.#context.environment());
    policy.placeOf = (path) => placeOf(path, policy.root, home);
    policy.hasSandbox = state.available;
    policy.hidesProcesses = keeps.includes('processes');
    policy.scratch = [...(keeps.includes('tmp') ? ['/tmp'] : []), ...writable];
  }

  #realFolder(folder: string): string {
    const real = this.#realFolders.get(folder) ?? resolvePath(this.#context.root, folder);
    this.#realFolders.set(folder, real);
    return real;
  }

  async #analyze(effect: Effect, policy: Policy, { chatId }: Actor): Promise<KnownEffect | KnownEffect[]> {
    // Resolved afresh: a call is judged again after its question, and a link may have come meanwhile.
    if (effect.kind === 'read') return { ...effect, path: resolvePath(policy.root, effect.path) };
    if (effect.kind === 'move') {
      // Under its new name the file could be read, so the old one counts as read too.
      const read = { kind: 'read', path: effect.from, reveals: 'content' } as const;
      return [{ kind: 'write', path: effect.from }, { kind: 'write', path: effect.path }, read];
    }
    if (isFileEffect(effect)) return { kind: 'write', path: effect.path };
    if (effect.kind === 'mcp') return { ...effect, paths: pathsAmong(effect.input, policy.root) };
    if (effect.kind === 'fetch') return { ...effect, isChats: await this.sandboxes.serves(chatId, effect.url) };
    if (effect.kind !== 'command') return effect;
    const [{ analyzeCommand }, env] = await Promise.all([
      import('../bash-analysis/analyze.ts'),
      this.#context.environment(),
    ]);
    const isGuarded = (path: string) =>
      holdsSecrets(path, policy) || denyRuleOn(policy, 'bash', path, 'content') !== undefined;
    const { root } = policy;
    const readable = [...policy.readable, ...grantedForReading(policy)];
    const steps = await analyzeCommand(effect.command, effect.cwd, {
      root,
      readable,
      env: { ...env, ...READ_ONLY_ENV },
      isGuarded,
      oldBashRuns: oldBashRuns(env),
    });
    if (!steps) return { kind: 'unreadable command' };
    const losses = policy.yolo ? [] : await lossesOf(steps, this.#context, this.#parts.unrestorable);
    return { kind: 'command', steps, outside: effect.outside, losses, gitConcerns: new Map() };
  }
}
