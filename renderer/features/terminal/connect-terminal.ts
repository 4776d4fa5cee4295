import type { Terminal } from '@xterm/xterm';
import { invoke } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';

/** A pause between reads, so that the window can still draw while a program floods the terminal. */
const PAUSE_MS = 12;

/** While `isMuted`, a program's questions to the terminal go unanswered. */
function muteAnswers({ parser }: Terminal, isMuted: () => boolean): void {
  const questions = [{ final: 'c' }, { prefix: '>', final: 'c' }, { final: 'n' }, { prefix: '?', final: 'n' }];
  const modeQuestions = [undefined, '?'].map((prefix) => ({ prefix, intermediates: '$', final: 'p' }));
  for (const question of [...questions, ...modeQuestions]) parser.registerCsiHandler(question, isMuted);
  for (const color of [4, 10, 11, 12]) parser.registerOscHandler(color, (data) => data.endsWith('?') && isMuted());
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, isMuted);
}

interface Connection {
  shellId: string;
  /** False for the agent's commands, which the main process answers whether or not they are shown. */
  answers: boolean;
  signal: AbortSignal;
}

/** Joins a terminal to its program. Settles when the output has ended, or on abort. */
export async function connectTerminal(terminal: Terminal, { shellId, answers, signal }: Connection): Promise<void> {
  let isReplay = false;
  muteAnswers(terminal, () => isReplay || !answers);
  terminal.onData((data) => void invoke('shell.write', { shellId, data }).catch(toastError));
  for (let from = 0; !signal.aborted;) {
    const { data, next, skipped, replayed, ended } = await invoke('shell.read', { shellId, from });
    if (signal.aborted) return;
    isReplay = replayed;
    const gap = skipped ? `\x18\x1b[0;2m${from > 0 ? '\r\n' : ''}[… output left out …]\x1b[0m\r\n` : '';
    await new Promise<void>((drawn) => terminal.write(gap + data + (ended ? '\x1b[?25l' : ''), drawn));
    if (ended) return;
    from = next;
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}
