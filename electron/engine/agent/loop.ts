import type { CallItem } from '#shared/chat.ts';
import { isPlan } from '#shared/plan.ts';
import { withTimeout } from '../../base/timeout.ts';
import { runCalls } from './calls/schedule.ts';
import { compact, isNearlyFull } from './compaction.ts';
import { currentEpoch } from './epoch.ts';
import { type Model, ModelError, type Reply } from './model.ts';
import { RepeatWatch } from './repeats.ts';
import { requestReply } from './reply.ts';
import { holdsTextCall } from './text-calls.ts';
import { contextTokens } from './tokens.ts';
import type { Turn } from './turn.ts';

const MAX_COMPACTIONS_PER_STEP = 3;
/** How often in a row a reply that ended early is asked to go on. */
const MAX_CONTINUATIONS = 3;

/** How often in a row a reply that is of no use is asked for again. */
const MAX_CORRECTIONS = 2;

const CUT_OFF =
  'Your reply hit the output limit, so none of its calls ran. Go on from where it stopped, in smaller pieces.';
const DECLINED = 'The model declined to answer. Rewind and reword the message, or pick another model.';
const NO_ROOM = 'Compacting did not help: pick a model with a larger window, or turn off some tools.';
const REPEATING = 'You keep making the same calls. Try another way, or tell the user what is in the way.';
/** For each kind of useless reply, what the model is told, and what the user is told if that does not help. */
const USELESS = {
  empty: {
    // Ollama passes on nothing of a call that it cannot read, such as one to a tool that does not exist.
    correction:
      "Your reply was empty. If it was a call, check the tool's name and the format. If the task is done, tell the user the outcome.",
    failure: 'The model keeps sending empty replies. Try again, or pick another model.',
  },
  textCall: {
    correction: 'Your reply holds a tool call written as text, so it did not run. Make it as a real tool call.',
    failure:
      "The model keeps writing its tool calls as text, so none of them ran. Check that its server parses this model's calls (llama.cpp needs --jinja), or pick another model.",
  },
};

export const modelOf = (turn: Turn): Promise<Model> =>
  withTimeout(turn.services.models.resolve(turn.model()), { signal: turn.signal });

/** Messages may come meanwhile, and news that still holds, such as the mode, may go with the older history. */
async function makeRoom(turn: Turn, model: Model, overflows?: number): Promise<void> {
  await compact(turn, model, overflows);
  await turn.takeInput();
}

async function replyThatFits(turn: Turn, model: Model): ReturnType<typeof requestReply> {
  if (turn.services.config.current.autoCompact && isNearlyFull(turn, model)) await makeRoom(turn, model);
  for (let compactions = 0; ; compactions++) {
    const epoch = currentEpoch(turn);
    try {
      const answered = await requestReply(turn, model, epoch);
      turn.report({ context: { tokens: contextTokens(turn.transcript.items, epoch), window: model.contextWindow } });
      return answered;
    } catch (error) {
      const overflowed = error instanceof ModelError && error.kind === 'overflow';
      if (!overflowed) throw error;
      if (compactions === MAX_COMPACTIONS_PER_STEP) throw new Error(`${error.message} ${NO_ROOM}`, { cause: error });
      await makeRoom(turn, model, compactions);
    }
  }
}

async function act(turn: Turn, model: Model, calls: CallItem[], repeats: RepeatWatch): Promise<void> {
  const started = performance.now();
  await runCalls(turn, calls, model);
  const finished = calls.map(({ id }) => turn.transcript.find(id)).filter((item) => item?.kind === 'call');
  const verdict = repeats.observe(finished, performance.now() - started);
  if (verdict === 'warn') turn.transcript.tell(REPEATING);
  if (verdict === 'stop') throw new Error('The model kept repeating the same calls, so Lathe ended the turn.');
}

/** Once for each message with images, and again after a switch to another such model. */
function warnOfUnseenImages({ transcript }: Turn, { takesImages, choice }: Model): void {
  if (takesImages) return;
  const warning =
    `The chat's images are not sent, since \`${choice.model}\` is not known to take any. ` +
    'Pick another model or, if this one does, set its `supports_attachments` in crush.json.';
  const latest = transcript.items.findLast((item) =>
    item.kind === 'user' ? item.images.length > 0 : item.kind === 'notice' && item.text === warning,
  );
  if (latest?.kind === 'user') transcript.notice('warning', warning);
}

function faultOf(turn: Turn, { finish, calls, text }: Reply): (typeof USELESS)['empty'] | undefined {
  if (finish === 'refusal' || calls.length > 0) return undefined;
  if (!text.trim()) return USELESS.empty;
  const toolNames = currentEpoch(turn).tools.map(({ name }) => name);
  return holdsTextCall(text, toolNames) ? USELESS.textCall : undefined;
}

function markPlan({ transcript, parentCallId }: Turn, plan: string): void {
  const reply = transcript.items.findLast((item) => item.kind === 'assistant');
  if (reply && !parentCallId && isPlan(plan, transcript.items)) transcript.put({ ...reply, plan });
}

/** Asks the model and runs its calls until it has answered. Throws when the turn fails or is stopped. */
export async function runLoop(turn: Turn): Promise<void> {
  const repeats = new RepeatWatch();
  let continuations = 0;
  let corrections = 0;
  /** The text of the replies that the next one continues. */
  let begun = '';
  for (;;) {
    await turn.takeInput();
    turn.signal.throwIfAborted();
    const isPlanning = turn.actor().mode === 'plan';
    const model = await modelOf(turn);
    warnOfUnseenImages(turn, model);
    const { reply, calls } = await replyThatFits(turn, model);

    if (reply.finish === 'length' || reply.finish === 'paused') {
      if (++continuations > MAX_CONTINUATIONS) {
        throw new Error("The model's replies keep ending early. Raise its output limit, or ask for less at once.");
      }
      begun += reply.text;
      if (reply.finish === 'length') turn.transcript.tell(CUT_OFF);
      continue;
    }
    const text = begun + reply.text;
    begun = '';
    const fault = faultOf(turn, reply);
    if (fault) {
      if (++corrections > MAX_CORRECTIONS) throw new Error(fault.failure);
      turn.transcript.tell(fault.correction);
      continue;
    }
    continuations = corrections = 0;
    if (calls.length > 0) {
      await act(turn, model, calls, repeats);
    } else {
      if (reply.finish === 'refusal') turn.transcript.notice('warning', DECLINED);
      else if (isPlanning) markPlan(turn, text);
      if (!turn.hasInput()) return;
    }
  }
}
