import type { CommandPattern } from '#shared/command-pattern.ts';
import type { Arg } from './steps.ts';

/** `/usr/bin/CURL.exe` is `curl`. */
export const programName = (word: string): string =>
  word
    .slice(word.lastIndexOf('/') + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd)$/, '');

/** Words as arguments, to match one pattern against another. */
export const plainArgs = (words: string[]): Arg[] =>
  words.map((text) => ({ text, known: true, span: { start: 0, end: 0 } }));

/** For what loosens: word for word, and each word certain. */
export function matchesStrictly({ words, open }: CommandPattern, args: Arg[]): boolean {
  if (args.length === 0 || (!open && args.length !== words.length)) return false;
  return words.every((word, index) => args[index]?.known && !args[index].loose && args[index].text === word);
}

const isOption = (word: string) => /^[-+]./.test(word);

function hasOption(option: string, given: string[]): boolean {
  if (!/^-[a-z]+$/i.test(option) || given.includes(option)) {
    return given.some(
      (word, index) =>
        word === option ||
        (word.startsWith(`${option}=`) && !word.endsWith('=false')) ||
        `${word}=${given[index + 1]}` === option,
    );
  }
  const letters = given.map((word) => /^-[a-z]{1,4}(?=(=true)?$)/i.exec(word)?.[0] ?? '').join('');
  return option.length <= 4
    ? Array.from(option).every((letter) => letters.includes(letter))
    : given.some((word) => word.startsWith(`${option}=`));
}

/** Whether the operands begin with `wanted`. A word after an option may be that option's value. */
function hasOperands(wanted: string[], given: string[]): boolean {
  let found = 0;
  for (const [index, word] of given.entries()) {
    if (found === wanted.length) break;
    if (word === wanted[found]) found++;
    else if (word && !isOption(word) && !/^-[^=]+$/.test(given[index - 1] ?? '')) return false;
  }
  return found === wanted.length;
}

/** For what tightens: the program by any path, options in any order and grouping, and any further arguments. */
export function matchesLoosely({ words: [program, ...rest], open }: CommandPattern, args: Arg[]): boolean {
  const [first, ...others] = args;
  if (!first) return false;
  if (program === undefined) return open;
  if (programName(program) !== programName(first.text)) return false;
  const given = others.map((arg) => arg.text);
  const operands = rest.filter((word) => !isOption(word));
  return hasOperands(operands, given) && rest.filter(isOption).every((option) => hasOption(option, given));
}
