// A reader that is handed file names, by `xargs` or `find -exec`, is judged with the names that it would get.
import { dirname } from 'node:path';
import { code } from '#shared/rule-words.ts';
import type { Arg } from '../steps.ts';
import { Call, type Inspector, type Unproved } from './call.ts';
import { certain } from './options.ts';

/** The inspector for a call, if its program is known and really is that program. */
export type InspectorLookup = (call: Call) => Inspector | undefined;

const MAX_NAMES = 5000;

/** They treat each operand alike, so it does not matter how the names are ordered or batched. */
const READERS = new Set(
  'cat head tail wc nl grep egrep fgrep rg ls stat file du sed awk jq cut basename dirname realpath echo md5sum sha1sum sha256sum shasum'.split(
    ' ',
  ),
);

/** Finds out what a deletion would take, so that the gate can tell whether that could be restored. */
export async function deletion(call: Call, listNames: () => Promise<string[]>): Promise<Unproved> {
  const names = await listNames();
  // Of very many files, the folders have to do.
  const paths = names.length > MAX_NAMES ? new Set(names.map((name) => dirname(name))) : names;
  for (const path of paths) call.touch(path, 'write', { change: 'removes' });
  return call.unproved('deletes files');
}

export async function inspectForEach(
  call: Call,
  [program, ...fixed]: Arg[],
  placeholder: string | undefined,
  listNames: () => Promise<string[]>,
  lookUp: InspectorLookup,
): Promise<void> {
  if (!program) return;
  if (/^(rm|unlink|shred)$/.test(program.text)) throw await deletion(call, listNames);
  if (!READERS.has(certain(call, program).text)) throw call.unproved(`runs ${code(program.text)}`);
  const isEmbedded = (text: string) => placeholder !== undefined && text !== placeholder && text.includes(placeholder);
  if (
    isEmbedded(program.text) ||
    program.text === placeholder ||
    (program.text !== 'echo' && fixed.some(({ text }) => isEmbedded(text)))
  ) {
    throw call.unproved('builds arguments out of file names');
  }
  // `echo` only prints them, so there is no need to know them.
  const names = program.text === 'echo' ? [] : await listNames();
  if (names.length > MAX_NAMES) throw call.unproved('gets too many file names to check');
  if (names.some((name) => /^-|\uFFFD/.test(name))) throw call.unproved('gets a file name that could be misread');
  const items = names.map((text): Arg => ({ text, known: true, loose: true, span: program.span }));
  const filled =
    placeholder === undefined
      ? [...fixed, ...items]
      : fixed.flatMap((arg) => (arg.text === placeholder ? items : [arg]));
  // Given no names, xargs still runs its command once.
  for (const args of placeholder === undefined ? [filled, fixed] : [filled]) {
    const inner = new Call(program, args, call.cwd, call.surroundings);
    const inspect = lookUp(inner);
    if (!inspect) throw call.unproved(`runs ${code(program.text)}`);
    try {
      await inspect(inner);
    } finally {
      for (const access of inner.accesses) call.accesses.push(access);
    }
  }
}

function splitInput(call: Call, input: string, byNul: boolean, byLine: boolean): string[] {
  if (byNul ? input.includes('\n') : /['"\\\0\r\f\v]/.test(input))
    throw call.unproved('gets a file name that could be misread');
  return input.split(byNul ? '\0' : byLine ? /(?:^|\n)[ \t]*/ : /[ \t\n]+/).filter(Boolean);
}

export async function xargs(call: Call, lookUp: InspectorLookup): Promise<void> {
  const rest = [...call.args];
  let byNul = false;
  let byLine = false;
  let placeholder: string | undefined;
  while (rest[0]?.text.startsWith('-')) {
    const { text } = certain(call, rest.shift() ?? call.program);
    const [, letter, attached] = /^-([dInP])(.*)$/s.exec(text) ?? [];
    const value = letter && (attached || certain(call, rest.shift() ?? call.program).text);
    // After -I, GNU's -n turns the placeholder off again.
    if (letter === 'I' && value) placeholder = value;
    else if (letter === 'd' && /^(\\n|\n)$/.test(value ?? '')) byLine = true;
    else if (/^(-r?0r?|--null)$/.test(text)) byNul = true;
    else if (letter ? letter === 'd' || (letter === 'n' && placeholder) : !/^(-r|--no-run-if-empty)$/.test(text)) {
      throw call.unproved(`has the option ${code(text)}, which is not known to be harmless`);
    }
  }
  const listNames = async () => {
    if (!call.stdin?.rehearse) throw call.unproved('gets file names that cannot be known in advance');
    const input = await call.stdin.rehearse();
    if (byLine && (byNul || /^[ \t]/m.test(input))) throw call.unproved('gets a file name that could be misread');
    return splitInput(call, input, byNul, byLine || placeholder !== undefined);
  };
  await inspectForEach(call, rest, placeholder, listNames, lookUp);
}

const LINE_FILTER = /^((head|tail)( -n)?( -?\d+| \+\d+| -n\d+)?|sort( -[urnV]+)?|uniq)$/;

const filtersLines = ({ name, words }: Call) =>
  /^(e?grep|rg)$/.test(name)
    ? words.every((word) => /^(-[viFwx]+$|-e$|[^-])/.test(word) || (name !== 'rg' && /^-[viEFwx]+$/.test(word)))
    : LINE_FILTER.test([name, ...words].join(' '));

/** A filter that only drops or reorders lines prints nothing that its input did not hold. */
export function passLinesOn(call: Call): void {
  const rehearse = call.stdin?.rehearse;
  if (!rehearse || call.accesses.length > 0 || !filtersLines(call)) return;
  call.rehearse = async () => {
    const input = await rehearse();
    if (input.includes('\0')) throw call.unproved('may cut a file name short');
    // Which lines `head` keeps may differ from run to run. grep judges each line by itself.
    const isSearch = call.name.endsWith('grep') && !input.includes('\uFFFD');
    return isSearch ? call.run(call.name, call.words, input) : input;
  };
}
