import type { Environment } from '../../base/context.ts';
import type { GitHost } from '../../base/git.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import type { ConfigSource } from '../config/config.ts';
import type { LanguageServers } from '../lsp/language-servers.ts';
import type { Gate } from '../permissions/gate.ts';
import type { SecretMasks } from '../permissions/secret-masks.ts';
import type { ModelSource } from './model.ts';
import type { Skills } from './prompt/skills.ts';
import type { Tool } from './tool.ts';

/** Everything outside a chat that its turns work with. The chat's workspace provides it. */
export interface AgentServices {
  root: string;
  dataDir: string;
  /** False where nobody can answer, as in `lathe run`. */
  canAsk: boolean;
  showsForms: boolean;
  config: ConfigSource;
  models: ModelSource;
  gate: Gate;
  masks: SecretMasks;
  checkpoints: Checkpoints;
  lsp: LanguageServers;
  skills: Skills;
  environment: () => Promise<Environment>;
  /** Disabled ones too: the gate refuses those by name. */
  tools(): Tool[];
  /** Waits until no files are being restored, and keeps it so until the returned function is called. */
  beginTurn(signal: AbortSignal): Promise<() => void>;
  /** In a worktree: what the model is told of it, and the wait for its dependencies and its set-up. */
  worktree?: { description: string; ready: Promise<void> };
  /** Brings settings and tools up to date before a step, and returns what the model should hear. */
  catchUp(chatId: string): Promise<string[]>;
  /** Nothing, if the job is over already. */
  endOfJob(id: string): Promise<void> | undefined;
  /** Keeps a text where the chat's model reads it unasked, and returns the file's path. */
  saveOutput(chatId: string, text: string): string;
  /** The user's git, for a look at the repository. */
  git: GitHost;
  stopCommands(chatId: string): Promise<void>;
}
