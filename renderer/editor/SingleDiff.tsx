import type { ReactNode } from 'react';
import type { DiffSlot, DiffViewProps } from './diff-props.ts';
import { DiffView } from './DiffView.tsx';
import { FileBar } from './FileBar.tsx';

const ALONE: DiffSlot = { isSideBySide: false, onArrived: () => {}, register: () => () => {} };

/** One file's change by itself. It fills a flex column. */
export const SingleDiff = ({ summary, ...props }: Omit<DiffViewProps, 'slot'> & { summary?: ReactNode }) => (
  <div className="diff-stack">
    <FileBar path={props.path} summary={summary} />
    <div className="file-body">
      <DiffView {...props} slot={ALONE} />
    </div>
  </div>
);
