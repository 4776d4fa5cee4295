import { File, FileDigit, FileWarning } from 'lucide-react';
import type { FileSides } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { visibleLines } from '#shared/visible.ts';
import { EmptyState } from '../ui/EmptyState.tsx';

/** In the place of a file that has no text to show. */
export function Unshown({ sides }: { sides: FileSides }) {
  if (sides.kind === 'text') return <EmptyState icon={File} title="An empty file" />;
  const { kind, beforeBytes, afterBytes, patch } = sides;
  const sizes =
    beforeBytes === afterBytes
      ? countOf(afterBytes, 'byte')
      : `From ${countOf(beforeBytes, 'byte')} to ${countOf(afterBytes, 'byte')}`;
  if (kind === 'binary') return <EmptyState icon={FileDigit} title="A binary file" description={sizes} />;
  if (patch) {
    return (
      <section className="large-patch" aria-label="Changed lines">
        <p className="muted">Too large to show whole. These are all the lines that change.</p>
        <pre className="mono">{visibleLines(patch)}</pre>
      </section>
    );
  }
  return <EmptyState icon={FileWarning} title="Too large to show" description={sizes} />;
}
