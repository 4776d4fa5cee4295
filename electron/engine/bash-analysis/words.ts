// Turns a word into the arguments that bash would make of it.
import { parse, type ParsedScript, type SyntaxNode, type Word, type WordPart } from 'unbash';
import type { Span } from '#shared/permissions.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { expandBraces, hasBraces } from './braces.ts';
import { escapeGlob, expandGlob, isGlob } from './globs.ts';
import { isInert, valueOfParameter } from './parameters.ts';
import type { Scope, Value } from './scope.ts';
import type { Access, Arg } from './steps.ts';

/** What expanding a word needs from the walk that it is part of. */
export interface WordHost {
  spanOf(node: { pos: number; end: number }): Span;
  /** Walks a substituted script, and returns a guess at what it prints. */
  substitute(script: ParsedScript | undefined, node: SyntaxNode, scope: Scope): Promise<string>;
  /** Reports syntax that can act by itself, and walks whatever is nested in it. */
  distrust(node: SyntaxNode, scope: Scope, concern: string): Promise<void>;
}

interface Piece extends Value {
  /** Its text as part of a glob. */
  pattern: string;
  /** An unquoted expansion, which white space splits. */
  splits?: boolean;
  /** Unknown, but only ever a number. */
  printable?: boolean;
}

const quoted = ({ text, known }: Value): Piece => ({ text, known, pattern: escapeGlob(text) });
const UNKNOWN = { text: '', known: false };
const EXIT_STATUS: Piece = { ...quoted({ text: '0', known: false }), printable: true };

function expansion(value: Value, inQuotes: boolean): Piece {
  if (inQuotes) return quoted(value);
  return { text: value.text, known: value.known && !value.text.includes('\\'), pattern: value.text, splits: true };
}

function variable(name: string, scope: Scope, inQuotes: boolean): Piece {
  if (name === '?') return EXIT_STATUS;
  return expansion(scope.variables.get(name) ?? UNKNOWN, inQuotes && name !== '@');
}

