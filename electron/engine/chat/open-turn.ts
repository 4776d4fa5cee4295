import { withTimeout } from '../../base/timeout.ts';
import { screenMessage } from '../agent/hooks/turn-hooks.ts';
import { modelOf } from '../agent/loop.ts';
import { tellFolderInstructions } from '../agent/prompt/folder-news.ts';
import { gitNews } from '../agent/prompt/git-news.ts';
import { withMentions } from '../agent/prompt/mentions.ts';
import { modeNews } from '../agent/prompt/mode-news.ts';
import { buildSystemPrompt } from '../agent/prompt/system-prompt.ts';
import type { AgentServices } from '../agent/services.ts';
import type { Transcript } from '../agent/transcript.ts';
import type { Turn } from '../agent/turn.ts';
import type { ChatState } from './chat-state.ts';

/** A message leaves the queue only once it is in the transcript, and as the user last edited it. */
async function takeQueue(turn: Turn, state: ChatState, opensTurn: boolean): Promise<void> {
  let isIdle = opensTurn;
  for (let [queued] = state.settings.queue; queued; [queued] = state.settings.queue) {
    const { refusal, news } = await screenMessage(turn, queued.text);
    if (refusal && state.settings.queue[0] === queued) {
      state.set('queue', state.settings.queue.slice(1));
      if (turn.halt.signal.aborted || (isIdle && !turn.hasInput())) throw new Error(refusal);
      turn.transcript.notice('warning', refusal);
    }
    if (refusal) continue;
    const { prompt, warnings } = await withMentions(turn, queued);
    if (state.settings.queue[0] !== queued) continue;
    turn.transcript.put({ ...prompt, id: queued.id, at: Date.now(), kind: 'user' });
    state.set('queue', state.settings.queue.slice(1));
    for (const warning of warnings) turn.transcript.notice('warning', warning);
    for (const text of news) turn.transcript.tell(text);
    isIdle = false;
  }
}

/** Ties the loop to a chat. `news` is emptied as the model hears it. */
export function turnOf(
  services: AgentServices,
  state: ChatState,
  transcript: Transcript,
  signal: AbortSignal,
  news: string[],
): Turn {
  let isFirstStep = true;
  const turn: Turn = {
    services,
    transcript,
    signal,
    halt: new AbortController(),
    approvals: state.approvals,
    forms: state.forms,
    system: '',
    visitedFolders: new Set(),
    actor: () => ({ chatId: state.id, mode: state.settings.mode }),
    model: () => state.settings.model,
    tools: () => services.tools(),
    id: () => state.items.lastId('user') ?? '',
    userTexts: () => state.items.userItems().map(({ text }) => text),
    hasInput: () => state.settings.queue.length > 0,
    report: (progress) => state.report(progress),
    async takeInput() {
      const opensTurn = isFirstStep && turn.hasInput();
      isFirstStep = false;
      await takeQueue(turn, state, opensTurn);
      // The model's client loads while git answers. If that fails, the news is still stored first.
      const model = opensTurn ? modelOf(turn) : undefined;
      model?.catch(() => {});
      const [happenings, git] = await withTimeout(
        Promise.all([services.catchUp(state.id), opensTurn && gitNews(turn)]),
        { signal },
      );
      await tellFolderInstructions(turn);
      const mode = modeNews(transcript.items, state.settings.mode, services.gate.isSandboxChosen(state.id));
      const texts = [git, ...news.splice(0), ...happenings, mode];
      for (const text of texts) if (text) transcript.tell(text);
      await model;
    },
  };
  return turn;
}

/** Gives the turn its instructions. A fault in those is told of once in a chat, not at every turn. */
export async function instruct(turn: Turn): Promise<void> {
  const { system, warnings } = await buildSystemPrompt(turn.services, turn.actor());
  turn.system = system;
  turn.transcript.warnOnce(warnings);
}
