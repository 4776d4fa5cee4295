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

/** The hunks, with the very texts that they were found in. */
export interface Compared {
  hunks: Hunk[];
  before: string;
  text: string;
}

/** A diff editor in `container`. New texts are put into the same editor, so that it keeps its place and the focus. */
export function useDiffSession(
  container: RefObject<HTMLElement | null>,
  { path, before, after, edited, onEdit }: Texts,
) {
  const [state, setState] = useState<{ session: DiffSession; compared?: Compared }>();
  const startingTexts = useEffectEvent(() => [before, edited ?? after] as const);
  const reportEdit = useEffectEvent((text: string) => onEdit?.(text));
  const isEditable = onEdit !== undefined;

  useEffect(() => {
    if (!container.current) return undefined;
    const session = new DiffSession(container.current, path, ...startingTexts(), isEditable);
    session.model.onDidChangeContent(() => reportEdit(session.model.getValue()));
    session.diff.onDidUpdateDiff(() => {
      const compared = { hunks: session.hunks(), before: session.oldSide.getValue(), text: session.model.getValue() };
      setState({ session, compared });
    });
    // oxlint-disable-next-line react/set-state-in-effect -- The editor needs its element, which exists only now.
    setState({ session });
    return () => {
      setState(undefined);
      // Deferred, because React has yet to remove the zones from this editor.
      queueMicrotask(() => session.dispose());
    };
  }, [container, path, isEditable]);

  const session = state?.session;
  const isEdited = edited !== undefined;
  useEffect(() => {
    session?.setOldText(before);
    if (!isEdited) session?.setText(after);
  }, [session, before, after, isEdited]);

  return { session, compared: state?.compared };
}