async function piecesOfPart(part: WordPart, scope: Scope, host: WordHost, inQuotes: boolean): Promise<Piece[]> {
  switch (part.type) {
    case 'Literal':
      if (inQuotes) return [quoted({ text: part.value, known: true })];
      return [{ text: part.value, known: !part.text.includes('\\\n'), pattern: part.text }];
    case 'Glob':
      if (/[$`'"]/.test(part.text)) break;
      return [{ text: part.value, known: true, pattern: part.text }];
    case 'SingleQuoted':
      return [quoted({ text: part.value, known: true })];
    case 'AnsiCQuoted':
      return [quoted({ text: part.value, known: !/\\(?![ntre\\']|x1[bB]|033)/.test(part.text) })];
    case 'DoubleQuoted':
    case 'LocaleString':
      return [
        quoted({ text: '', known: part.type === 'DoubleQuoted' }),
        ...(await piecesOf(part.parts, scope, host, true)),
      ];
    case 'SimpleExpansion':
      return [variable(part.text.slice(1), scope, inQuotes)];
    case 'ParameterExpansion': {
      if (part.text === `\${${part.parameter}}`) return [variable(part.parameter, scope, inQuotes)];
      if (/^\$\{PIPESTATUS\[[\d@]\]\}$/.test(part.text)) return [EXIT_STATUS];
      if (!isInert(part)) await host.distrust(part, scope, 'It has an expansion that can run code.');
      return [expansion(valueOfParameter(part, scope), inQuotes && !part.index)];
    }
    case 'CommandExpansion':
    case 'ProcessSubstitution': {
      const text = (await host.substitute(part.script, part, scope)).trimEnd();
      return [expansion({ text, known: false }, inQuotes || part.type === 'ProcessSubstitution')];
    }
    default:
  }
  await host.distrust(part, scope, 'It has an expansion that cannot be followed.');
  // Without extglob, `!(curl x)` is a command in a subshell.
  return [expansion({ text: part.type === 'ExtendedGlob' ? part.pattern : '', known: false }, inQuotes)];
}

async function piecesOf(parts: readonly WordPart[], scope: Scope, host: WordHost, inQuotes: boolean): Promise<Piece[]> {
  const pieces: Piece[] = [];
  for (const part of parts) pieces.push(...(await piecesOfPart(part, scope, host, inQuotes)));
  return pieces;
}

async function piecesOfWord(word: Word, scope: Scope, host: WordHost): Promise<Piece[]> {
  const parts = word.parts ?? [{ type: 'Literal', text: word.text, value: word.value, pos: word.pos, end: word.end }];
  const pieces = await piecesOf(parts, scope, host, false);
  // Beside a `$` that stands for itself, bash may leave an expansion unsplit.
  const hasBareDollar = parts.some(({ type, text }) => /^(Literal|Glob)$/.test(type) && text.includes('$'));
  if (hasBareDollar && pieces.some(({ splits }) => splits)) pieces.push(quoted(UNKNOWN));
  const [first, ...rest] = pieces;
  if (first && /^~(\/|$)/.test(word.text)) {
    const home = quoted(scope.variables.get('HOME') ?? UNKNOWN);
    return [home, { ...first, text: first.text.slice(1), pattern: first.pattern.slice(1) }, ...rest];
  }
  return /^~|^\w+\+?=(.*:)?~/s.test(word.text) ? [quoted(UNKNOWN), ...pieces] : pieces;
}

const joined = (pieces: Piece[]): Piece => ({
  text: pieces.map(({ text }) => text).join(''),
  pattern: pieces.map(({ pattern }) => pattern).join(''),
  known: pieces.every(({ known }) => known),
  printable: pieces.every(({ known, printable }) => known || printable),
});

function splitFields(pieces: Piece[]): Piece[] {
  const fields: Piece[][] = [[]];
  for (const piece of pieces) {
    for (const [index, text] of piece.splits ? piece.text.split(/[ \t\n]+/).entries() : []) {
      if (index > 0) fields.push([]);
      if (text || !piece.known) fields.at(-1)?.push({ text, pattern: text, known: piece.known });
    }
    if (!piece.splits) fields.at(-1)?.push(piece);
  }
  return fields.filter((field) => field.length > 0).map(joined);
}

function globField({ text, pattern, known, printable }: Piece, span: Span, { cwd }: Scope, accesses: Access[]): Arg[] {
  if (!isGlob(pattern)) return [{ text, known, span, printable }];
  try {
    const globbed = known && cwd !== undefined ? expandGlob(pattern, cwd) : undefined;
    if (!globbed) return [{ text, known: false, span }];
    for (const path of globbed.listed) accesses.push({ path, use: 'names', span });
    if (globbed.matches.length === 0) return [{ text, known, span }];
    const loose = globbed.matches.length > 1 || !globbed.exact;
    // Where bash may find none of them, it passes the pattern itself.
    const texts = globbed.exact ? globbed.matches : [...new Set([...globbed.matches, text])];
    return texts.map((match) => ({ text: match, known, span, loose }));
  } catch (error) {
    ignoreSystemError(error);
    return [{ text, known: false, span }];
  }
}

/** The words that braces make of a word, each parsed afresh. */
function braceWords(word: Word): Word[] | undefined {
  const texts = /[`(\n]|\$['"[]|\\$/.test(word.text) ? undefined : expandBraces(word.text);
  if (!texts || texts.some((text) => text.startsWith('#'))) return undefined;
  const { commands, errors } = parse(`: ${texts.join(' ')}`);
  const command = commands[0]?.command;
  if (errors?.length || command?.type !== 'Command' || texts.some((text) => /[`(]|\$(?!\w|\{\w+\})/.test(text)))
    return undefined;
  return command.args.filter((arg) => arg.type === 'Word');
}

/** The folders that globs look through are added to `accesses`. */
export async function expandWord(word: Word, scope: Scope, host: WordHost, accesses: Access[]): Promise<Arg[]> {
  const span = host.spanOf(word);
  const isSubstitution = word.parts?.every(({ type }) =>
    /^(DoubleQuoted|CommandExpansion|ProcessSubstitution)$/.test(type),
  );
  const words = !isSubstitution && hasBraces(word.text) ? braceWords(word) : [word];
  const args: Arg[] = [];
  for (const one of words ?? [word]) {
    const pieces = await piecesOfWord(one, scope, host);
    const fields = splitFields(words ? pieces : [...pieces, quoted(UNKNOWN)]);
    for (const field of fields) args.push(...globField(field, span, scope, accesses));
  }
  return args;
}

/** For an assignment, a here-string or `[[`: no splitting and no globs. */
export async function expandText(word: Word, scope: Scope, host: WordHost): Promise<Value> {
  const { text, known } = joined(await piecesOfWord(word, scope, host));
  return { text, known: known && !word.text.includes(':~') };
}

export async function expandHereDocument(parts: readonly WordPart[], scope: Scope, host: WordHost): Promise<Value> {
  return joined(await piecesOf(parts, scope, host, true));
}
