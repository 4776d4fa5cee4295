// From a symbol's name to its places. Servers only take positions, so the name is first found in the text.
import { statSync } from 'node:fs';
import * as lsp from 'vscode-languageserver-protocol/node';
import { filterPaced } from '../../base/pace.ts';
import { isInside } from '../../base/paths.ts';
import { pathOf, uriOf } from './connection.ts';
import { filesMentioning, positionsOf, qualifiedAmong } from './name-occurrences.ts';
import type { ServerPool } from './pool.ts';
import type { LspSession } from './session.ts';

const MAX_FILES = 40;
const MAX_CANDIDATES = 100;
const MAX_SYMBOLS = 10;
const FUNCTIONS: number[] = [lsp.SymbolKind.Function, lsp.SymbolKind.Method, lsp.SymbolKind.Constructor];

export interface SymbolQuery {
  want: 'definition' | 'references';
  /** A name, perhaps qualified: `total`, `Cart.total`, `cart::total`. */
  symbol: string;
  /** The file or folder that declares or uses it. */
  scope: string;
  mayReveal(path: string): boolean;
}

export interface SourceLocation {
  path: string;
  line: number;
  column: number;
}

export interface FoundSymbol {
  name: string;
  /** The occurrence of the name that led to it. */
  foundAt: SourceLocation;
  definitions: SourceLocation[];
  references: SourceLocation[];
}

export interface SymbolSearch {
  symbols: FoundSymbol[];
  /** Why the search may have missed something. */
  gaps: string[];
}

interface Name {
  name: string;
  owner?: string;
}

interface Candidate {
  path: string;
  position: lsp.Position;
  isDeclaration: boolean;
  isQualified: boolean;
}

const wordsOf = (text: string) => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
const keyOf = ({ path, line, column }: SourceLocation) => `${path}:${line}:${column}`;
const locationOf = (path: string, { line, character }: lsp.Position): SourceLocation => ({
  path,
  line: line + 1,
  column: character + 1,
});

export function placesOf(answer: lsp.Location | (lsp.Location | lsp.LocationLink)[] | null): SourceLocation[] {
  return [answer ?? []].flat().flatMap((item) => {
    const [uri, range] = 'uri' in item ? [item.uri, item.range] : [item.targetUri, item.targetSelectionRange];
    const path = pathOf(uri);
    return path === undefined ? [] : [locationOf(path, range.start)];
  });
}

/** Where the outline declares the name, leaving out the locals of functions. */
function declarations(
  outline: (lsp.DocumentSymbol | lsp.SymbolInformation)[],
  wanted: Name,
  parent = '',
): lsp.Position[] {
  return outline.flatMap((symbol) => {
    const isFlat = 'location' in symbol;
    // gopls names a method `(*Cart).Total`.
    const words = wordsOf(symbol.name);
    const owners = [...wordsOf(isFlat ? (symbol.containerName ?? '') : parent), ...words.slice(0, -1)];
    const isMatch =
      words.at(-1) === wanted.name && !symbol.name.includes(' ') && (!wanted.owner || owners.includes(wanted.owner));
    const inner =
      isFlat || FUNCTIONS.includes(symbol.kind) ? [] : declarations(symbol.children ?? [], wanted, symbol.name);
    return isMatch ? [(isFlat ? symbol.location.range : symbol.selectionRange).start, ...inner] : inner;
  });
}

async function candidatesIn(
  session: LspSession,
  path: string,
  wanted: Name,
  signal: AbortSignal,
): Promise<Candidate[]> {
  const { connection, documents } = session;
  const text = documents.get(path)?.text ?? '';
  const positions = positionsOf(wanted.name, text);
  const qualified = new Set(wanted.owner ? qualifiedAmong(positions, wanted.owner, text) : []);
  const outline = connection.capabilities.documentSymbolProvider
    ? await connection.request<lsp.DocumentSymbol[] | null>(
        'textDocument/documentSymbol',
        { textDocument: { uri: uriOf(path) } },
        signal,
      )
    : null;
  const declared = declarations(outline ?? [], wanted).map((start) =>
    positions.find(({ line, character }) => line > start.line || (line === start.line && character >= start.character)),
  );
  return positions.map((position) => ({
    path,
    position,
    isDeclaration: declared.includes(position),
    isQualified: qualified.has(position),
  }));
}

