import type { FileOrigin } from '#shared/config.ts';
import type { JsonObject } from '#shared/json.ts';
import type { Mode, Rule } from '#shared/permissions.ts';
import type { Hook } from './hooks.ts';

export type { FileOrigin };

export type HookConfig = Hook & { origin: FileOrigin };

export interface ModelConfig {
  id: string;
  name?: string;
  contextWindow?: number;
  maxTokens?: number;
  canReason?: boolean;
  efforts?: string[];
  defaultEffort?: string;
  takesImages?: boolean;
  /** US dollars for a million tokens. */
  price?: { input: number; output: number; cacheRead: number; cacheWrite: number };
}

export interface ProviderConfig {
  name?: string;
  type?: string;
  baseUrl?: string;
  apiKey?: string;
  headers: Record<string, string>;
  extraBody: JsonObject;
  systemPromptPrefix?: string;
  models: ModelConfig[];
  disabled: boolean;
  origin: FileOrigin;
}

export interface SelectedModel {
  provider: string;
  model: string;
  effort?: string;
  think?: boolean;
  maxTokens?: number;
  temperature?: number;
  topP?: number;
}

export interface McpServerConfig {
  /** Absent when the file does not say: stdio with a `command`, else HTTP and then SSE. */
  type?: 'stdio' | 'http' | 'sse';
  command?: string;
  args: string[];
  env: Record<string, string>;
  url?: string;
  headers: Record<string, string>;
  oauth?: { clientId?: string; clientSecret?: string; callbackPort?: number };
  disabled: boolean;
  disabledTools: string[];
  enabledTools?: string[];
  /** For connecting. */
  timeoutSeconds?: number;
  origin: FileOrigin;
}

export interface LspServerConfig {
  command?: string;
  args?: string[];
  env: Record<string, string>;
  filetypes?: string[];
  rootMarkers?: string[];
  initOptions?: JsonObject;
  settings?: JsonObject;
  disabled: boolean;
  timeoutSeconds?: number;
  origin: FileOrigin;
}

/** Every settings file that applies, merged, less what waits for trust. `$VAR` and `$(command)` are not yet expanded. */
export interface Config {
  providers: Record<string, ProviderConfig>;
  models: { large?: SelectedModel; small?: SelectedModel };
  mcp: Record<string, McpServerConfig>;
  lsp: Record<string, LspServerConfig>;
  rules: Rule[];
  hooks: HookConfig[];
  /** Variables for every program that Lathe starts. */
  env: Record<string, { value: string; origin: FileOrigin }>;
  /** The scripts that a crushrc names. Whoever can write to one decides what it sets. */
  scripts: string[];
  /** A file cannot be read. It may have been meant to forbid what another allows. */
  isBroken: boolean;
  /** What a new chat starts in. */
  defaultMode: Mode;
  /** A command to run in each new worktree. */
  worktreeSetup?: string;
  /** In lower case, under Lathe's names. */
  disabledTools: string[];
  /** Command patterns that the user's own file adds to the bans, and those that it lifts. */
  bans: { add: string[]; lift: string[] };
  /** Absolute paths, beyond the default ones. */
  contextPaths: string[];
  skillsPaths: string[];
  autoLsp: boolean;
  autoCompact: boolean;
  /** The file that /init drafts. */
  initializeAs: string;
}

export interface ConfigSource {
  readonly current: Config;
  /** Returns the function that stops listening. Also fires when trust changes. */
  onChange(listener: () => void): () => void;
  /** Expands `$VAR`, `${VAR}` and `$(command)` in a value of `current`. */
  expand(value: string): Promise<string>;
  /** Whether programs that the project supplies, or that run its build scripts, may start. */
  readonly trustsPrograms: boolean;
}
