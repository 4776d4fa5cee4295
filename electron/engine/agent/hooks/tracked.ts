import { randomUUID } from 'node:crypto';
import type { Chain } from '../../checkpoints/chains.ts';
import { claimsOf } from '../../checkpoints/claims.ts';
import type { HookConfig } from '../../config/config.ts';
import type { Turn } from '../turn.ts';
import { type HookReport, type Occasion, runHooks } from './run-hooks.ts';

export const certainPaths = (chains: Chain[]): string[] =>
  chains.flatMap(({ path, steps }) => (steps.some(({ doubt }) => doubt) ? [] : path));

/** Runs hooks under the eyes of the snapshots. What they do to the files that the chat has `changed` is the chat's. */
export function runTrackedHooks(
  turn: Turn,
  hooks: HookConfig[],
  occasion: Occasion,
  changed: string[],
): Promise<HookReport[]> {
  return turn.services.checkpoints.track({
    callId: randomUUID(),
    turnId: () => turn.id(),
    text: hooks.map(({ name, command }) => name || command).join('; '),
    claims: { ...claimsOf([]), writes: new Map(changed.map((path) => [path, Infinity])) },
    run: () => runHooks(turn, hooks, occasion),
    onChanges() {},
    signal: turn.signal,
  });
}
