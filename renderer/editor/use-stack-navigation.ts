import { type RefObject, useCallback, useLayoutEffect, useState } from 'react';
import type { Destination, DiffHandle, Direction } from './diff-props.ts';

/** Which file of a stack is the current one, and the ways to another. The stack's children are its files, in order. */
export function useStackNavigation(
  stack: RefObject<HTMLElement | null>,
  paths: string[],
  isOpen: (at: number) => boolean,
) {
  const [chosen, setChosen] = useState({ path: '', at: 0 });
  const [journey, setJourney] = useState<{ path: string; destination: Destination }>();
  /** The file that last had the focus stays drawn, wherever the user scrolls. */
  const [focused, setFocused] = useState<string>();
  const [handles] = useState(() => new Map<string, DiffHandle>());
  // When the current file goes, the next one takes its place.
  const at = paths.includes(chosen.path) ? paths.indexOf(chosen.path) : Math.min(chosen.at, paths.length - 1);
  const current = paths[at] ?? '';
  const select = (path: string) => path !== chosen.path && setChosen({ path, at: paths.indexOf(path) });
  const sectionOf = (path: string) => stack.current?.children[paths.indexOf(path)] as HTMLElement | undefined;

  // A file goes with its last hunk, and would take the focus with it.
  const hasLostFile = focused !== undefined && !paths.includes(focused);
  useLayoutEffect(() => {
    if (!hasLostFile || document.activeElement !== document.body) return;
    stack.current?.children[at]?.querySelector('button')?.focus({ preventScroll: true });
  }, [hasLostFile, stack, at]);

  return {
    current,
    focused,
    journey,
    onArrived: useCallback(() => setJourney(undefined), []),
    register: useCallback(
      (path: string, handle: DiffHandle) => {
        handles.set(path, handle);
        return () => void handles.delete(path);
      },
      [handles],
    ),
    onFocus: (path: string) => {
      setFocused(path);
      select(path);
    },
    onScroll: () => {
      const { scrollTop, clientHeight } = stack.current!;
      const sections = [...stack.current!.children] as HTMLElement[];
      const isInSight = (section?: HTMLElement) =>
        section &&
        section.offsetTop + section.offsetHeight > scrollTop + 1 &&
        section.offsetTop < scrollTop + clientHeight;
      const first = journey || isInSight(sections[at]) ? undefined : paths[sections.findIndex(isInSight)];
      if (first) select(first);
    },
    show: (path: string, line?: number) => {
      select(path);
      sectionOf(path)?.scrollIntoView();
      setJourney(line === undefined ? undefined : { path, destination: { line } });
    },
    /** From the last hunk it goes round to the first, and it passes over folded files. */
    step: (direction: Direction) => {
      if (journey?.path === current && isOpen(at)) return;
      if (handles.get(current)?.step(direction)) return;
      const offsets = paths.map((_, distance) => (direction === 'next' ? distance + 1 : paths.length - distance - 1));
      const path = paths[offsets.map((offset) => (at + offset) % paths.length).find(isOpen) ?? -1];
      if (!path) return;
      select(path);
      setJourney({ path, destination: { direction } });
    },
    comment: () => handles.get(current)?.comment(),
  };
}
