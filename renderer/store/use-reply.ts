import { useEffect, useState } from 'react';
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
