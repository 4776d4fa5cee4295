import { useEffect, useState } from 'react';
import type { RequestOutput } from '#shared/api/bridge.ts';
import { messageOf } from '#shared/text.ts';
import { invoke, on } from './ipc.ts';

/** A busy turn logs many calls a second. */
const REFRESH_MS = 150;

/** A counter to reload by. It grows when the rules or grants change and, optionally, when the activity log does. */
export function usePermissionChanges(withActivity = false): number {
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const count = () => {
      timer = undefined;
      setChanges((before) => before + 1);
    };
    const stops = [
      on('config.changed', count),
      on('permissions.changed', (what) => {
        if (what === 'grants') count();
        else if (withActivity) timer ??= setTimeout(count, REFRESH_MS);
      }),
    ];
    return () => {
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [withActivity]);
  return changes;
}

type Listing =
  | 'permissions.grants'
  | 'permissions.bans'
  | 'permissions.activity'
  | 'permissions.sandbox'
  | 'permissions.refusedHosts';

export function usePermissions<Name extends Listing>(name: Name): { value?: RequestOutput<Name>; error?: string } {
  const changes = usePermissionChanges(name === 'permissions.activity' || name === 'permissions.refusedHosts');
  const [result, setResult] = useState<{ value?: RequestOutput<Name>; error?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    invoke<Listing>(name).then(
      (value) => isCurrent && setResult({ value: value as RequestOutput<Name> }),
      (error: unknown) => isCurrent && setResult({ error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [name, changes]);
  return result;
}
