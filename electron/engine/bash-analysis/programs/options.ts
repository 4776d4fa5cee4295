import { code } from '#shared/rule-words.ts';
import type { Arg } from '../steps.ts';
import type { Call } from './call.ts';

export type OptionTable = Map<string, string>;

/**
 * The options that a program may be given, separated by spaces. After its name, `=` marks one that takes a value,
 * `?` one that may have a value attached, and `<` one whose value is a file to read.
 * `-abc` stands for three plain options, and `-#` for a number such as `-20`.
 */
export function optionTable(...lines: string[]): OptionTable {
  const entries = lines.flatMap((line) => line.split(' ').filter(Boolean));
  return new Map(
    entries.flatMap((entry): [string, string][] => {
      if (/[=?<]$/.test(entry)) return [[entry.slice(0, -1), entry.slice(-1)]];
      return entry.startsWith('--') ? [[entry, '']] : Array.from(entry.slice(1), (letter) => [`-${letter}`, '']);
    }),
  );
}

export interface Option {
  name: string;
  value?: Arg;
  /** The word that it came in. */
  source: Arg;
}

export interface Scanned {
  options: Option[];
  operands: Arg[];
  /** The operands after `--`. */
  trailing: Arg[];
  has(...names: string[]): boolean;
  values(...names: string[]): Arg[];
}

/** One of several file names can only be an operand: which of them lands in any other place is not certain. */
export function certain(call: Call, arg: Arg): Arg {
  if (arg.loose) throw call.unproved('would take a file name from a pattern as something else');
  return arg;
}

function* optionsIn(call: Call, source: Arg, table: OptionTable, next: () => Arg | undefined): Generator<Option> {
  const { text } = source;
  const isLong = text.startsWith('--');
  for (let at = 1; at < text.length; at++) {
    const name = isLong ? (text.split('=', 1)[0] ?? '') : `-${text[at]}`;
    const attached = isLong ? text.slice(name.length + 1) : text.slice(at + 1);
    const hasAttached = isLong ? text.length > name.length : attached !== '';
    const takes = table.get(name);
    if (takes === undefined || (isLong && hasAttached && !takes)) {
      throw call.unproved(`has the option ${code(name)}, which is not known to be harmless`);
    }
    if (!takes) yield { name, source };
    else
      yield { name, source, value: hasAttached ? { ...source, text: attached } : takes === '?' ? undefined : next() };
    if (takes || isLong) return;
  }
}

/** Reads arguments as getopt does, but takes no abbreviations and no option that the table lacks. */
export function scan(call: Call, table: OptionTable, args = call.args): Scanned {
  const options: Option[] = [];
  const operands: Arg[] = [];
  const trailing: Arg[] = [];
  const queue = args.values();
  for (const arg of queue) {
    if (!/^-./s.test(arg.text)) operands.push(arg);
    else if (certain(call, arg).text === '--') for (const rest of queue) trailing.push(rest);
    else if (table.has('-#') && /^-\d+$/.test(arg.text)) options.push({ name: '-#', source: arg });
    else options.push(...optionsIn(call, arg, table, () => queue.next().value));
  }
  for (const { name, value } of options) {
    if (value) certain(call, value);
    if (!value || table.get(name) !== '<') continue;
    if (value.text === '-') throw call.unproved(`takes ${code(name)} from its input`);
    call.touch(value, 'content');
  }
  const named = (names: string[]) => options.filter(({ name }) => names.includes(name));
  return {
    options,
    operands: operands.concat(trailing),
    trailing,
    has: (...names) => named(names).length > 0,
    values: (...names) => named(names).flatMap(({ value }) => value ?? []),
  };
}

/** Parts the script or pattern, which is the first operand unless one of `options` gives it, from the files. */
export function leadingText(call: Call, scanned: Scanned, ...options: string[]): [texts: Arg[], files: Arg[]] {
  if (scanned.has(...options)) return [scanned.values(...options), scanned.operands];
  return [scanned.operands.slice(0, 1).map((arg) => certain(call, arg)), scanned.operands.slice(1)];
}
