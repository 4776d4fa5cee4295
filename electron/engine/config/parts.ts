// Cuts a file into the parts that are trusted and merged one by one.
import { statSync } from 'node:fs';
import type { FileOrigin } from '#shared/config.ts';
import type { Mode } from '#shared/permissions.ts';
import { isInside } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import { eventNamed, type Hook, readHooks } from './hooks.ts';
import type { Lookup } from './lookup.ts';
import { resolveWritten, rulesOf, type WrittenRule } from './rules.ts';
import type { LspSettings, McpSettings, ProviderSettings, SelectedModelSettings, Settings } from './schema.ts';
import { toolName } from './tool-names.ts';

type Content =
  | { kind: 'rule'; value: WrittenRule }
  | { kind: 'provider'; value: ProviderSettings }
  | { kind: 'model'; value: SelectedModelSettings }
  | { kind: 'mcp'; value: McpSettings }
  | { kind: 'lsp'; value: LspSettings }
  | { kind: 'hook'; value: Hook }
  | { kind: 'defaultMode'; value: Mode }
  | { kind: 'worktreeSetup' | 'variable' | 'script'; value: string }
  | { kind: 'autoLsp' | 'autoCompact'; value: boolean }
  | { kind: 'disabledTool' | 'ban' | 'liftedBan' | 'contextPath' | 'skillsPath' | 'initializeAs'; value: string };

export type Part = Content & {
  /** With `kind`, says which entry this is, whatever its value. */
  name: string;
  origin: FileOrigin;
  needsTrust: boolean;
  /** It comes from a crushrc, which the user has trusted as a whole. */
  isTrustedWithFile?: boolean;
};

const PROSE_NAME = /(\.(md|mdc|markdown|rst|txt)|rules)$/i;

const isPresent = (entry: object) => Object.values(entry).some((value) => value !== undefined);

export function mcpEntries({ mcp }: Settings): [string, McpSettings][] {
  const { servers = {}, ...direct } = mcp ?? {};
  return [...Object.entries(direct), ...Object.entries(servers)];
}

/** Any other file of the project, such as `.env`, is not sent to the model on the project's word alone. */
function holdsProse(path: string): boolean {
  return probe(() => PROSE_NAME.test(path) || statSync(path).isDirectory()) ?? false;
}

/** A model's name alone can send a chat elsewhere, as on a router, so it must be one that the user has named. */
function redirects({ provider, model }: SelectedModelSettings, size: 'large' | 'small', own: Settings[]): boolean {
  const chosenFor = (slot: typeof size) => own.map(({ models }) => models?.[slot]?.provider).findLast(Boolean);
  const chosen = chosenFor(size) ?? chosenFor('large');
  const named = own.flatMap(({ providers, models }) => [
    models?.large?.model,
    models?.small?.model,
    ...(providers?.[chosen ?? '']?.models ?? []).map(({ id }) => id),
  ]);
  return (provider !== undefined && provider !== chosen) || (model !== undefined && !named.includes(model));
}

