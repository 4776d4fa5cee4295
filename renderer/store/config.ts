import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { RequestOutput } from '#shared/api/bridge.ts';
import type { ConfigStatus } from '#shared/config.ts';
import { messageOf } from '#shared/text.ts';
import { invoke, on } from './ipc.ts';
import { toastError } from './layout.ts';

export const useConfig = create<{ status?: ConfigStatus }>(() => ({}));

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

type ListRequest = 'config.rules' | 'config.tools' | 'config.setup';

/** Sends the request again whenever the settings change. */
export function useConfigList<Name extends ListRequest>(name: Name) {
  const status = useConfigStatus();
  const [result, setResult] = useState<{ list?: RequestOutput<Name>; error?: string }>({});
  useEffect(() => {
    if (!status) return;
    let isCurrent = true;
    invoke<ListRequest>(name).then(
      (list) => isCurrent && setResult({ list: list as RequestOutput<Name> }),
      (error: unknown) => isCurrent && setResult({ error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [name, status]);
  return result;
}
