import { FileX } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useEffect, useRef } from 'react';
import { EmptyState } from '../ui/EmptyState.tsx';
import type { DiffSlot, DiffViewProps } from './diff-props.ts';
import { Unshown } from './Unshown.tsx';

const TextDiff = lazy(async () => ({ default: (await import('./TextDiff.tsx')).TextDiff }));

/** It has no hunks, but the way from hunk to hunk stops at it, so that it is not overlooked. */
function WithoutText({ slot: { destination, onArrived }, children }: { slot: DiffSlot; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!destination) return;
    element.current?.focus();
    onArrived();
  }, [destination, onArrived]);
  return (
    <div ref={element} className="diff-without-text" tabIndex={-1}>
      {children}
    </div>
  );
}

/** One file's change, in a `DiffStack`. It loads Monaco when first shown. */
export function DiffView(props: DiffViewProps) {
  const { slot, sides, error, edited } = props;
  const pending = <div data-pending />;
  const plain = (body: ReactNode) => <WithoutText slot={slot}>{body}</WithoutText>;
  if (error) return plain(<EmptyState icon={FileX} title="This diff cannot be shown" description={error} />);
  if (!sides) return pending;
  if (sides.kind !== 'text' || (sides.before === '' && sides.after === '')) return plain(<Unshown sides={sides} />);
  if (sides.before === sides.after && edited === undefined)
    return plain(<p className="muted">The text is unchanged.</p>);
  return (
    <Suspense fallback={pending}>
      <TextDiff {...props} before={sides.before} after={sides.after} />
    </Suspense>
  );
}
