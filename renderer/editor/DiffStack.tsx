import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { FileChangeSummary } from '#shared/changes.ts';
import { countOf } from '#shared/text.ts';
import { setViewed, useDiffSettings } from '../store/diff-settings.ts';
import { Button } from '../ui/Button.tsx';
import type { DiffSlot } from './diff-props.ts';
import { FileList } from './FileList.tsx';
import { FileSection } from './FileSection.tsx';
import { StackBar } from './StackBar.tsx';
import { useStackNavigation } from './use-stack-navigation.ts';
import './editor.css';

const FILES_AT_ONCE = 300;

interface DiffStackProps<File> {
  files: File[];
  /** Those that count towards the totals, if not all do. */
  counted?: File[];
  /** "Viewed" is remembered by this, so it has to differ once the file does. */
  versionOf: (file: File) => string;
  /** A place to scroll to. Pass a new object to go there again. */
  target?: { path: string; line?: number };
  /** False where a list would only repeat the file's own bar. */
  hasList?: boolean;
  /** Drawn at the start and the end of a file's row in the list, and in its bar. */
  leading?: (file: File) => ReactNode;
  trailing?: (file: File) => ReactNode;
  actions: (file: File) => ReactNode;
  /** Called only for the files that are in sight, or nearly so. */
  children: (file: File, slot: DiffSlot) => ReactNode;
}

/** The diffs of many files, which scroll as one, under a list of those files. */
export function DiffStack<File extends FileChangeSummary>(props: DiffStackProps<File>) {
  const { files: all, counted = all, versionOf, target, hasList = true, leading, trailing, actions, children } = props;
  const { isSideBySide, showsList, viewed } = useDiffSettings();
  const stack = useRef<HTMLDivElement>(null);
  const [wantedCount, setWantedCount] = useState(FILES_AT_ONCE);
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const targetAt = all.findIndex(({ path }) => path === target?.path);
  const files = all.slice(0, Math.max(wantedCount, targetAt + 1));

  const isViewed = (file: File) => viewed.has(versionOf(file));
  const isOpen = (file: File) => opened.get(versionOf(file)) ?? !isViewed(file);
  const setOpen = (file: File, open: boolean) => setOpened(new Map(opened).set(versionOf(file), open));
  const paths = files.map(({ path }) => path);
  const navigation = useStackNavigation(stack, paths, (at) => isOpen(files[at]!));
  const { current, focused, journey, onArrived, register, step, comment } = navigation;

  const show = (path: string, line?: number) => {
    const file = files[paths.indexOf(path)];
    if (file) setOpen(file, true);
    navigation.show(path, line);
  };
  const showTarget = useEffectEvent(({ path, line }: NonNullable<typeof target>) => show(path, line));
  const hasTarget = targetAt >= 0;
  useEffect(() => {
    // oxlint-disable-next-line react/set-state-in-effect -- It scrolls to an element, which exists only now.
    if (target && hasTarget) showTarget(target);
  }, [target, hasTarget]);

  const onKey = (event: KeyboardEvent) => {
    const action = { F7: () => step(event.shiftKey ? 'previous' : 'next'), F9: comment }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  const slotOf = (path: string): DiffSlot => ({
    isSideBySide,
    destination: journey?.path === path ? journey.destination : undefined,
    onArrived,
    register,
  });

  return (
    <div className="diff-view" onKeyDownCapture={onKey}>
      <StackBar
        files={counted}
        fileCount={all.length}
        hasList={hasList}
        viewedCount={all.filter(isViewed).length}
        onStep={step}
        onComment={comment}
      />
      {hasList && showsList && (
        <FileList
          files={files}
          selected={current}
          isViewed={isViewed}
          onSelect={show}
          leading={leading}
          trailing={trailing}
        />
      )}
      <div ref={stack} className="diff-stack" onScroll={navigation.onScroll}>
        {files.map((file) => (
          <FileSection
            key={file.path}
            file={file}
            isOpen={isOpen(file)}
            isViewed={isViewed(file)}
            isWanted={file.path === focused || file.path === journey?.path}
            onOpen={(open) => setOpen(file, open)}
            onViewed={(isNow) => {
              setViewed(versionOf(file), isNow);
              setOpen(file, !isNow);
            }}
            onFocus={() => navigation.onFocus(file.path)}
            actions={() => actions(file)}
          >
            {() => children(file, slotOf(file.path))}
          </FileSection>
        ))}
        {all.length > files.length && (
          <Button variant="ghost" onClick={() => setWantedCount(files.length + FILES_AT_ONCE)}>
            Show more ({countOf(all.length - files.length, 'file')} left)
          </Button>
        )}
      </div>
    </div>
  );
}
