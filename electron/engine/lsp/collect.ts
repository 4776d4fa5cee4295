// The ways to get a sure answer about a file out of a server.
import * as lsp from 'vscode-languageserver-protocol/node';
import type { Diagnostic } from '#shared/diagnostics.ts';
import { ellipsize } from '#shared/text.ts';
import { type Connection, TSSERVER_REQUEST, uriOf } from './connection.ts';
import type { Document, Documents } from './documents.ts';

const MAX_MESSAGE_LENGTH = 1000;
const MAX_LAG_MS = 3000;
const SEVERITIES = ['error', 'error', 'warning', 'info', 'hint'] as const;

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code?: number;
  category: string;
}

/** typescript-language-server pushes no versions, and nothing at all when a clean file stays clean. */
async function askTsserver(connection: Connection, file: string, signal: AbortSignal): Promise<lsp.Diagnostic[]> {
  const ask = async (command: string) => {
    const params = { command: TSSERVER_REQUEST, arguments: [command, { file }] };
    const { body } = await connection.request<{ body?: TsserverDiagnostic[] }>(
      'workspace/executeCommand',
      params,
      signal,
    );
    if (!body) throw new Error('tsserver gave no answer.');
    return body;
  };
  const found = await Promise.all([ask('syntacticDiagnosticsSync'), ask('semanticDiagnosticsSync')]);
  return found.flat().map(({ start, end, text, code, category }) => ({
    range: lsp.Range.create(start.line - 1, start.offset - 1, end.line - 1, end.offset - 1),
    severity: category === 'error' ? 1 : category === 'warning' ? 2 : 4,
    message: text,
    source: 'ts',
    code,
  }));
}

async function pull(connection: Connection, uri: string, signal: AbortSignal): Promise<lsp.Diagnostic[]> {
  const report = await connection.request<{ items?: lsp.Diagnostic[] | null } | null>(
    'textDocument/diagnostic',
    { textDocument: { uri } },
    signal,
  );
  if (!report) throw new Error('The server gave no answer.');
  return report.items ?? [];
}

async function awaitPush(connection: Connection, document: Document, signal: AbortSignal): Promise<void> {
  const { conditions } = connection;
  // pyright registers for pulls some time after it starts, and then pushes nothing.
  await conditions.until(() => document.pushed !== undefined || connection.offersPull, signal);
  // A push without a version may answer an earlier change. The next is then due within the same lag,
  // unless the server took several changes as one.
  while (document.pushed && document.unanswered.length > 0) {
    const { pushed } = document;
    await conditions.until(() => document.pushed !== pushed, signal, Math.min(pushed.lagMs * 1.5, MAX_LAG_MS));
    if (document.pushed === pushed) document.unanswered = [];
  }
}

export interface Source {
  connection: Connection;
  documents: Documents;
  /** What is pushed comes from a compiler run on the saved files, which has ended. */
  checksOnSave: boolean;
}

export async function collect(
  { connection, documents, checksOnSave }: Source,
  document: Document,
  signal: AbortSignal,
): Promise<lsp.Diagnostic[]> {
  if (connection.wrapsTsserver) return askTsserver(connection, document.uri, signal);
  const isCurrent = () => document.editsWhenSent === documents.edits;
  if (!connection.offersPull && !checksOnSave) {
    if (!isCurrent()) documents.resend(document);
    await awaitPush(connection, document, signal);
  }
  const pulled = connection.offersPull ? await pull(connection, document.uri, signal) : [];
  const pushed = checksOnSave
    ? documents.lastPushed.get(document.path)
    : isCurrent()
      ? document.pushed?.diagnostics
      : [];
  return [...pulled, ...(pushed ?? [])];
}

/** Both TypeScript servers answer for a file of a loaded project without its being opened, at a tenth of the cost. */
export const collectUnopened = (connection: Connection, path: string, signal: AbortSignal): Promise<lsp.Diagnostic[]> =>
  connection.wrapsTsserver ? askTsserver(connection, path, signal) : pull(connection, uriOf(path), signal);

/** Errors and warnings, each once. Hints are for an editor's margin. */
export function toProblems(path: string, diagnostics: lsp.Diagnostic[]): Diagnostic[] {
  const problems = new Map<string, Diagnostic>();
  for (const { range, message: content, severity: level, source, code } of diagnostics) {
    const severity = SEVERITIES[level ?? 1];
    if (severity !== 'error' && severity !== 'warning') continue;
    const message = ellipsize(typeof content === 'string' ? content : content.value, MAX_MESSAGE_LENGTH);
    problems.set(`${range.start.line}:${range.start.character} ${message}`, {
      path,
      line: range.start.line + 1,
      column: range.start.character + 1,
      endLine: range.end.line + 1,
      endColumn: range.end.character + 1,
      severity,
      message,
      source,
      code: code?.toString(),
    });
  }
  return [...problems.values()].sort((a, b) => a.line - b.line || a.column - b.column);
}
