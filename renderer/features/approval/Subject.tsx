import { Fragment, type ReactNode } from 'react';
import type { ApprovalSubject } from '#shared/approval.ts';
import type { JsonObject } from '#shared/json.ts';
import type { Span } from '#shared/permissions.ts';
import { countOf } from '#shared/text.ts';
import { visible, visibleLines } from '#shared/visible.ts';

/** Scrolls, by keyboard too, so that all of a long text can be read. */
const Box = ({ label, children }: { label: string; children: ReactNode }) => (
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A region that scrolls must take the focus.
  <section className="approval-box mono" aria-label={label} tabIndex={0}>
    {children}
  </section>
);

/** In a long command, the part that asks may lie far down. */
const reveal = (mark: HTMLElement | null) => {
  const box = mark?.parentElement;
  if (!mark || !box) return;
  const top = mark.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top > box.clientHeight * 0.75) box.scrollTop += top - box.clientHeight / 2;
};

function marked(command: string, marks: Span[]): ReactNode[] {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(mark.start, done);
    if (mark.end <= start) continue;
    parts.push(
      visibleLines(command.slice(done, start)),
      <mark key={start} ref={parts.length === 0 ? reveal : undefined}>
        {visibleLines(command.slice(start, mark.end))}
      </mark>,
    );
    done = mark.end;
  }
  return [...parts, visibleLines(command.slice(done))];
}

const Arguments = ({ input }: { input: JsonObject }) => (
  <dl>
    {Object.entries(input).map(([name, value]) => (
      <Fragment key={name}>
        <dt>{visible(name)}</dt>
        <dd>{visibleLines(typeof value === 'string' ? value : JSON.stringify(value, null, 2))}</dd>
      </Fragment>
    ))}
  </dl>
);

/** All of what would be done, with nothing cut and no character unseen. */
export function Subject({ subject }: { subject: Exclude<ApprovalSubject, { kind: 'files' }> }) {
  switch (subject.kind) {
    case 'command': {
      const lines = subject.command.split('\n').length;
      const facts = [
        subject.folder !== '.' && `in ${visible(subject.folder)}`,
        subject.place && (subject.place === 'outside' ? 'outside the sandbox' : 'in the sandbox'),
        lines > 3 && countOf(lines, 'line'),
        lines > 3 && subject.marks.length > 1 && `${subject.marks.length} marked parts`,
      ].filter(Boolean);
      return (
        <>
          <Box label="Command">{marked(subject.command, subject.marks)}</Box>
          {facts.length > 0 && <p className="approval-facts mono">{facts.join(', ')}</p>}
        </>
      );
    }
    case 'read':
      return <Box label="Paths">{subject.paths.map(visible).join('\n')}</Box>;
    case 'fetch':
      return (
        <>
          <Box label="Address">{visible(subject.url)}</Box>
          {subject.headers && (
            <Box label="Headers">
              {Object.entries(subject.headers)
                .map((header) => visible(header.join(': ')))
                .join('\n')}
            </Box>
          )}
          {subject.body && <Box label="Body">{visibleLines(subject.body)}</Box>}
        </>
      );
    case 'connect':
      return (
        <>
          <Box label="Command">{visibleLines(subject.command)}</Box>
          <p className="approval-facts">It runs in the sandbox, which holds this connection until you answer.</p>
        </>
      );
    case 'mcp':
      return (
        <Box label="Arguments">
          {Object.keys(subject.input).length > 0 ? <Arguments input={subject.input} /> : 'No arguments'}
        </Box>
      );
  }
}
