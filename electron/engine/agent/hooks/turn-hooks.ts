// The hooks at a turn's two ends: on a message of the user's, and when the model has finished.
import { runLoop } from '../loop.ts';
import type { Turn } from '../turn.ts';
import { contextOf, failuresOf, hooksFor, runHooks, withReason } from './run-hooks.ts';
import { certainPaths, runTrackedHooks } from './tracked.ts';

const MAX_OBJECTIONS = 5;

const masked = (turn: Turn, text: string) => turn.services.masks.mask(turn.actor().chatId, text);

/** `refusal` is for the user, and quotes the message so that it is not lost. `news` is for the model. */
export async function screenMessage(turn: Turn, prompt: string): Promise<{ refusal?: string; news: string[] }> {
  const event = 'UserPromptSubmit';
  const reports = await runHooks(turn, hooksFor(turn, event), { event, facts: { prompt } });
  turn.transcript.warnOnce(failuresOf(reports));
  const refusing = reports.find(({ decision }) => decision === 'deny');
  return {
    refusal:
      refusing && `${withReason(`${refusing.speaker} held your message back`, refusing.reason)}\nYou wrote: ${prompt}`,
    news: contextOf(reports).map((text) => masked(turn, text)),
  };
}

/** Runs the loop, and again for as long as a Stop hook objects to its end. */
export async function runUntilAccepted(turn: Turn): Promise<void> {
  const { transcript, services } = turn;
  for (let objections = 0; ;) {
    await runLoop(turn);
    const hooks = hooksFor(turn, 'Stop');
    if (hooks.length === 0) return;
    const chains = services.checkpoints.changes.chains([turn.id()]);
    const changed = certainPaths(chains);
    const occasion = { event: 'Stop', facts: { stop_hook_active: objections > 0 } } as const;
    const reports = await runTrackedHooks(turn, hooks, occasion, changed);
    transcript.warnOnce(failuresOf(reports));
    turn.halt.signal.throwIfAborted();
    const objecting = reports.filter(({ decision }) => decision === 'deny');
    if (objecting.length === 0 && !turn.hasInput()) return;
    for (const { speaker, reason } of objecting) {
      if (objections === MAX_OBJECTIONS)
        throw new Error(withReason(`${speaker} still objects after ${MAX_OBJECTIONS} more tries`, reason));
      const text = withReason(`${speaker} says that the work is not done`, reason);
      transcript.notice('info', text);
      transcript.tell(masked(turn, text));
    }
    if (objecting.length > 0) objections++;
  }
}
