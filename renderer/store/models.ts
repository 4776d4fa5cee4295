import { useEffect } from 'react';
import { create } from 'zustand';
import type { ModelStatus } from '#shared/providers.ts';
import { invoke, on } from './ipc.ts';
import { toastError } from './layout.ts';

const useStore = create<{ status?: ModelStatus }>(() => ({}));
let isWatching = false;

function refresh(): void {
  invoke('models.status').then((status) => useStore.setState({ status }), toastError);
}

function watch(): void {
  if (isWatching) return;
  isWatching = true;
  on('config.changed', refresh);
  refresh();
}

/** Undefined while it loads. Use it only once a project is open. */
export function useModelStatus(): ModelStatus | undefined {
  useEffect(watch, []);
  return useStore(({ status }) => status);
}

export function useNeedsModel(): boolean {
  const status = useModelStatus();
  return status !== undefined && !status.large;
}
