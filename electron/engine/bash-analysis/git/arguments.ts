import type { OptionTable } from '../programs/options.ts';

export interface GitArguments {
  /** All of them, those after `--` included. */
  operands: string[];
  /** The operands before `--`. */
  leading: string[];
  /** The first option that the table lacks. */
  unknown: string | undefined;
  has(...names: string[]): boolean;
  /** The last value that one of these options was given. */
  value(...names: string[]): string | undefined;
}

/**
 * Reads a git command's arguments. git also takes the start of a long option. That is followed only to one of `risky`:
 * any other might be the whole name of an option that the table lacks.
 */
export function readArguments(words: string[], table: OptionTable, risky: string[] = []): GitArguments {
  const options: [name: string, value?: string][] = [];
  const leading: string[] = [];
  const trailing: string[] = [];
  let unknown: string | undefined;
  const queue = words.values();
  const add = (name: string, attached: string | undefined) => {
    if (!table.has(name)) unknown ??= name;
    options.push([name, attached ?? (table.get(name) === '=' ? queue.next().value : undefined)]);
  };
  for (const word of queue) {
    if (word === '--') trailing.push(...queue);
    else if (!/^-./s.test(word)) leading.push(word);
    else if (word.startsWith('--')) {
      const [, name = word, attached] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
      add(table.has(name) ? name : (risky.find((whole) => whole.startsWith(name)) ?? name), attached);
    } else {
      for (let at = 1; at < word.length; at++) {
        const takesValue = Boolean(table.get(`-${word[at]}`));
        add(`-${word[at]}`, (takesValue && word.slice(at + 1)) || undefined);
        if (takesValue) break;
      }
    }
  }
  const named = (names: string[]) => options.filter(([name]) => names.includes(name));
  return {
    operands: [...leading, ...trailing],
    leading,
    unknown,
    has: (...names) => named(names).length > 0,
    value: (...names) => named(names).at(-1)?.[1],
  };
}
