import type { ModelChoice } from './model.ts';

export interface ModelOption {
  id: string;
  name: string;
  /** Empty for a model that does not reason. */
  efforts: string[];
  contextWindow?: number;
}

export interface ProviderSummary {
  id: string;
  name: string;
  /** Those that crush.json names. */
  models: ModelOption[];
}

export interface ModelStatus {
  /** What a new chat uses. Absent until a model is set up. */
  large?: ModelChoice;
  small?: ModelChoice;
  providers: ProviderSummary[];
}

/** A provider that is set up, or a preset that could be. It says where the key is, never what it is. */
export interface ProviderDetails {
  id: string;
  name: string;
  /** As in crush.json. */
  type: string;
  isSetUp: boolean;
  isPreset: boolean;
  /** The user's own crush.json has an entry for it. */
  isRemovable: boolean;
  /** With no password or query. */
  address?: string;
  /** Runs on the user's machine, at an address that they may have changed. */
  isLocal: boolean;
  key: { source: 'config' | 'store' | 'environment' | 'missing' | 'none'; variable?: string };
  problem?: string;
}

export interface ProviderOverview {
  providers: ProviderDetails[];
  /** False where the system has no real key store. */
  keysAreProtected: boolean;
}

/** A provider as the user is entering it. Without an `id` it is a new endpoint. */
export interface ProviderDraft {
  id?: string;
  type?: 'openai-compat' | 'openai' | 'anthropic';
  baseUrl?: string;
  /** The key, or `$NAME` for the variable that holds it. */
  key?: string;
}
