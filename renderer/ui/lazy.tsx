import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { ErrorBoundary } from './ErrorBoundary.tsx';

/** A component whose code loads when it is first drawn, and whose faults stay inside it. */
export function lazyPart<Props extends object>(load: () => Promise<ComponentType<Props>>, whileLoading?: ReactNode) {
  const Part = lazy(async () => ({ default: await load() }));
  return (props: Props) => (
    <ErrorBoundary>
      <Suspense fallback={whileLoading}>
        <Part {...props} />
      </Suspense>
    </ErrorBoundary>
  );
}
