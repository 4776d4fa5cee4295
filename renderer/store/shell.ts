import { create } from 'zustand';
import type { JobSummary } from '#shared/api/shell.ts';
import { invoke, on } from './ipc.ts';
import { openTab, setTabBadge, toast, toastError, useLayout } from './layout.ts';

interface Shell {
  /** Absent until the first answer. */
  jobs?: JobSummary[];
  /** The job that the Terminal tab shows in place of the user's own shell. */
  shownId?: string;
}

export const useShell = create<Shell>(() => ({}));

export const isLive = ({ state }: JobSummary): boolean => state === 'running' || state === 'waiting';

function showJob(id: string): void {
  useShell.setState({ shownId: id });
  openTab('terminal');
}

const announced = new Set<string>();

function takeJobs(jobs: JobSummary[]): void {
  useShell.setState({ jobs });
  const running = jobs.filter((job) => job.inBackground && isLive(job));
  const waiting = running.filter(({ state }) => state === 'waiting');
  setTabBadge('terminal', running.length, waiting.length > 0 ? 'warning' : 'neutral');
  for (const { id } of waiting.filter((job) => !announced.has(job.id))) {
    announced.add(id);
    const { panelOpen, tab } = useLayout.getState();
    if (panelOpen && tab === 'terminal') continue;
    toast('A background job is waiting for input.', { action: { label: 'Show', run: () => showJob(id) } });
  }
}

/** Follows the agent's commands, until the returned function is called. */
export function connectShell(): () => void {
  invoke('shell.list').then(takeJobs, toastError);
  return on('shell.changed', takeJobs);
}

export const stopJob = (shellId: string): void => void invoke('shell.stop', { shellId }).catch(toastError);

export const sendToBackground = (shellId: string): void =>
  void invoke('shell.background', { shellId }).catch(toastError);