async function resolve(
  session: LspSession,
  candidates: Candidate[],
  { name, want }: { name: string; want: SymbolQuery['want'] },
  signal: AbortSignal,
): Promise<FoundSymbol[]> {
  const { connection } = session;
  const symbols: FoundSymbol[] = [];
  const seen = new Set<string>();
  const referenced = new Set<string>();
  for (const { path, position, isDeclaration } of candidates) {
    if (symbols.length > MAX_SYMBOLS) break;
    const here = locationOf(path, position);
    if ((want === 'references' && isDeclaration ? referenced : seen).has(keyOf(here))) continue;
    const ask = async (method: string, more = {}) =>
      placesOf(
        await connection.request(
          `textDocument/${method}`,
          { textDocument: { uri: uriOf(path) }, position, ...more },
          signal,
        ),
      );
    // Some servers answer with an error for a word in a comment.
    const orNothing = (error: unknown) => {
      if (isDeclaration || !(error instanceof lsp.ResponseError)) throw error;
      return [];
    };
    const canDefine = Boolean(connection.capabilities.definitionProvider) || want === 'definition';
    const defined = canDefine ? await ask('definition').catch(orNothing) : [];
    const definitions = defined.length === 0 && (isDeclaration || !canDefine) ? [here] : defined;
    const isKnown = definitions.some((place) => seen.has(keyOf(place)));
    // A type and a value of one name share their definitions, but not their references.
    if (definitions.length === 0 || (isKnown && !isDeclaration)) continue;
    const references =
      want === 'references' ? await ask('references', { context: { includeDeclaration: true } }).catch(orNothing) : [];
    for (const place of [...definitions, ...references]) seen.add(keyOf(place));
    const keys = new Set(definitions.map(keyOf));
    const same = symbols.find((symbol) => symbol.definitions.some((place) => keys.has(keyOf(place))));
    const symbol = same ?? { name, foundAt: here, definitions, references: [] };
    if (!same) symbols.push(symbol);
    const places = new Map([...symbol.references, ...references].map((place) => [keyOf(place), place]));
    symbol.references = [...places.values()];
    for (const key of places.keys()) referenced.add(key);
  }
  return symbols;
}

export async function findSymbol(
  pool: ServerPool,
  root: string,
  query: SymbolQuery,
  waitMs: number,
  stop: AbortSignal,
): Promise<SymbolSearch> {
  const [name, owner] = wordsOf(query.symbol.replace(/(?<=[\p{L}\p{N}_$])[(<].*$/u, '')).reverse();
  if (!name) throw new Error('Give the name of a symbol, such as `total` or `Cart.total`.');
  const router = pool.router();
  const isFile = statSync(query.scope).isFile();
  const isInScope = (path: string) => isInside(query.scope, path);
  const holding = new Set([...(isFile ? [query.scope] : []), ...(await filesMentioning(name, owner, root, stop))]);
  const revealed = await filterPaced(holding, (path) => query.mayReveal(path));
  const mentions = await filterPaced(revealed, (path) => router.routes(path).length > 0);
  if (revealed.some(isInScope) && !mentions.some(isInScope)) {
    return {
      symbols: [],
      gaps: [`No language server covers ${isFile ? 'that file' : 'the files that hold the name'}.`],
    };
  }
  const search: SymbolSearch = { symbols: [], gaps: [] };
  const namesakes: FoundSymbol[] = [];

  for (const [server, scoped] of await pool.assign(mentions.filter(isInScope))) {
    const isServed = (path: string) =>
      router
        .routes(path)
        .some(({ spec, root: folder }) => spec.name === server.route.spec.name && folder === server.route.root);
    // A server searches only the projects that it has loaded, so the files that hold the word are opened.
    const visited = [
      ...new Set([...scoped, ...(query.want === 'references' ? await filterPaced(mentions, isServed) : [])]),
    ].slice(0, MAX_FILES);
    const outcome = await server.use(waitMs, stop, (session, signal) =>
      session.visit(visited, async () => {
        await session.settled(signal);
        const all = (
          await Promise.all(visited.map((path) => candidatesIn(session, path, { name, owner }, signal)))
        ).flat();
        const candidates = all.filter(({ path }) => isInScope(path));
        const declared = candidates.filter(({ isDeclaration }) => isDeclaration);
        const sure = declared.length > 0 ? declared : candidates.filter(({ isQualified }) => isQualified);
        const chosen = (sure.length > 0 ? sure : candidates).slice(0, MAX_CANDIDATES);
        return { symbols: await resolve(session, chosen, { name, want: query.want }, signal), isSure: sure.length > 0 };
      }),
    );
    pool.trim();
    if (outcome.state === 'fresh')
      (outcome.value.isSure || !owner ? search.symbols : namesakes).push(...outcome.value.symbols);
    else search.gaps.push(outcome.reason);
    if (scoped.length > MAX_FILES)
      search.gaps.push(
        `The name was looked up in ${MAX_FILES} of the ${scoped.length} files that hold it. Pass path to choose.`,
      );
  }
  if (search.symbols.length === 0 && namesakes.length > 0) {
    search.symbols = namesakes;
    search.gaps.push(`No ${name} was found in ${owner}, so any symbol named ${name} is listed.`);
  }
  if (search.symbols.splice(MAX_SYMBOLS).length > 0)
    search.gaps.push('More symbols have this name. Pass path, or qualify the name.');
  return search;
}
