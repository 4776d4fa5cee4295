import { create } from 'zustand';
import type { Coverage, KnownProblems, LspServerStatus } from '#shared/api/lsp.ts';
import { messageOf } from '#shared/text.ts';
import { useChats } from './chats.ts';
import { invoke, on } from './ipc.ts';
import { setTabBadge, toastError } from './layout.ts';

interface Lsp {
  servers: LspServerStatus[];
  /** Absent until the first answer. */
  problems?: KnownProblems;
  /** Why the list may be out of date. */
  gap?: string;
  /** How the latest check of the whole project went. */
  project?: Coverage | 'running';
}

export const useLsp = create<Lsp>(() => ({ servers: [] }));

function takeProblems(problems: KnownProblems): void {
  useLsp.setState({ problems });
  setTabBadge('problems', problems.errors || problems.warnings, problems.errors > 0 ? 'danger' : 'warning');
}

/** Waits for the end of the turn, whose own checks need the servers until then. */
function recheckAfterChanges(): (() => void)[] {
  let hasChanges = false;
  const recheckIfIdle = () => {
    if (!hasChanges || useChats.getState().current?.status.activity !== 'idle') return;
    hasChanges = false;
    void recheckProblems();
  };
  const note = () => {
    hasChanges = true;
    recheckIfIdle();
  };
  return [on('changes.recorded', note), useChats.subscribe(recheckIfIdle)];
}

/** Follows the language servers, until the returned function is called. */
export function connectLsp(): () => void {
  const stops = [
    on('lsp.servers', (servers) => useLsp.setState({ servers })),
    on('lsp.problems', takeProblems),
    ...recheckAfterChanges(),
  ];
  invoke('lsp.state')
    .then(({ servers, problems }) => {
      useLsp.setState({ servers });
      takeProblems(problems);
    })
    .catch(toastError);
  return () => stops.forEach((stop) => stop());
}

let isRechecking = false;
let isStale = false;

export async function recheckProblems(): Promise<void> {
  // The check that is under way may have read the files too early.
  isStale = isRechecking;
  if (isRechecking) return;
  isRechecking = true;
  useLsp.setState({ gap: await invoke('lsp.recheck', { chatId: useChats.getState().currentId }).catch(messageOf) });
  isRechecking = false;
  if (isStale) await recheckProblems();
}

export async function checkProject(): Promise<void> {
  useLsp.setState({ project: 'running' });
  useLsp.setState({ project: (await invoke('lsp.checkProject').catch(toastError)) ?? undefined });
}
