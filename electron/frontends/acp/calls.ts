// A call and its question, in the protocol's terms.
import { resolve } from 'node:path';
import type { PermissionOption, ToolCall, ToolCallContent, ToolCallStatus, ToolKind } from '@agentclientprotocol/sdk';
import type { Answer, Approval } from '#shared/approval.ts';
import type { FileChangeSummary, FileSides } from '#shared/changes.ts';
import type { CallItem, CallKind, CallState } from '#shared/chat.ts';
import { fenced } from '#shared/markdown.ts';
import { resultText } from '#shared/tool-result.ts';
import { visibleLines } from '#shared/visible.ts';

const KINDS: Record<CallKind, ToolKind> = {
  read: 'read',
  search: 'search',
  edit: 'edit',
  command: 'execute',
  fetch: 'fetch',
  think: 'think',
  mcp: 'other',
  other: 'other',
};

const STATUSES: Record<CallState, ToolCallStatus> = {
  pending: 'pending',
  asking: 'pending',
  running: 'in_progress',
  done: 'completed',
  failed: 'failed',
  denied: 'failed',
  stopped: 'failed',
};

const textContent = (text: string): ToolCallContent => ({ type: 'content', content: { type: 'text', text } });

export function toolCallOf(root: string, { id, look, name, title, state, result, changes }: CallItem): ToolCall {
  const kind = KINDS[look?.kind ?? 'other'];
  const paths =
    kind === 'read'
      ? Object.keys(result?.metadata.seen ?? {})
      : (changes?.files ?? []).map(({ path }) => resolve(root, path));
  return {
    toolCallId: id,
    title: visibleLines(kind === 'execute' ? title : `${look?.label ?? name} ${title}`),
    kind,
    status: STATUSES[state],
    locations: paths.map((path) => ({ path })),
    // An editor draws Markdown, and a file's or a program's text must stay text.
    ...(result && { content: [textContent(fenced(resultText(result)))] }),
  };
}

export function diffOf(root: string, { path, from, status }: FileChangeSummary, sides: FileSides): ToolCallContent[] {
  const remarks = [
    from && `${from} moves to ${path}.`,
    status === 'deleted' && `${path} is deleted.`,
    sides.kind === 'text' ? sides.unseen : `${path} is too large to show, or binary.\n${sides.patch ?? ''}`,
  ].filter(Boolean);
  const notes = remarks.length > 0 ? [textContent(fenced(remarks.join('\n')))] : [];
  if (sides.kind !== 'text') return notes;
  return [
    ...notes,
    {
      type: 'diff',
      path: resolve(root, path),
      oldText: status === 'added' ? null : sides.before,
      newText: sides.after,
    },
  ];
}

/** All that the user would allow, apart from a diff. */
export function describeSubject({ subject, reason }: Approval): ToolCallContent[] {
  const { kind, ...details } = subject;
  let shown = JSON.stringify(details, null, 2);
  if (subject.kind === 'command')
    shown = `${subject.folder === '.' ? '' : `# in ${subject.folder}\n`}${subject.command}`;
  return [textContent(reason), ...(kind === 'files' ? [] : [textContent(fenced(visibleLines(shown)))])];
}

export function choicesFor({ subject, offers: [offer] }: Approval): (PermissionOption & { answer: Answer })[] {
  const grants = [
    offer && { name: `Allow ${offer.label}, in this chat`, offer: 0, lasts: 'chat' as const },
    offer && { name: `Always allow ${offer.label}`, offer: 0, lasts: 'always' as const },
    subject.kind === 'command' &&
      subject.offersSandbox && {
        name: "Run this chat's commands in the sandbox",
        offer: 'sandbox' as const,
        lasts: 'chat' as const,
      },
  ].filter((grant) => typeof grant === 'object');
  return [
    { optionId: 'allow', name: 'Allow', kind: 'allow_once', answer: { kind: 'allow' } },
    ...grants.map(({ name, ...grant }) => ({
      optionId: `grant-${grant.offer}-${grant.lasts}`,
      name,
      kind: 'allow_always' as const,
      answer: { kind: 'allow' as const, grant },
    })),
    { optionId: 'deny', name: 'Deny', kind: 'reject_once', answer: { kind: 'deny' } },
  ];
}
