import type { CallItem } from '#shared/chat.ts';
import { withTimeout } from '../../base/timeout.ts';
import { runCalls } from './calls/schedule.ts';
import { compact, isNearlyFull } from './compaction.ts';
import { currentEpoch } from './epoch.ts';
import { type Model, ModelError, type Reply } from './model.ts';
import { RepeatWatch } from './repeats.ts';
import { requestReply } from './reply.ts';
import { contextTokens } from './tokens.ts';
import type { Turn } from './turn.ts';

const MAX_COMPACTIONS_PER_STEP = 3;
/** How often in a row a reply that ended early is asked to go on. */
const MAX_CONTINUATIONS = 3;

const CUT_OFF =
  'Your reply hit the output limit, so none of its calls ran. Go on from where it stopped, in smaller pieces.';
const NO_ROOM = 'Compacting did not help: pick a model with a larger window, or turn off some tools.';
const REPEATING = 'You keep making the same calls. Try another way, or tell the user what is in the way.';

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
  const started = Date.now();
  await runCalls(turn, calls, model);
  const finished = calls.map(({ id }) => turn.transcript.find(id)).filter((item) => item?.kind === 'call');
  const verdict = repeats.observe(finished, Date.now() - started);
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

function explainEnd({ transcript }: Turn, reply: Reply): void {
  if (reply.finish === 'refusal')
    transcript.notice('warning', 'The model declined to answer. Rewind and reword the message, or pick another model.');
  else if (!reply.text.trim()) transcript.notice('warning', 'The model ended its turn without a word.');
}

/** Asks the model and runs its calls until it has answered. Throws when the turn fails or is stopped. */
export async function runLoop(turn: Turn): Promise<void> {
  const repeats = new RepeatWatch();
  let continuations = 0;
  for (;;) {
    await turn.takeInput();
    turn.signal.throwIfAborted();
    const model = await modelOf(turn);
    warnOfUnseenImages(turn, model);
    const { reply, calls } = await replyThatFits(turn, model);

    if (reply.finish === 'length' || reply.finish === 'paused') {
      if (++continuations > MAX_CONTINUATIONS) {
        throw new Error("The model's replies keep ending early. Raise its output limit, or ask for less at once.");
      }
      if (reply.finish === 'length') turn.transcript.tell(CUT_OFF);
      continue;
    }
    continuations = 0;
    if (calls.length > 0) {
      await act(turn, model, calls, repeats);
    } else {
      explainEnd(turn, reply);
      if (!turn.hasInput()) return;
    }
  }
}
