// What the agent needs from the rest of a project.
import type { CallChanges } from '#shared/changes.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import type { ConfigSource } from '../config/config.ts';
import type { FileChange } from '../files/file-change.ts';
import type { Gatekeeper } from '../permissions/effects.ts';
import type { ModelSource } from './model.ts';
import type { Skills } from './prompt/skills.ts';
import type { Tool } from './tool.ts';

/** Where a change belongs. A turn's id is that of its user item; `callId` is the call item's id. */
export interface ChangeOrigin {
  chatId: string;
  turnId: string;
  callId: string;
}

export interface ChangeRecorder {
  /** A turn starts: a chance to get a snapshot ready while the model thinks. */
  turnStarted(): void;
  /** Keeps the before-image, then writes. Throws, and leaves the file alone, if it no longer holds `before`. */
  write(change: FileChange, origin: ChangeOrigin): Promise<void>;
  /**
   * Runs a command that may change files. `onChanges` is called when it is known what it changed,
   * which may be after this returns.
   */
  track<Result>(
    origin: ChangeOrigin,
    run: () => Promise<Result>,
    onChanges: (changes: CallChanges) => void,
    signal: AbortSignal,
  ): Promise<Result>;
}

/** Neither method throws. Both give nothing when no language server covers the files. */
export interface ChangeChecker {
  /** Calls `write` and reports what the changes broke, in other open files too. `write` returns those that landed. */
  checkWrite(
    changes: FileChange[],
    write: () => Promise<FileChange[]>,
    signal: AbortSignal,
  ): Promise<DiagnosticsReport | undefined>;
  /** The same report for unsaved text. The overlay is withdrawn by the time it returns. */
  preflight(changes: FileChange[], signal: AbortSignal): Promise<DiagnosticsReport | undefined>;
}

/** Everything outside a chat that its turns work with. */
export interface AgentServices {
  root: string;
  /** False in `lathe run`, where nobody can answer. */
  attended: boolean;
  config: ConfigSource;
  models: ModelSource;
  gate: Gatekeeper;
  recorder: ChangeRecorder;
  checker: ChangeChecker;
  skills: Skills;
  /** Disabled ones too: the gate refuses those by name. */
  tools(): Tool[];
  /** Brings settings and tools up to date before a step, and returns what the model should hear. */
  catchUp(chatId: string): Promise<string[]>;
  stopCommands(chatId: string): Promise<void>;
}
