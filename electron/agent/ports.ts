// What the call pipeline needs from the rest of a project.
import type { CallChanges } from '#shared/changes.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import type { FileChange } from '../workspace/file-change.ts';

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
