import { LinkedText } from '#renderer/editor/FileLinks.tsx';
import { CopyButton } from '#renderer/ui/CopyButton.tsx';
import { lazyPart } from '#renderer/ui/lazy.tsx';

const Highlighted = lazyPart(
  async () => (await import('./Highlighted.tsx')).Highlighted,
  ({ code }) => code,
);

const MAX_HIGHLIGHTED = 50_000;
/** Code that is still arriving is coloured again with each piece. */
const MAX_HIGHLIGHTED_WHILE_GROWING = 6000;

export function CodeBlock({ code, language, isGrowing }: { code: string; language?: string; isGrowing: boolean }) {
  const fits = code.length <= (isGrowing ? MAX_HIGHLIGHTED_WHILE_GROWING : MAX_HIGHLIGHTED);
  const plain = fits ? <LinkedText text={code} /> : code;
  return (
    <div className="code-block">
      <div className="code-block-bar">
        <span className="truncate">{language ?? 'text'}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it. */}
      <pre tabIndex={0}>
        <code>{language && fits ? <Highlighted code={code} language={language} /> : plain}</code>
      </pre>
    </div>
  );
}
