import { ChevronDown, ChevronRight } from 'lucide-react';
import { type CSSProperties, type ReactNode, useEffect, useRef, useState } from 'react';
import type { FileChangeSummary } from '#shared/changes.ts';
import { DiffStat } from '../ui/DiffStat.tsx';
import { MovedPath } from './FileBar.tsx';
import { Tick } from './Tick.tsx';

/** A diff is made when it comes this close to being in sight, and is let go again when it is far off. */
const NEAR = '200px 0px';
const FAR = '1200px 0px';
const LINE_HEIGHT = 20;
const LINES_AROUND = 14;

interface FileSectionProps {
  file: FileChangeSummary;
  isOpen: boolean;
  isViewed: boolean;
  /** It is drawn even while out of sight. */
  isWanted: boolean;
  onOpen: (isOpen: boolean) => void;
  onViewed: (isViewed: boolean) => void;
  onFocus: () => void;
  actions: () => ReactNode;
  children: () => ReactNode;
}

/** One file of a `DiffStack`: a bar that stays in sight, and the diff or the room for it. */
export function FileSection({
  file,
  isOpen,
  isViewed,
  isWanted,
  onOpen,
  onViewed,
  onFocus,
  actions,
  children,
}: FileSectionProps) {
  const section = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [height, setHeight] = useState((file.added + file.removed + LINES_AROUND) * LINE_HEIGHT);

  useEffect(() => {
    const element = section.current!;
    const observe = (rootMargin: string, onChange: (isWithin: boolean) => void) => {
      const options = { root: element.parentElement, rootMargin };
      const observer = new IntersectionObserver((entries) => onChange(entries.at(-1)!.isIntersecting), options);
      observer.observe(element);
      return observer;
    };
    const observers = [
      observe(NEAR, (isWithin) => isWithin && setNear(true)),
      observe(FAR, (isWithin) => {
        if (isWithin) return;
        const body = element.querySelector<HTMLElement>('.file-body');
        if (body) setHeight(body.offsetHeight);
        setNear(false);
      }),
    ];
    return () => observers.forEach((observer) => observer.disconnect());
  }, []);

  /** Folding a file whose top has scrolled by would leave the view somewhere in the later files. */
  const inPlace = (change: (value: boolean) => void) => (value: boolean) => {
    const element = section.current!;
    if (element.offsetTop < element.parentElement!.scrollTop) element.scrollIntoView();
    change(value);
  };
  const isDrawn = isNear || isWanted;
  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- It is no form, and a section would be a landmark.
    <div ref={section} role="group" aria-label={file.path} className="file-section" onFocusCapture={onFocus}>
      <div className="file-bar">
        <button type="button" className="file-toggle" aria-expanded={isOpen} onClick={() => inPlace(onOpen)(!isOpen)}>
          {isOpen ? <ChevronDown className="faint" /> : <ChevronRight className="faint" />}
          <MovedPath file={file} />
        </button>
        <DiffStat added={file.added} removed={file.removed} />
        <span className="file-bar-actions">
          {isDrawn && actions()}
          <Tick text="Viewed" label={`Viewed ${file.path}`} checked={isViewed} onChange={inPlace(onViewed)} />
        </span>
      </div>
      {isOpen && (
        <div className="file-body" style={{ '--reserved': `${height}px` } as CSSProperties}>
          {isDrawn ? children() : <div data-pending />}
        </div>
      )}
    </div>
  );
}
