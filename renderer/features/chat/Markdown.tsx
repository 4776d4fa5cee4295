import { clsx } from 'clsx';
import { Circle, CircleCheck } from 'lucide-react';
import { createContext, memo, type ReactNode, use, useDeferredValue, useMemo } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { ErrorBoundary } from '#renderer/ui/ErrorBoundary.tsx';
import { isWebLink } from '#shared/links.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { splitBlocks } from './markdown-blocks.ts';
import './markdown.css';

/** A longer paragraph, list or code block is shown as plain text. */
const MAX_BLOCK_CHARACTERS = 100_000;
const PLUGINS = [remarkGfm];
const IsGrowing = createContext(false);

function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!isWebLink(href)) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function Fenced({ node }: ExtraProps) {
  const code = node?.children.find((child) => child.type === 'element');
  const text = code?.children.map((child) => (child.type === 'text' ? child.value : '')).join('') ?? '';
  const language = /language-([^,]+)/.exec(String(code?.properties.className))?.[1];
  return <CodeBlock code={text.replace(/\n$/, '')} language={language} isGrowing={use(IsGrowing)} />;
}

// Raw HTML is drawn as text by react-markdown. An image is never loaded, since its address could carry data out.
const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>[image{alt && `: ${alt}`}]</Link>,
  pre: Fenced,
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  code: ({ children }) => <code className="inline-code">{children}</code>,
  input: ({ checked }) => (checked ? <CircleCheck aria-label="Done" /> : <Circle aria-label="To do" />),
};

const Block = memo(function Block({ text, isGrowing }: { text: string; isGrowing: boolean }) {
  const plain = <pre className="plain-block">{text}</pre>;
  if (text.length > MAX_BLOCK_CHARACTERS) return plain;
  return (
    <ErrorBoundary fallback={plain}>
      <IsGrowing value={isGrowing}>
        <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
          {isGrowing ? remend(text, { linkMode: 'text-only', katex: false }) : text}
        </ReactMarkdown>
      </IsGrowing>
    </ErrorBoundary>
  );
});

export function Markdown(props: { text: string; isStreaming?: boolean; className?: string }) {
  // Deferred, so that typing comes before parsing.
  const text = useDeferredValue(props.text);
  const blocks = useMemo(() => splitBlocks(text), [text]);
  return (
    <div className={clsx('markdown', props.className)}>
      {blocks.map((block, index) => (
        <Block key={index} text={block} isGrowing={Boolean(props.isStreaming) && index === blocks.length - 1} />
      ))}
    </div>
  );
}
