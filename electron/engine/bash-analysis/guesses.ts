// Best guesses at what a command prints or sets. Bans and protected paths read them; nothing is allowed on them.
import { resolve } from 'node:path';
import { probe } from '../../base/system-errors.ts';
import { programName } from './command-match.ts';
import { locate, type Stream } from './programs/call.ts';
import { withGuessedValues, type Scope, withVariable } from './scope.ts';
import type { Arg } from './steps.ts';

function formatted([format = '', ...values]: string[]): string {
  return [format.replace(/%[sbq]/g, () => values.shift() ?? ''), ...values].join(' ').replaceAll('\\n', '\n');
}

export function guessOutput([program, ...args]: Arg[], { cwd = '' }: Scope, stdin: Stream | undefined): string {
  const words = args.map(({ text }) => text);
  const name = programName(program?.text ?? '');
  const input = stdin?.guess ?? '';
  if (/^(which|command|type)$/.test(name)) return resolve('/usr/bin', words.at(-1) ?? '');
  if (/^(realpath|readlink)$/.test(name)) return words.at(-1) ?? '';
  if (/^(cat|tee|head|tail|sort|uniq)$/.test(name)) return input;
  switch (name) {
    case 'echo':
      return words
        .join(' ')
        .replace(/^(-[neE]+ )+/, '')
        .replaceAll('\\n', '\n');
    case 'printf':
      return formatted(words);
    case 'rev':
      return Array.from(input).toReversed().join('');
    case 'base64':
      return words.some((word) => /^(-[dD]|--decode)$/.test(word)) ? Buffer.from(input, 'base64').toString() : '';
    case 'pwd':
      return cwd;
    case 'git':
      if (words.includes('--git-path')) return `.git/${words.at(-1)}`;
      return words.some((word) => /^--(absolute-)?git(-common)?-dir$/.test(word)) ? '.git' : '';
    default:
      return '';
  }
}

const withGuesses = (scope: Scope, guesses: string[][]): Scope =>
  guesses.reduce(
    (next, [name = '', text = '']) => withVariable(next, name, { text, known: false }),
    withGuessedValues(scope),
  );

/** The scope of a shell or function that is started with these `NAME=value` settings, and `$0`, `$1` and so on. */
export function childScope(scope: Scope, settings: Arg[], parameters: Arg[] = []): Scope {
  const words = parameters.map(({ text }) => text);
  const all = words.slice(1).join(' ');
  return withGuesses(scope, [
    ...settings.map(({ text }) => text.split(/=(.*)/s)),
    ...words.slice(0, 10).map((text, index) => [String(index), text]),
    ['@', all],
    ['*', all],
  ]);
}

/** The scope after a builtin that was not proved harmless, which may have set any variable. */
export function scopeAfter(args: Arg[], scope: Scope, stdin: Stream | undefined): Scope {
  const [name = '', ...words] = args.map(({ text }) => text);
  if (name === 'set' && /^(--$|[^-+])/.test(words[0] ?? '-'))
    return childScope(scope, [], args.slice(words[0] === '--' ? 1 : 0));
  if (name === 'printf' && words[0] === '-v') return withGuesses(scope, [[words[1] ?? '', formatted(words.slice(2))]]);
  if (name === 'read') {
    const names = words.filter((word) => /^\w+$/.test(word));
    const fields = (stdin?.guess ?? '').trim().split(/\s+/);
    return withGuesses(
      scope,
      names.map((one, at) => [one, fields.slice(at, at === names.length - 1 ? undefined : at + 1).join(' ')]),
    );
  }
  return /^(unset|source|\.|mapfile|readarray|getopts|let|printf|set|shopt)$/.test(name)
    ? withGuessedValues(scope)
    : scope;
}

/** Other programs that the first word may turn out to be. */
export function disguises([program, ...rest]: Arg[], cwd: string | undefined): Arg[][] {
  if (!program || (program.known && !program.loose && !program.text.includes('/'))) return [];
  if (!program.known) return program.text === '' && rest.length > 0 ? [rest] : [];
  if (program.loose) return rest[0]?.loose && rest.length < 12 ? [rest] : [];
  const text = programName(probe(() => locate(cwd ?? '/', program.text)) ?? program.text);
  return text === programName(program.text) ? [] : [[{ ...program, text }, ...rest]];
}
