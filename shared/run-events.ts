export type TurnOutcome = 'done' | 'failed' | 'stopped';

/** `input_tokens` leaves out the cached ones. The cost is absent when the price is unknown. */
export interface RunUsage {
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cost_usd?: number;
}

/** The lines of `lathe run --json`. Fields may be added; none is renamed or removed. So they share no type with the chat. */
export type RunEvent =
  | { type: 'start'; chat_id: string; worktree?: { path: string; branch: string } }
  | { type: 'reply'; text: string; reasoning: string; usage?: RunUsage }
  | { type: 'call'; id: string; name: string; arguments: string }
  | { type: 'result'; id: string; name: string; outcome: TurnOutcome | 'denied'; content: string; usage?: RunUsage }
  | { type: 'retry'; attempt: number; wait_ms: number; reason: string }
  | { type: 'compaction'; usage?: RunUsage }
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; text: string }
  | { type: 'end'; outcome: TurnOutcome };
