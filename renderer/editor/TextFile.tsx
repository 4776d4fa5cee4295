import { useEffect, useRef } from 'react';
import { createModel, editor, EDITOR_OPTIONS, Range } from './monaco.ts';
import './editor.css';

/** A file to read, with one line marked. Import this lazily. */
export function TextFile({ path, text, line }: { path: string; text: string; line: number }) {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!container.current) return undefined;
    const model = createModel(path, text);
    const viewer = editor.create(container.current, { ...EDITOR_OPTIONS, model, readOnly: true, ariaLabel: path });
    viewer.createDecorationsCollection([
      { range: new Range(line, 1, line, 1), options: { isWholeLine: true, className: 'marked-line' } },
    ]);
    viewer.setPosition({ lineNumber: line, column: 1 });
    viewer.revealLineInCenter(line, editor.ScrollType.Immediate);
    viewer.focus();
    return () => {
      viewer.dispose();
      model.dispose();
    };
  }, [path, text, line]);
  return <div ref={container} className="editor-host" />;
}
