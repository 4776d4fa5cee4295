import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { common, createLowlight } from 'lowlight';
import { memo, type ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { LinkedText } from '#renderer/editor/FileLinks.tsx';

const lowlight = createLowlight(common);
/** These hold a program's output, whose paths matter more than its colours. */
const OUTPUT = ['text', 'txt', 'plaintext', 'console'];

export const Highlighted = memo(function Highlighted({ code, language }: { code: string; language: string }) {
  if (!lowlight.registered(language) || OUTPUT.includes(language)) return <LinkedText text={code} />;
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs }) as ReactNode;
});
