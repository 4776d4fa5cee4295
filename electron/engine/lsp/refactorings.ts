// The edits that a server proposes for a new name of a symbol, or for a new place of a file.
import { basename, dirname, parse } from 'node:path';
import type { WorkspaceEdit } from 'vscode-languageserver-protocol';
import { isInside } from '../../base/paths.ts';
import { uriOf } from './connection.ts';
import { readSourceNow } from './disk.ts';
import { linesOf } from './findings.ts';
import { filesWithWords } from './name-occurrences.ts';
import type { ServerPool } from './pool.ts';
import type { Server } from './server.ts';
import type { LspSession } from './session.ts';
import type { FoundSymbol, SourceLocation, SymbolSearch } from './symbols.ts';
import { type EditsByFile, editsByFile } from './workspace-edit.ts';

const MAX_VISITED = 40;

export interface Asking {
  pool: ServerPool;
  root: string;
  waitMs: number;
  signal: AbortSignal;
}

export interface ImportEdits {
  /** By the paths that the files have before the move. */
  edits: EditsByFile;
  /** Why some imports may not be mended, in sentences. */
  gaps: string[];
}

/** A server edits only the projects that it has loaded, so it is shown files that hold the word, from many folders. */
async function filesToVisit(
  { pool, root, signal }: Asking,
  own: string[],
  word: string,
): Promise<Map<Server, string[]>> {
  const router = pool.router();
  const specsOf = (path: string) => router.routes(path).map(({ spec }) => spec.name);
  const specs = new Set(own.flatMap(specsOf));
  if (specs.size === 0) return new Map();
  const holding = await filesWithWords({ root, path: root, signal }, [word]);
  const others = holding.filter((path) => specsOf(path).some((name) => specs.has(name)));
  const byFolder = new Map(others.map((path) => [dirname(path), path]));
  const paths = [
    ...own.slice(0, MAX_VISITED),
    ...[...new Set([...byFolder.values(), ...others])].slice(0, MAX_VISITED),
  ];
  return pool.assign([...new Set(paths)]);
}

const spells = (name: string, { path, line, column }: SourceLocation) =>
  linesOf(readSourceNow(path) ?? '')[line - 1]?.startsWith(name, column - 1) === true;

/** The name may also be a word of an import's path, which leads to that module. */
export function withoutModules(search: SymbolSearch): SymbolSearch {
  const isModule = ({ name, definitions }: FoundSymbol) =>
    definitions.every(
      (place) =>
        !spells(name, place) &&
        place.path
          .split(/[/\\.]/)
          .slice(-3)
          .includes(name),
    );
  return { ...search, symbols: search.symbols.filter((symbol) => !isModule(symbol)) };
}

/** Positions are sure only in text that the server was given, so it is asked again once it has all that it edits. */
async function askForEdits(
  session: LspSession,
  method: string,
  params: object,
  signal: AbortSignal,
): Promise<EditsByFile> {
  const ask = async () => editsByFile(await session.connection.request<WorkspaceEdit | null>(method, params, signal));
  await session.settled(signal);
  const edits = await ask();
  const unopened = [...edits.keys()].filter((path) => !session.documents.get(path));
  return unopened.length > 0 ? session.visit(unopened, ask) : edits;
}

/** Throws with the cause if no server can do it. */
export async function renameEdits(asking: Asking, symbol: FoundSymbol, newName: string): Promise<EditsByFile> {
  const { root, waitMs, signal: stop } = asking;
  const { name, definitions, foundAt } = symbol;
  if (
    definitions.some(
      ({ path }) => !isInside(root, path) || /[/\\](?:node_modules|site-packages)[/\\]/.test(path.slice(root.length)),
    )
  )
    throw new Error(`${name} is defined outside the project's own code.`);
  // From a use, some servers only give the import an alias. But the definition of an alias has another name.
  const { path, line, column } = definitions.find((place) => spells(name, place)) ?? foundAt;
  const params = { textDocument: { uri: uriOf(path) }, position: { line: line - 1, character: column - 1 }, newName };
  const edits: EditsByFile = new Map();
  for (const [server, paths] of await filesToVisit(asking, [path], name)) {
    const outcome = await server.use(waitMs, stop, async (session, signal) =>
      session.connection.capabilities.renameProvider
        ? session.visit([...new Set([path, ...paths])], () =>
            askForEdits(session, 'textDocument/rename', params, signal),
          )
        : undefined,
    );
    if (outcome.state !== 'fresh') throw new Error(outcome.reason);
    for (const [file, own] of outcome.value ?? []) if (!edits.has(file)) edits.set(file, own);
  }
  if (edits.size === 0) throw new Error(`The language server cannot rename ${name}.`);
  return edits;
}

/** `source` is a file or a folder, and `files` are those in it that a server covers. */
export async function importEdits(
  asking: Asking,
  source: string,
  destination: string,
  files: string[],
): Promise<ImportEdits> {
  const { name, dir } = parse(source);
  const word = !files.includes(source) ? basename(source) : name === 'index' ? basename(dir) : name;
  const params = { files: [{ oldUri: uriOf(source), newUri: uriOf(destination) }] };
  const found: ImportEdits = { edits: new Map(), gaps: [] };
  for (const [server, paths] of await filesToVisit(asking, files, word)) {
    const outcome = await server.use(asking.waitMs, asking.signal, async (session, signal) =>
      session.connection.capabilities.workspace?.fileOperations?.willRename
        ? session.visit(paths, () => askForEdits(session, 'workspace/willRenameFiles', params, signal))
        : undefined,
    );
    if (outcome.state !== 'fresh') found.gaps.push(outcome.reason);
    else if (!outcome.value) found.gaps.push(`${server.status.name} cannot mend imports.`);
    else for (const [path, own] of outcome.value) if (!found.edits.has(path)) found.edits.set(path, own);
  }
  return found;
}