/** `own` is the user's settings, by which a project's are judged. */
export function partsOf(settings: Settings, origin: FileOrigin, lookup: Lookup, own: Settings[]): Part[] {
  const parts: Part[] = [];
  const isProject = origin.scope === 'project';
  const add = (content: Content, name: string, loosens = false, escapes = false) =>
    parts.push({ ...content, name, origin, needsTrust: escapes || (isProject && loosens) });
  const { options = {}, lathe = {} } = settings;

  for (const value of rulesOf(settings, origin, lookup)) {
    const allows = value.rule.effect === 'allow';
    add({ kind: 'rule', value }, value.rule.id, allows, allows && value.escapes);
  }
  for (const tool of [...(settings.disabled_tools ?? []), ...(options.disabled_tools ?? [])]) {
    add({ kind: 'disabledTool', value: toolName(tool) }, tool);
  }
  if (lathe.default_mode) add({ kind: 'defaultMode', value: lathe.default_mode }, '', true);
  if (lathe.worktree?.setup?.trim()) add({ kind: 'worktreeSetup', value: lathe.worktree.setup }, '', true);
  for (const value of readHooks(settings.hooks).hooks) add({ kind: 'hook', value }, value.command, true);
  for (const [name, value] of Object.entries(settings.env ?? {})) {
    add({ kind: 'variable', value: String(value) }, name, true);
  }
  if (!isProject) {
    for (const value of lathe.bans?.add ?? []) add({ kind: 'ban', value }, value);
    for (const value of lathe.bans?.lift ?? []) add({ kind: 'liftedBan', value }, value);
  }

  for (const [name, value] of Object.entries(settings.providers ?? {})) add({ kind: 'provider', value }, name, true);
  for (const size of ['large', 'small'] as const) {
    const value = settings.models?.[size];
    if (value) add({ kind: 'model', value }, size, redirects(value, size, own));
  }

  for (const [name, { disabled, disabled_tools, ...rest }] of mcpEntries(settings)) {
    const runs = { ...rest, disabled: disabled === false ? false : undefined };
    const limits = { disabled: disabled || undefined, disabled_tools };
    if (isPresent(runs)) add({ kind: 'mcp', value: runs }, name, true);
    if (isPresent(limits)) add({ kind: 'mcp', value: limits }, name);
  }
  for (const [name, { disabled, ...rest }] of Object.entries(settings.lsp ?? {})) {
    const runs = { ...rest, disabled: disabled === false ? false : undefined };
    if (isPresent(runs)) add({ kind: 'lsp', value: runs }, name, true);
    if (disabled) add({ kind: 'lsp', value: { disabled } }, name);
  }

  const addPath = (kind: 'contextPath' | 'skillsPath', written: string) => {
    const { path, escapes } = resolveWritten(written, lookup.root, lookup);
    const harmless = isInside(lookup.root, path) && (kind === 'skillsPath' || holdsProse(path));
    if (written.trim()) add({ kind, value: path }, written, !harmless, escapes);
  };
  for (const path of [...(options.global_context_paths ?? []), ...(options.context_paths ?? [])]) {
    addPath('contextPath', path);
  }
  for (const path of options.skills_paths ?? []) addPath('skillsPath', path);
  if (options.initialize_as) {
    // The file name goes into a prompt that is sent as the user's own words.
    const isPlain = /^(\.?[\w-]+\/)*\.?[\w-]+(\.[\w-]+)*$/.test(options.initialize_as);
    add(
      { kind: 'initializeAs', value: options.initialize_as },
      '',
      !isPlain || !PROSE_NAME.test(options.initialize_as),
    );
  }
  if (options.auto_lsp !== undefined) {
    const overrides = options.auto_lsp && own.some((file) => file.options?.auto_lsp === false);
    add({ kind: 'autoLsp', value: options.auto_lsp }, '', overrides);
  }
  if (options.disable_auto_summarize !== undefined) {
    add({ kind: 'autoCompact', value: !options.disable_auto_summarize }, '');
  }
  return parts;
}

/** What a file forbids, as settings. They hold no keys, and stay in force while the file is broken. */
export function restrictionsOf(settings: Settings): Settings {
  const { disabled_tools, options, lathe, lsp = {} } = settings;
  const mcp = mcpEntries(settings)
    .filter(([, server]) => server.disabled || server.disabled_tools)
    .map(([name, server]) => [name, { disabled: server.disabled || undefined, disabled_tools: server.disabled_tools }]);
  const off = Object.keys(lsp).filter((name) => lsp[name]?.disabled);
  const guards = Object.entries(settings.hooks ?? {}).filter(([event]) => eventNamed(event) === 'PreToolUse');
  return {
    hooks: guards.length > 0 ? Object.fromEntries(guards) : undefined,
    disabled_tools: [...(disabled_tools ?? []), ...(options?.disabled_tools ?? [])],
    options: { auto_lsp: options?.auto_lsp === false ? false : undefined },
    lathe: { deny: lathe?.deny, bans: { add: lathe?.bans?.add } },
    mcp: Object.fromEntries(mcp) as Record<string, McpSettings>,
    lsp: Object.fromEntries(off.map((name) => [name, { disabled: true }])),
  };
}
