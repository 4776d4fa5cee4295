import { parse, type ParserPlugin } from '@babel/parser';
import { languageOf } from '../languages.ts';
import { EVERYTHING, GLOBAL, importPart, type ImportSyntax, type Part, starPart, statementPart } from './outline.ts';

type Program = ReturnType<typeof parse>['program'];
type Statement = Program['body'][number];
type DefaultExport = Extract<Statement, { type: 'ExportDefaultDeclaration' }>['declaration'];

interface Span {
  start?: number | null;
  end?: number | null;
}

const SPECIFIER =
  /(?:\b(?:from|import|require|module)\s*(?:\(\s*(?:\/\*.*?\*\/\s*)*)?|<reference\s+path=)['"`]([^'"`\n]+)/g;
const CALLED_SPECIFIER = /\b(import|require)\s*\(\s*(?:\/\*.*?\*\/\s*)*['"`]([^'"`\n]+)/g;
const WHOLE_MODULE_IMPORT = /\*\s*(?:as|from)\b|\b(?:import|require)\s*\(/;
const COMMONJS = /\bmodule\.exports\b|\bexports\.|\brequire\s*\(/;
const TYPE_IN_COMMENT = /@(?:typedef|callback|import)\b/;
const DECLARATION_FILE = /\.d\.[cm]?ts$/;
/** Parsing blocks the main process. */
const MAX_PARSED_LENGTH = 200_000;

const specifiersIn = (text: string) => [...text.matchAll(SPECIFIER)].map((match) => match[1]!);

const nameOf = (node: { name: string } | { value: string }) => ('name' in node ? node.name : node.value);

/** For a file that is not understood: any change in it, or in what it imports, may change all that it exports. */
function opaque(path: string, text: string): Part[] {
  const isScript = languageOf(path) === 'typescript' && !/^\s*(?:import|export)\b/m.test(text);
  const isGlobal = isScript || /\bdeclare\s+(?:global|module)\b/.test(text);
  const exports = isGlobal ? [EVERYTHING, GLOBAL] : [EVERYTHING];
  return [
    { text, binds: [], exports },
    ...specifiersIn(text).map((specifier) => importPart(specifier, EVERYTHING, [], exports)),
  ];
}

/** The bodies of functions whose result has a written type. */
function sealedBodies(node: unknown, found: Span[] = []): Span[] {
  if (typeof node !== 'object' || node === null) return found;
  const { returnType, body } = node as { returnType?: unknown; body?: Span };
  for (const [key, child] of Object.entries(node)) {
    if (key === 'body' && returnType && body) found.push(body);
    else if (key !== 'loc') sealedBodies(child, found);
  }
  return found;
}

function surfaceOf(text: string, statement: Statement, start: number): string {
  let surface = '';
  for (const body of sealedBodies(statement).sort((a, b) => a.start! - b.start!)) {
    surface += `${text.slice(start, body.start!)};`;
    start = body.end!;
  }
  return surface + text.slice(start, statement.end!);
}

function declaredBy(text: string, statement: Statement | DefaultExport): string[] {
  const wordsOf = ({ start, end }: Span) => text.slice(start!, end!).match(/[\p{L}\p{N}_$]+/gu) ?? [];
  if ('declarations' in statement)
    return statement.declarations.flatMap(({ id }) => (id.type === 'Identifier' ? id.name : wordsOf(id)));
  if ('id' in statement && statement.id) return statement.id.type === 'Identifier' ? [statement.id.name] : [];
  // `total.limit = 3` adds to the type of `total`.
  const isAssignment = statement.type === 'ExpressionStatement' && statement.expression.type === 'AssignmentExpression';
  return isAssignment ? wordsOf(statement).slice(0, 1) : [];
}

function importsOf(statement: Statement): Part[] | undefined {
  if (statement.type === 'ExportAllDeclaration') return [starPart(statement.source.value)];
  if (statement.type !== 'ImportDeclaration' && statement.type !== 'ExportNamedDeclaration') return undefined;
  const specifier = statement.source?.value;
  if (specifier === undefined) return undefined;
  if (statement.specifiers.length === 0) return [importPart(specifier, EVERYTHING, [])];
  const isTypeOnly = (node: object) => Object.values(node).includes('type');
  return statement.specifiers.map((node) => {
    const name =
      node.type === 'ImportSpecifier'
        ? nameOf(node.imported)
        : node.type === 'ExportSpecifier'
          ? nameOf(node.local)
          : node.type === 'ImportDefaultSpecifier'
            ? 'default'
            : EVERYTHING;
    const part =
      'exported' in node
        ? importPart(specifier, name, [], [nameOf(node.exported)])
        : importPart(specifier, name, [node.local.name]);
    return isTypeOnly(statement) || isTypeOnly(node) ? { ...part, text: `type ${part.text}` } : part;
  });
}

function partsOf(text: string, statement: Statement, surface: string, isScript: boolean): Part[] {
  switch (statement.type) {
    case 'ExportNamedDeclaration': {
      const declared = statement.declaration && declaredBy(text, statement.declaration);
      if (declared) return [statementPart(surface, declared, declared)];
      return statement.specifiers.map((node) => {
        const own = `${statement.exportKind} ${text.slice(node.start!, node.end!)}`;
        return statementPart(own, [], [nameOf(node.exported)]);
      });
    }
    case 'ExportDefaultDeclaration':
      return [statementPart(surface, declaredBy(text, statement.declaration), ['default'])];
    case 'TSExportAssignment':
      return [statementPart(surface, [], [EVERYTHING])];
    default: {
      const binds = declaredBy(text, statement);
      const isAmbient = /^\s*(?:declare\s+(?:global|module)|export\s+as\s+namespace)\b/.test(surface);
      const isGlobal = isAmbient || (isScript && binds.length > 0);
      return [statementPart(surface, binds, isGlobal ? [GLOBAL] : surface.startsWith('export') ? binds : [])];
    }
  }
}

function parseProgram(path: string, text: string, language: string): Program | undefined {
  const plugins: ParserPlugin[] = ['decorators-legacy', 'decoratorAutoAccessors'];
  if (language.startsWith('typescript')) plugins.push(['typescript', { dts: DECLARATION_FILE.test(path) }]);
  if (language !== 'typescript') plugins.push('jsx');
  try {
    return parse(text, { sourceType: 'unambiguous', plugins, attachComment: false, allowUndeclaredExports: true })
      .program;
  } catch {
    // The text has a syntax error, which is for the language server to report.
    return undefined;
  }
}

function outline(path: string, text: string): Part[] {
  const language = languageOf(path);
  const isJavaScript = language.startsWith('javascript');
  const isUnderstood =
    (language.startsWith('typescript') || (isJavaScript && !COMMONJS.test(text) && !TYPE_IN_COMMENT.test(text))) &&
    text.length <= MAX_PARSED_LENGTH;
  const program = isUnderstood ? parseProgram(path, text, language) : undefined;
  if (!program) return opaque(path, text);
  const isScript = program.sourceType === 'script';
  const parts = program.body.flatMap((statement, index) => {
    // JavaScript has its types in the comment before a statement.
    const start = isJavaScript ? (program.body[index - 1]?.end ?? 0) : statement.start!;
    return importsOf(statement) ?? partsOf(text, statement, surfaceOf(text, statement, start), isScript);
  });
  // A declaration file exports what it declares, even without the word.
  if (DECLARATION_FILE.test(path))
    for (const part of parts) if (part.uses) part.exports = [...part.exports, ...part.binds];
  // Such an import binds no name. The word that it is called by leads to the statements that hold it.
  const called = [...text.matchAll(CALLED_SPECIFIER)].map(([, word, specifier]) =>
    importPart(specifier!, EVERYTHING, [word!]),
  );
  return [...parts, ...called];
}

export const typescriptImports: ImportSyntax = {
  filetypes: ['typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'vue', 'svelte', 'astro'],
  specifiersIn,
  outline,
  mayImport: (text, names) =>
    WHOLE_MODULE_IMPORT.test(text) ||
    names.values().some((name) => name === EVERYTHING || name === 'default' || text.includes(name)),
};
