import { type MouseEvent, memo, type ReactNode } from 'react';
import type { FilePlace } from '#shared/api/files.ts';
import { placeText, referencesIn } from '#shared/file-references.ts';
import { useIsFile } from '../store/file-links.ts';
import { followReference } from '../store/files.ts';

export function FileLink({ place, children }: { place: FilePlace; children?: ReactNode }) {
  const follow = (event: MouseEvent) => {
    event.preventDefault();
    followReference(place);
  };
  const text = placeText(place);
  return (
    <a href={`#${text}`} title={text} className="file-link" draggable={false} onClick={follow} onAuxClick={follow}>
      {children}
    </a>
  );
}

const Word = ({ place, text }: { place: FilePlace; text: string }) =>
  useIsFile(place) ? <FileLink place={place}>{text}</FileLink> : text;

/** Plain text, in which the paths of files that exist are links. */
export const LinkedText = memo(function LinkedText({ text }: { text: string }) {
  const references = referencesIn(text);
  const parts = references.flatMap(({ start, end, ...place }, at) => [
    text.slice(references[at - 1]?.end ?? 0, start),
    <Word key={start} place={place} text={text.slice(start, end)} />,
  ]);
  return [...parts, text.slice(references.at(-1)?.end ?? 0)];
});
