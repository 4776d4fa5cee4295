import { EVERYTHING, importPart, type ImportSyntax, type Part, starPart, statementPart, wordsIn } from './outline.ts';

const TOKEN =
  /("""|''')(?:\\[^]|[^\\])*?\1|(["'])(?:\\[^]|[^\\\r\n])*?\2|#[^\r\n]*|\\\r?\n|\r\n?|[^"'#\\()[\]{}\r\n]+|[^]/g;
const IMPORT = /(?:^|[;:])\s*(?:from\s+([.\p{L}\p{N}_]+)\s*\bimport\b|import\s)([^;]+)/gu;
const TYPED_FUNCTION = /^\s*(?:async\s+)?def\s[^]*\)\s*->/;
/** The lines of a function's body that still bear on types outside it. */
const LEAKS = /\b(?:self|cls)\.\w+[^]*=|\bas\s+self\.|\b(?:yield|global)\b/;
const KEYWORDS = wordsIn('if else elif try except finally for in is not and or with as def class return None self');

/** Statements' lines: one that goes on within brackets or a string counts as one. Comments and blanks are left out. */
function logicalLines(text: string): string[] {
  const lines = [''];
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token)) depth--;
    const isBreak = /^\\?[\r\n]/.test(token);
    if (isBreak && depth <= 0 && token[0] !== '\\') lines.push('');
    else if (token[0] !== '#') lines[lines.length - 1] += isBreak ? ' ' : token;
  }
  return lines.filter((line) => line.trim());
}

/** `..shop.cart` becomes `./../shop/cart`. */
const specifierOf = (module: string) =>
  module.replace(/^(\.*)(.*)/, (_, dots: string, rest: string) => {
    const start = dots ? `./${'../'.repeat(dots.length - 1)}` : '';
    return start + rest.replaceAll('.', '/');
  });

/** Those in functions and branches too. Whatever a module imports, others can import from it. */
function importsIn(line: string): Part[] {
  return [...line.matchAll(IMPORT)].flatMap(([, module, list]) =>
    list!.split(',').flatMap((item) => {
      const [name, , alias] = item.match(/[^\s()]+/g) ?? [];
      if (!name) return [];
      const bound = [alias ?? name.split('.')[0]!];
      const whole = (specifier: string) => importPart(specifier, EVERYTHING, bound, bound);
      if (!module) return name.split('.').map((_, index, all) => whole(all.slice(0, index + 1).join('/')));
      const specifier = specifierOf(module);
      if (name === '*') return starPart(specifier);
      // The name may be a module of that package.
      return [importPart(specifier, name, bound, bound), whole(`${specifier.replace(/\/$/, '')}/${name}`)];
    }),
  );
}

/** The top-level statements, without imports and without the bodies of functions whose result has a written type. */
function statementsOf(lines: string[]): string[] {
  const statements: string[][] = [];
  let sealedBelow = Infinity;
  for (const line of lines) {
    const indent = line.search(/\S/);
    if (indent <= sealedBelow) sealedBelow = TYPED_FUNCTION.test(line) ? indent : Infinity;
    else if (!LEAKS.test(line)) continue;
    if (/^\s*(?:from|import)\s[^;]*$/.test(line)) continue;
    const last = statements.at(-1);
    const goesOn = indent > 0 || /^(?:else|elif|except|finally)\b/.test(line) || last?.at(-1)?.startsWith('@');
    if (last && goesOn) last.push(line);
    else statements.push([line]);
  }
  return statements.map((statement) => statement.join('\n'));
}

function partOf(statement: string): Part {
  const [, defined, assigned] =
    /^(?:@.*\n)*(?:async\s+)?(?:def|class)\s+([\p{L}\p{N}_]+)|^([\p{L}\p{N}_]+)\s*(?::[^=\n]+)?=[^=;]*$/u.exec(
      statement,
    ) ?? [];
  const name = defined ?? assigned;
  const binds = name && !/\bglobal\b/.test(statement) ? [name] : [...wordsIn(statement).difference(KEYWORDS)];
  const decidesExports = binds.includes('__all__') || name === '__getattr__';
  return statementPart(statement, binds, decidesExports ? [EVERYTHING] : binds);
}

export const pythonImports: ImportSyntax = {
  filetypes: ['python'],
  specifiersIn: (text) =>
    logicalLines(text)
      .flatMap(importsIn)
      .flatMap(({ imports }) => imports?.specifier ?? []),
  outline(_path, text) {
    const lines = logicalLines(text);
    return [...lines.flatMap(importsIn), ...statementsOf(lines).map(partOf)];
  },
};
