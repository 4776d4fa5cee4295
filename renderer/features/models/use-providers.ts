import { useCallback, useEffect, useState } from 'react';
import { invoke, on } from '#renderer/store/ipc.ts';
import { toastError } from '#renderer/store/layout.ts';
import type { ProviderDetails, ProviderOverview } from '#shared/providers.ts';

/** The providers and presets, and the function that reads them again after a key has changed. */
export function useProviders(): [ProviderOverview | undefined, () => void] {
  const [overview, setOverview] = useState<ProviderOverview>();
  const reload = useCallback(() => void invoke('models.providers').then(setOverview, toastError), []);
  useEffect(() => {
    reload();
    return on('config.changed', reload);
  }, [reload]);
  return [overview, reload];
}

/** Backticks mark code. */
export function describeKey({ key, isLocal }: ProviderDetails): string {
  switch (key.source) {
    case 'environment':
      return `Key from \`${key.variable}\``;
    case 'config':
      return 'Key from crush.json';
    case 'store':
      return 'Key saved in Lathe';
    case 'missing':
      return 'Needs an API key';
    case 'none':
      return isLocal ? 'On this machine' : 'No key';
  }
}

export const UNPROTECTED_KEYS =
  'This system has no key store, so a saved key is not really encrypted: any program that you run can read it. An environment variable is the alternative.';
