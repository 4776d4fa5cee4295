// The links and images of Markdown: to the web, and to the project's files.
import { createContext, type MouseEvent, type ReactNode, use, useCallback } from 'react';
import type { ExtraProps } from 'react-markdown';
import { FileLink, LinkedText } from '#renderer/editor/FileLinks.tsx';
import { invoke } from '#renderer/store/ipc.ts';
import { useReply } from '#renderer/store/use-reply.ts';
import { useWorktreeRoot } from '#renderer/store/worktrees.ts';
import { linkedPlace } from '#shared/file-references.ts';
import { isWebLink, svgUrl } from '#shared/links.ts';

type Element = NonNullable<ExtraProps['node']>;

/** The path of the file that is being shown. A reply has none. */
export const DocumentPath = createContext<string | undefined>(undefined);

const slugOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function scrollToHeading(event: MouseEvent, slug: string): void {
  event.preventDefault();
  const headings = event.currentTarget.closest('.markdown')?.querySelectorAll('h1, h2, h3, h4, h5, h6') ?? [];
  [...headings].find((heading) => encodeURIComponent(slugOf(heading.textContent)) === slug)?.scrollIntoView();
}

export function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  const document = use(DocumentPath);
  if (isWebLink(href))
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  if (document && href.startsWith('#'))
    return (
      <a href={href} onClick={(event) => scrollToHeading(event, href.slice(1))}>
        {children}
      </a>
    );
  const place = linkedPlace(href, document);
  return place ? <FileLink place={place}>{children}</FileLink> : <span>{children}</span>;
}

function ProjectImage({ path, alt, children }: { path: string; alt?: string; children: ReactNode }) {
  const workspace = useWorktreeRoot();
  const { value } = useReply(useCallback(() => invoke('files.read', { workspace, path }), [workspace, path]));
  if (value?.kind === 'image') return <img src={value.url} alt={alt} />;
  return value?.kind === 'text' && /\.svg$/i.test(path) ? <img src={svgUrl(value.text)} alt={alt} /> : children;
}

/** An image from the web is never loaded, since its address could carry data out. A document shows the project's own. */
export function Image({ src = '', alt }: { src?: string; alt?: string }) {
  const document = use(DocumentPath);
  const name = `[image${alt ? `: ${alt}` : ''}]`;
  if (!document) return <Link href={src}>{name}</Link>;
  const place = linkedPlace(src, document);
  return place ? (
    <ProjectImage path={place.path} alt={alt}>
      {name}
    </ProjectImage>
  ) : (
    name
  );
}

/** Puts each text that may hold a path into a `span`, which Markdown makes nowhere else, for `Words` to draw. */
export const markWords = () =>
  function mark(parent: Element): void {
    parent.children = parent.children.map((child) => {
      if (child.type === 'element' && !['a', 'pre'].includes(child.tagName)) mark(child);
      if (child.type !== 'text' || !/\.\p{L}|:\d/u.test(child.value)) return child;
      return { type: 'element', tagName: 'span', properties: {}, children: [child] };
    });
  };

export const Words = ({ children }: { children?: ReactNode }) =>
  typeof children === 'string' ? <LinkedText text={children} /> : children;
