import './display.css';

/** Plain text in which `backticked` words are drawn as code. */
export const CodeText = ({ text }: { text: string }) =>
  text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="inline-code">
        {part}
      </code>
    ),
  );
