import { create } from 'zustand';
import type { JobSummary, OwnShellSummary } from '#shared/api/shell.ts';
import { passFocus } from '../ui/focus.ts';
import { selectChat } from './chats.ts';
import { invoke, on } from './ipc.ts';
import { openTab, setTabBadge, toast, toastError, useLayout } from './layout.ts';

interface Shell {
  /** Absent until the first answer. */
  jobs?: JobSummary[];
  own: OwnShellSummary[];
  /** The job or shell that the Terminal tab shows, in place of the user's first shell. */
  shownId?: string;
}

export const useShell = create<Shell>(() => ({ own: [] }));

export const isLive = ({ state }: JobSummary): boolean => state === 'running' || state === 'waiting';

/** Shows a job or a shell in the Terminal tab, ready for typing. */
export function goToTerminal(id: string): void {
  useShell.setState({ shownId: id });
  openTab('terminal');
  passFocus('*', `.terminal-tab [data-shell="${CSS.escape(id)}"] textarea`);
}

export const openShell = (): Promise<void> =>
  invoke('shell.openOwn', { unlessOpen: false }).then(goToTerminal, toastError);

function goToJob({ id, chatId }: JobSummary): void {
  selectChat(chatId);
  goToTerminal(id);
}

const announced = new Set<string>();

function takeJobs(jobs: JobSummary[]): void {
  useShell.setState({ jobs });
  const running = jobs.filter((job) => job.inBackground && isLive(job));
  const waiting = running.filter(({ state }) => state === 'waiting');
  setTabBadge('terminal', running.length, waiting.length > 0 ? 'warning' : 'neutral');
  for (const job of waiting.filter(({ id }) => !announced.has(id))) {
    announced.add(job.id);
    const { panelOpen, tab } = useLayout.getState();
    if (panelOpen && tab === 'terminal') continue;
    toast('A background job is waiting for input.', {
      action: { label: 'Show', run: () => goToJob(job) },
      chatId: job.chatId,
    });
  }
}

on('shell.ownChanged', (own) => useShell.setState({ own }));

/** Follows the agent's commands, until the returned function is called. */
export function connectShell(): () => void {
  invoke('shell.list').then(takeJobs, toastError);
  return on('shell.changed', takeJobs);
}

export const stopJob = (shellId: string): void => void invoke('shell.stop', { shellId }).catch(toastError);

export const sendToBackground = (shellId: string): void =>
  void invoke('shell.background', { shellId }).catch(toastError);
