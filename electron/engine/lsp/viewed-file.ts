// What the servers say of a file that the user is looking at, and may have typed into.
import * as lsp from 'vscode-languageserver-protocol/node';
import type { FileSymbol } from '#shared/api/files.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import { reportOf } from './checks.ts';
import { uriOf } from './connection.ts';
import { declarationsIn } from './declarations.ts';
import { readSource } from './disk.ts';
import { combine, itemsOf } from './findings.ts';
import type { Asking } from './refactorings.ts';
import type { LspSession } from './session.ts';
import { placesOf, type SourceLocation } from './symbols.ts';

const OWNERS: number[] = [
  lsp.SymbolKind.Class,
  lsp.SymbolKind.Interface,
  lsp.SymbolKind.Module,
  lsp.SymbolKind.Namespace,
  lsp.SymbolKind.Struct,
  // rust-analyzer's `impl` blocks.
  lsp.SymbolKind.Object,
];

/** Each server's answer, while it takes `text` for the file. */
async function ask<Value>(
  { pool, waitMs, signal: stop }: Asking,
  path: string,
  text: string,
  work: (session: LspSession, signal: AbortSignal) => Promise<Value>,
) {
  const servers = [...(await pool.assign([path])).keys()];
  const texts = new Map([[path, text]]);
  return Promise.all(
    servers.map((server) =>
      server.use(waitMs, stop, (session, signal) => session.overlay(texts, () => work(session, signal))),
    ),
  );
}

export async function diagnoseText(asking: Asking, path: string, text: string): Promise<DiagnosticsReport | undefined> {
  const outcomes = await ask(asking, path, text, async (session, signal): Promise<DiagnosticsReport> => {
    if (!session.checksUnsavedText) return reportOf({ state: 'unavailable', reason: 'It is checked when you save.' });
    return { state: 'fresh', items: itemsOf(await session.findings([path], signal)) };
  });
  const reports = outcomes.map((outcome) => (outcome.state === 'fresh' ? outcome.value : reportOf(outcome)));
  return reports.length > 0 ? combine(reports) : undefined;
}

/** Throws when no server could be asked. */
export async function definitionAt(
  asking: Asking,
  { path, line, column }: SourceLocation,
  text: string,
): Promise<SourceLocation | undefined> {
  const at = { textDocument: { uri: uriOf(path) }, position: { line: line - 1, character: column - 1 } };
  const outcomes = await ask(asking, path, text, async (session, signal) => {
    if (!session.connection.capabilities.definitionProvider) return [];
    await session.settled(signal);
    return placesOf(await session.connection.request('textDocument/definition', at, signal));
  });
  const reasons = outcomes.flatMap((outcome) => (outcome.state === 'fresh' ? [] : outcome.reason));
  if (reasons.length === outcomes.length) throw new Error(reasons[0] ?? 'No language server covers this file.');
  return outcomes.flatMap((outcome) => (outcome.state === 'fresh' ? outcome.value : []))[0];
}

type Outline = (lsp.DocumentSymbol | lsp.SymbolInformation)[];

function flatten(outline: Outline, owner = ''): FileSymbol[] {
  return outline.flatMap((symbol) => {
    const isFlat = 'location' in symbol;
    // gopls names a method `(*Cart).Total`, and rust-analyzer its block `impl Display for Cart<T>`.
    const words = symbol.name.replace(/(?<=\w)[<(].*/, '').match(/[\p{L}\p{N}_$]+/gu) ?? [];
    const isBlock = symbol.name.startsWith('impl');
    const own = (symbol.name.includes(' ') ? (isBlock ? words.slice(-1) : []) : words).join('.');
    if (!own) return [];
    const name = [isFlat ? symbol.containerName : owner, own].filter(Boolean).join('.');
    const { start, end } = isFlat ? symbol.location.range : symbol.range;
    const members = !isFlat && OWNERS.includes(symbol.kind) ? flatten(symbol.children ?? [], name) : [];
    return [{ name, line: start.line + 1, endLine: end.line + 1 }, ...members];
  });
}

/** The file's symbols in their order, without the locals of functions. */
export async function outlineOf(asking: Asking, path: string): Promise<FileSymbol[]> {
  const text = await readSource(path);
  if (text === undefined) return [];
  const outcomes = await ask(asking, path, text, async ({ connection }, signal) =>
    connection.capabilities.documentSymbolProvider
      ? connection.request<Outline | null>(
          'textDocument/documentSymbol',
          { textDocument: { uri: uriOf(path) } },
          signal,
        )
      : null,
  );
  const [outline] = outcomes.flatMap((outcome) => (outcome.state === 'fresh' && outcome.value ? [outcome.value] : []));
  return outline ? flatten(outline).sort((a, b) => a.line - b.line) : declarationsIn(text);
}
