import { FileDigit, FileWarning, FileX } from 'lucide-react';
import { type ComponentType, type ReactNode, useEffect, useRef, useState } from 'react';
import { focusIfAsked } from '#renderer/store/files.ts';
import { EmptyState } from '#renderer/ui/EmptyState.tsx';
import { type FileContent, type FilePlace, MAX_SHOWN_BYTES } from '#shared/api/files.ts';
import { formatBytes } from '#shared/text.ts';

export type MarkdownPart = ComponentType<{ text: string; document: string; className: string }>;

/** In the editor's place. It takes the focus as that would, and the keyboard can scroll it. */
export function Page({ place, children }: { place: FilePlace; children: ReactNode }) {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    focusIfAsked(element.current);
    // oxlint-disable-next-line react/exhaustive-effect-dependencies -- Each place is a new wish.
  }, [place]);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- See above.
    <section ref={element} className="file-page" aria-label={place.path} tabIndex={0}>
      {children}
    </section>
  );
}

/** In an `img`, an SVG runs no script and loads nothing. */
export function Picture({ url, path, bytes }: { url: string; path: string; bytes?: number }) {
  const [loaded, setLoaded] = useState<{ url: string; size?: string }>();
  if (loaded?.url === url && !loaded.size)
    return (
      <EmptyState icon={FileX} title="This image cannot be shown" description="It is damaged, or of another type." />
    );
  return (
    <figure className="file-picture">
      <img
        src={url}
        alt={path}
        onLoad={({ currentTarget: image }) =>
          setLoaded({ url, size: `${image.naturalWidth} × ${image.naturalHeight}` })
        }
        onError={() => setLoaded({ url })}
      />
      <figcaption className="faint">
        {[loaded?.size, bytes && formatBytes(bytes)].filter(Boolean).join(', ')}
      </figcaption>
    </figure>
  );
}

export function WithoutText({ path, content }: { path: string; content: FileContent }) {
  switch (content.kind) {
    case 'image':
      return <Picture url={content.url} path={path} bytes={content.bytes} />;
    case 'binary':
      return <EmptyState icon={FileDigit} title="A binary file" description={formatBytes(content.bytes)} />;
    case 'huge': {
      const description = `It has ${formatBytes(content.bytes)}. Text is shown up to ${formatBytes(MAX_SHOWN_BYTES)}.`;
      return <EmptyState icon={FileWarning} title="Too large to show" description={description} />;
    }
    default:
      return <EmptyState icon={FileX} title="There is no such file" description="It may have been moved or deleted." />;
  }
}
