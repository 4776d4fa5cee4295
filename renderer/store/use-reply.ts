import { useEffect, useRef, useState } from 'react';
import { messageOf } from '#shared/text.ts';

/** The outcome of `load`, which must keep its identity. Both parts are absent while it is under way. */
export function useReply<Value>(load: () => Promise<Value>): { value?: Value; error?: string } {
  const [reply, setReply] = useState<{ load: unknown; value?: Value; error?: string }>();
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setReply({ load, value }),
      (error: unknown) => isWanted && setReply({ load, error: messageOf(error) }),
    );
    return () => void (isWanted = false);
  }, [load]);
  return reply?.load === load ? reply : {};
}

/**
 * The same, but the last outcome stays while the next loads. Only one load runs at a time, so a view that is told of
 * changes faster than it can read them still moves on.
 */
export function useLastReply<Value>(load: () => Promise<Value>): { value?: Value; error?: string } {
  const [reply, setReply] = useState<{ load?: unknown; value?: Value; error?: string }>({});
  const isLoading = useRef(false);
  useEffect(() => {
    if (isLoading.current || reply.load === load) return;
    isLoading.current = true;
    const settle = (outcome: typeof reply) => {
      isLoading.current = false;
      setReply({ load, ...outcome });
    };
    load().then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
  }, [load, reply]);
  return reply;
}
