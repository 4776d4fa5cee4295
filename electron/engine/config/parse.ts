import {
  findNodeAtLocation,
  getNodePath,
  type JSONPath,
  type Node,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import type { ZodError } from 'zod';
import type { ConfigProblem } from '#shared/config.ts';
import type { Json } from '#shared/json.ts';
import { ellipsize } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import { readHooks } from './hooks.ts';
import { fileSchema, type Settings } from './schema.ts';

const MAX_DEPTH = 64;
const MAX_VALUES = 20_000;
const SYNTAX = { allowTrailingComma: true, allowEmptyContent: true };

const CAUSES: Record<string, string> = {
  CommaExpected: 'A comma is missing before this.',
  ColonExpected: 'A colon is missing after the key.',
  PropertyNameExpected: 'A key in double quotes is expected here.',
  ValueExpected: 'A value is missing.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'There is more text after the closing }.',
  UnexpectedEndOfString: 'A closing quote is missing.',
  UnexpectedEndOfComment: 'A comment is never closed.',
  InvalidEscapeCharacter: 'A backslash in a string must be doubled, as in "C:\\\\code".',
  InvalidUnicode: 'A backslash in a string must be doubled, as in "C:\\\\users".',
  InvalidCharacter: 'A string holds a tab or another control character.',
};

export function problemAt(file: string, line: number | undefined, cause: string): ConfigProblem {
  return { file, line, cause, message: `${file}${line ? `:${line}` : ''}: ${cause}` };
}

export class ConfigError extends Error {
  readonly problem: ConfigProblem;

  constructor(file: string, line: number | undefined, cause: string) {
    const problem = problemAt(file, line, cause);
    super(problem.message);
    this.problem = problem;
  }
}

export const treeOf = (text: string): Node | undefined => parseTree(text, [], SYNTAX);

const lineAt = (text: string, offset: number) => text.slice(0, offset).split(/\r\n|\r|\n/).length;
export const quoted = (text: string): string => `"${visible(ellipsize(text, 80))}"`;

/** Plain JSON has no comments, so people write them as keys. */
const isComment = (key: Node) => /^(\/\/|[_$]+comment)/i.test(String(key.value));

type Fail = (offset: number, cause: string) => never;

function checkSyntax(text: string, fail: Fail): void {
  if (text.includes('\0')) fail(0, 'This looks like UTF-16 without a byte order mark. Save the file as UTF-8.');
  let depth = 0;
  let values = 0;
  const count = (offset: number) => {
    if (++values > MAX_VALUES) fail(offset, 'The file holds more than 20,000 values.');
  };
  const enter = (offset: number) => {
    count(offset);
    if (++depth > MAX_DEPTH) fail(offset, `Values are nested more than ${MAX_DEPTH} deep.`);
  };
  const leave = () => {
    depth--;
  };
  const onError = (code: number, offset: number, length: number) => {
    const found = text.slice(offset, offset + length);
    const hint = /^['‘’“”]/.test(found) ? ' Strings take straight double quotes.' : '';
    fail(offset, CAUSES[printParseErrorCode(code)] ?? `${quoted(found)} is not JSON.${hint}`);
  };
  const brackets = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave };
  visit(text, { ...brackets, onLiteralValue: (_, offset) => count(offset), onError }, SYNTAX);
}

/** Values that go to a server as they stand. */
const isOpaque = ([section, , key]: JSONPath) =>
  key === 'extra_body' || (section === 'lsp' && (key === 'init_options' || key === 'options'));

