import { hash } from 'node:crypto';
import type { CallItem } from '#shared/chat.ts';

/** Circles of up to this many steps are noticed. */
const MEMORY = 8;
const WARN_AT = 2;
const STOP_AT = 7;
/** A step this slow is more likely waiting for something than stuck. */
const SLOW_STEP_MS = 10_000;
const LENIENCY = 0.25;

/** Notices a model that goes round in circles: step after step, it makes only calls that it has just made. */
export class RepeatWatch {
  #recent: { calls: string; results: string }[] = [];
  #score = 0;

  observe(step: CallItem[], elapsedMs: number): 'fine' | 'warn' | 'stop' {
    const calls = hash('sha1', step.map((call) => call.name + call.arguments).join('\n'));
    const results = hash('sha1', step.map((call) => call.result?.content).join('\n'));
    const twins = this.#recent.filter((earlier) => earlier.calls === calls);
    this.#recent = [...this.#recent.slice(1 - MEMORY), { calls, results }];

    const before = this.#score;
    const learntNothing = twins.some((earlier) => earlier.results === results);
    const weight = (learntNothing ? 1 : LENIENCY) * (elapsedMs < SLOW_STEP_MS ? 1 : LENIENCY);
    this.#score = twins.length > 0 ? before + weight : 0;
    if (this.#score >= STOP_AT) return 'stop';
    return before < WARN_AT && this.#score >= WARN_AT ? 'warn' : 'fine';
  }
}
