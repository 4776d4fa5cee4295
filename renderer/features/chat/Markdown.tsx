import { clsx } from 'clsx';
import { Circle, CircleCheck } from 'lucide-react';
import { createContext, memo, use, useDeferredValue, useMemo } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import remend from 'remend';
import { ErrorBoundary } from '#renderer/ui/ErrorBoundary.tsx';
import { CodeBlock } from './CodeBlock.tsx';
import { simplifyHtml } from './document-html.ts';
import { splitBlocks } from './markdown-blocks.ts';
import { DocumentPath, Image, Link, markWords, Words } from './markdown-links.tsx';
import './markdown.css';

/** A longer paragraph, list or code block is shown as plain text. */
const MAX_BLOCK_CHARACTERS = 100_000;
const PLUGINS = [remarkGfm];
const REPLY_PLUGINS = [markWords];
const DOCUMENT_PLUGINS = [simplifyHtml, markWords];
/** `Link` judges each address. The library's own check would take `cart.ts:41` for a protocol. */
const asWritten = (url: string) => url;
const IsGrowing = createContext(false);

function Fenced({ node }: ExtraProps) {
  const code = node?.children.find((child) => child.type === 'element');
  const text = code?.children.map((child) => (child.type === 'text' ? child.value : '')).join('') ?? '';
  const language = /language-([^,]+)/.exec(String(code?.properties.className))?.[1];
  return <CodeBlock code={text.replace(/\n$/, '')} language={language} isGrowing={use(IsGrowing)} />;
}

// A reply's HTML is drawn as text by react-markdown.
const COMPONENTS: Components = {
  a: Link,
  img: Image,
  span: Words,
  pre: Fenced,
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  code: ({ children }) => <code className="inline-code">{children}</code>,
  input: ({ checked }) => (checked ? <CircleCheck aria-label="Done" /> : <Circle aria-label="To do" />),
};

const Block = memo(function Block({ text, isGrowing }: { text: string; isGrowing: boolean }) {
  const isDocument = use(DocumentPath) !== undefined;
  const plain = <pre className="plain-block">{text}</pre>;
  if (text.length > MAX_BLOCK_CHARACTERS) return plain;
  return (
    <ErrorBoundary fallback={plain}>
      <IsGrowing value={isGrowing}>
        <ReactMarkdown
          remarkPlugins={PLUGINS}
          rehypePlugins={isDocument ? DOCUMENT_PLUGINS : REPLY_PLUGINS}
          urlTransform={asWritten}
          components={COMPONENTS}
        >
          {isGrowing ? remend(text, { linkMode: 'text-only', katex: false }) : text}
        </ReactMarkdown>
      </IsGrowing>
    </ErrorBoundary>
  );
});

/** `document` is the path of the file that the text is of, from which its links and images start. */
export function Markdown(props: { text: string; document?: string; isStreaming?: boolean; className?: string }) {
  // Deferred, so that typing comes before parsing.
  const text = useDeferredValue(props.text);
  const blocks = useMemo(() => splitBlocks(text), [text]);
  return (
    <div className={clsx('markdown', props.className)}>
      <DocumentPath value={props.document}>
        {blocks.map((block, index) => (
          <Block key={index} text={block} isGrowing={Boolean(props.isStreaming) && index === blocks.length - 1} />
        ))}
      </DocumentPath>
    </div>
  );
}
