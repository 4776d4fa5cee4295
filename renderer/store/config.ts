import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { ConfigStatus } from '#shared/config.ts';
import type { RequestOutput } from '#shared/ipc/map.ts';
import { messageOf } from '#shared/text.ts';
import { invoke, on } from './ipc.ts';
import { openSettings, toastError } from './layout.ts';

interface ConfigState {
  status?: ConfigStatus;
  /** The rule that Settings should bring into view. */
  soughtRule?: string;
}

export const useConfig = create<ConfigState>(() => ({}));

let isListening = false;

function listen(): void {
  if (isListening) return;
  isListening = true;
  const keep = (status: ConfigStatus) => useConfig.setState({ status });
  on('config.changed', keep);
  invoke('config.status').then(keep, toastError);
}

/** A new object after every change to the settings or to trust. */
export function useConfigStatus(): ConfigStatus | undefined {
  useEffect(listen, []);
  return useConfig((state) => state.status);
}

/** Asks again whenever the settings change. */
export function useConfigList<Name extends 'config.rules' | 'config.tools'>(name: Name) {
  const status = useConfigStatus();
  const [result, setResult] = useState<{ list?: RequestOutput<Name>; error?: string }>({});
  useEffect(() => {
    if (!status) return;
    let isCurrent = true;
    invoke<'config.rules' | 'config.tools'>(name).then(
      (list) => isCurrent && setResult({ list: list as RequestOutput<Name> }),
      (error: unknown) => isCurrent && setResult({ error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [name, status]);
  return result;
}

/** Opens Settings at a rule from a file, by the id that a verdict gives. */
export function showRule(id: string): void {
  useConfig.setState({ soughtRule: id });
  openSettings('permissions');
}
