/** The words that a simple command must begin with, and whether more may follow. */
export interface CommandPattern {
  words: string[];
  open: boolean;
}

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+/gs;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;

const unquote = (word: string) =>
  word.replace(
    QUOTED,
    (_all, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? '',
  );

export function parsePattern(pattern: string): CommandPattern {
  const written: string[] = pattern.match(WORD) ?? [];
  const open = written.at(-1) === '*';
  return { words: (open ? written.slice(0, -1) : written).map(unquote), open };
}

export const quoteWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const formatPattern = ({ words, open }: CommandPattern): string =>
  [...words.map(quoteWord), ...(open ? ['*'] : [])].join(' ');

/** Why no command could match a pattern as it is written. */
export function patternFault(pattern: string): string | undefined {
  if (!pattern.trim()) return 'The pattern is empty.';
  if (pattern.replace(WORD, '').trim()) return 'A quote is not closed.';
  const bare = pattern.trim().replace(QUOTED, '_');
  if (/[|&;<>()\n]/.test(bare))
    return 'A pattern is one simple command. Give each part of a pipeline or chain its own.';
  if (/[$`]|(^|\s)~/.test(bare))
    return 'Variables, substitutions and `~` are not expanded in a pattern. Write the value.';
  if (bare.replace(/(^|\s)\*$/, '').includes('*')) {
    return '`*` stands for further arguments only as the last word, after a space, as in `npm test *`.';
  }
  return undefined;
}