function valueOf(node: Node, fail: Fail): Json {
  if (node.type === 'array') return (node.children ?? []).map((child) => valueOf(child, fail));
  if (node.type === 'string' && String(node.value).includes('\ufffd')) {
    fail(node.offset, 'This text is not valid UTF-8. Save the file as UTF-8.');
  }
  if (node.type !== 'object') return node.value as Json;
  const entries = new Map<string, Json>();
  for (const { children: [name, value] = [] } of node.children ?? []) {
    if (!name || !value || isComment(name)) continue;
    const key = String(name.value);
    // Taking the last would quietly drop the rules in the first.
    if (entries.has(key)) fail(name.offset, `${quoted(key)} appears twice. Merge the two.`);
    // Crush writes null for what is not set.
    if (value.type !== 'null' || isOpaque(getNodePath(node))) entries.set(key, valueOf(value, fail));
  }
  return Object.fromEntries(entries);
}

function nearestNode(tree: Node, path: JSONPath): Node {
  return findNodeAtLocation(tree, [...path]) ?? nearestNode(tree, path.slice(0, -1));
}

/** The keys at or under `node` that validation dropped. */
function unknownKeys(node: Node | undefined, known: unknown): Node[] {
  if (node?.type !== 'object' || typeof known !== 'object' || !known) return [];
  return (node.children ?? []).flatMap(({ children: [name, value] = [] }) => {
    if (!name || value?.type === 'null' || isComment(name)) return [];
    const inner: unknown = Reflect.get(known, String(name.value));
    return inner === undefined ? [name] : unknownKeys(value, inner);
  });
}

/** Keys as other programs spell or place them, by their letters alone, and where they go here. */
const MEANT = new Map(
  Object.entries({
    allow: 'allow',
    allowedtools: 'permissions.allowed_tools',
    bans: 'lathe.bans',
    deny: 'lathe.deny',
    disabledtools: 'disabled_tools',
    disallowedtools: 'disabled_tools',
    lathe: 'lathe',
    mcpservers: 'mcp.servers',
  }),
);

/** Most unknown keys are Crush's. Those that were plainly meant for Lathe must not be dropped in silence. */
function noteOn(path: JSONPath): string | undefined {
  const meant = MEANT.get(String(path.at(-1)).toLowerCase().replace(/[_-]/g, ''));
  if (!meant && path[0] !== 'lathe') return undefined;
  return `${quoted(path.join('.'))} is not a setting.${meant ? ` Use "${meant}".` : ''}`;
}

export interface Parsed {
  settings: Settings;
  notes: ConfigProblem[];
}

/** The file's value, and the means to point at a place in it. Throws a `ConfigError` that names the line. */
export function readJson(file: string, text: string) {
  const fail: Fail = (offset, cause) => {
    throw new ConfigError(file, lineAt(text, offset), cause);
  };
  checkSyntax(text, fail);
  const tree = treeOf(text);
  if (!tree) return undefined;
  const lineOf = (path: JSONPath) => lineAt(text, nearestNode(tree, path).offset);
  /** `within` is the place of the value that was checked. */
  const errorFrom = ({ issues: [issue] }: ZodError, within: JSONPath = []) => {
    const path = [...within, ...((issue?.path ?? []) as JSONPath)];
    const cause = issue?.message.replace(/^Invalid \w+: /, '').replace('record', 'object');
    return new ConfigError(file, lineOf(path), `${path.length ? quoted(path.join('.')) : 'The file'}: ${cause}.`);
  };
  return { tree, value: valueOf(tree, fail), lineOf, errorFrom };
}

/** Throws a `ConfigError` that names the line. */
export function parseSettings(file: string, text: string): Parsed {
  const json = readJson(file, text);
  if (!json) return { settings: {}, notes: [] };
  const { tree } = json;
  const { data: settings, error } = fileSchema.safeParse(json.value, { jitless: true });
  if (!settings) throw json.errorFrom(error);
  const notes = unknownKeys(tree, settings)
    .flatMap((key) => {
      const cause = noteOn(getNodePath(key));
      return cause ? { key, cause } : [];
    })
    .concat(readHooks(settings.hooks).faults.map(({ path, cause }) => ({ key: nearestNode(tree, path), cause })))
    .slice(0, 10)
    .map(({ key, cause }) => problemAt(file, lineAt(text, key.offset), cause));
  return { settings, notes };
}
