import { sendMessage } from '#renderer/store/chats.ts';
import { toastError } from '#renderer/store/layout.ts';
import type { Diagnostic } from '#shared/diagnostics.ts';
import { countOf } from '#shared/text.ts';

const MAX_SENT = 50;

/** The messages quote the project's files, so they go as an attachment and not as the user's own words. */
export function askToFix(problems: Diagnostic[]): void {
  const lines = problems
    .slice(0, MAX_SENT)
    .map(({ path, line, column, severity, message }) => `${path}:${line}:${column} ${severity}: ${message}`);
  if (problems.length > MAX_SENT)
    lines.push(`And ${problems.length - MAX_SENT} more, which the diagnostics tool lists.`);
  const [first] = problems;
  const only = problems.length === 1 ? first : undefined;
  sendMessage({
    text: only ? `Fix this ${only.severity}.` : `Fix these ${countOf(problems.length, 'problem')}.`,
    images: [],
    attachments: [{ name: only ? `Problem at ${only.path}:${only.line}` : 'Problems', text: lines.join('\n') }],
  }).catch(toastError);
}
