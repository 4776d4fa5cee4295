import { lazy, type ReactNode, Suspense } from 'react';
import { Loading } from '../ui/EmptyState.tsx';
import type { DiffViewProps } from './diff-props.ts';
import { FileBar } from './FileBar.tsx';
import { Unshown } from './Unshown.tsx';

const TextDiff = lazy(async () => ({ default: (await import('./TextDiff.tsx')).TextDiff }));

/** One file's change, under its toolbar. It fills a flex column, and loads Monaco when first shown. */
export function DiffView(props: DiffViewProps) {
  const { path, sides, summary, actions } = props;
  const plain = (body: ReactNode) => (
    <div className="diff-view">
      <FileBar path={path} summary={summary}>
        {actions}
      </FileBar>
      {body}
    </div>
  );
  if (sides.kind !== 'text' || (sides.before === '' && sides.after === '')) return plain(<Unshown sides={sides} />);
  return (
    <Suspense fallback={plain(<Loading />)}>
      <TextDiff {...props} before={sides.before} after={sides.after} />
    </Suspense>
  );
}
