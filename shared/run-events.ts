import type { CallState } from './chat.ts';
import type { Usage } from './model.ts';

export type TurnOutcome = 'done' | 'failed' | 'stopped';

/** The lines of `lathe run --json`. Fields may be added; none is renamed or removed. */
export type RunEvent =
  | { type: 'start'; chat_id: string }
  | { type: 'reply'; text: string; reasoning: string; usage?: Usage }
  | { type: 'call'; id: string; name: string; arguments: string }
  | { type: 'result'; id: string; name: string; state: CallState; content: string; usage?: Usage }
  | { type: 'retry'; attempt: number; wait_ms: number; reason: string }
  | { type: 'compaction'; usage?: Usage }
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; text: string }
  | { type: 'end'; outcome: TurnOutcome };
