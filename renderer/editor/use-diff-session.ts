import { type RefObject, useEffect, useEffectEvent, useState } from 'react';
import type { Hunk } from '#shared/line-diff.ts';
import { DiffSession } from './diff-session.ts';

interface Texts {
  path: string;
  before: string;
  after: string;
  /** Where the user's own version starts from, if there is one already. */
  edited?: string;
  onEdit?: (text: string) => void;
}

/** The hunks, with the very text that they were found in. */
export interface Compared {
  hunks: Hunk[];
  text: string;
}

/** A diff editor in `container`, recreated whenever the path or either text changes. */
export function useDiffSession(
  container: RefObject<HTMLElement | null>,
  { path, before, after, edited, onEdit }: Texts,
) {
  const [state, setState] = useState<{ session: DiffSession; compared?: Compared }>();
  const startingText = useEffectEvent(() => edited ?? after);
  const reportEdit = useEffectEvent((text: string) => onEdit?.(text));
  const isEditable = onEdit !== undefined;

  useEffect(() => {
    if (!container.current) return undefined;
    const session = new DiffSession(container.current, path, before, startingText(), isEditable);
    session.model.onDidChangeContent(() => reportEdit(session.model.getValue()));
    session.diff.onDidUpdateDiff(() =>
      setState({ session, compared: { hunks: session.hunks(), text: session.model.getValue() } }),
    );
    // oxlint-disable-next-line react/set-state-in-effect -- The editor needs its element, which exists only now.
    setState({ session });
    return () => {
      setState(undefined);
      // Deferred, because React has yet to remove the zones from this editor.
      queueMicrotask(() => session.dispose());
    };
  }, [container, path, before, after, isEditable]);

  return { session: state?.session, compared: state?.compared };
}
