import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { ErrorBoundary } from './ErrorBoundary.tsx';

/**
 * A component whose code loads when it is first drawn, and whose faults stay inside it.
 * Not `React.lazy`: Suspense holds its fallback for 300 ms, and these files load in a few.
 */
export function lazyPart<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  whileLoading?: (props: Props) => ReactNode,
) {
  let loaded: { Part: ComponentType<Props> } | undefined;
  const preload = async () => (loaded ??= { Part: await load() });

  function Loader(props: Props) {
    const [ready, setReady] = useState(loaded);
    useEffect(() => {
      // React hands what an updater throws to the boundary.
      const fail = (error: unknown) =>
        setReady(() => {
          throw error;
        });
      if (!ready) preload().then(setReady, fail);
    }, [ready]);
    return ready ? <ready.Part {...props} /> : whileLoading?.(props);
  }

  const Guarded = (props: Props) => (
    <ErrorBoundary>
      <Loader {...props} />
    </ErrorBoundary>
  );
  return Object.assign(Guarded, { preload });
}
