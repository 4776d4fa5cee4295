import type { ChatStatus } from '#shared/chat.ts';
import type { ModelChoice } from '#shared/model.ts';
import type { Actor } from '../permissions/effects.ts';
import type { Approvals } from './calls/approvals.ts';
import type { Forms } from './calls/forms.ts';
import type { AgentServices } from './services.ts';
import type { Tool } from './tool.ts';
import type { Transcript } from './transcript.ts';

export type Progress = Partial<Pick<ChatStatus, 'retry' | 'context'>> & { compacting?: boolean };

/** What the loop works with. The functions give the state of the moment, which the user can change meanwhile. */
export interface Turn {
  services: AgentServices;
  transcript: Transcript;
  approvals: Approvals;
  forms: Forms;
  signal: AbortSignal;
  /** A hook aborts this to end the turn, once the calls that are under way have their results. */
  halt: AbortController;
  system: string;
  /** Where calls have worked since the last step. Such a folder may have instructions of its own. */
  visitedFolders: Set<string>;
  /** For a loop that runs inside a call: that call, which the user sees in place of the loop's own. */
  parentCallId?: string;
  actor(): Actor;
  model(): ModelChoice | undefined;
  tools(): Tool[];
  /** The id of the latest user message, which file changes are filed under. */
  id(): string;
  /** All that the user has typed in this chat, compacted or not. */
  userTexts(): string[];
  /** Adds news and queued messages to the transcript. */
  takeInput(): Promise<void>;
  hasInput(): boolean;
  report(progress: Progress): void;
}
