// Finds the command that another one starts, among its arguments.
import { programName } from './command-match.ts';
import { endOfExec } from './programs/find.ts';
import type { Arg } from './steps.ts';
import { type Wrapper, WRAPPERS } from './wrapper-table.ts';

export interface Inner {
  /** Commands that it starts directly. */
  commands: Arg[][];
  /** Shell text that it has run. */
  scripts: Arg[];
  /** The `NAME=value` words that it sets for them. */
  settings: Arg[];
  transparent: boolean;
}

/** The path of an installed program. */
const INSTALLED = /^\/([\w./-]*\/)?s?bin\/[\w.-]+$/;

const textOf = (args: Arg[]) => args.map(({ text }) => text).join(' ');

export const joinArgs = (args: Arg[]): Arg[] =>
  args.slice(0, 1).map(({ span }) => ({
    text: textOf(args),
    known: args.every(({ known, loose }) => known && !loose),
    span: { start: span.start, end: args.at(-1)?.span.end ?? span.end },
  }));

/** Whether `word` is one of `options`, and if so its attached value. A letter may end a group, as in `-iu`. */
function valueIn(word: string, options = ''): { attached: string | undefined } | undefined {
  for (const option of options.split(' ').filter(Boolean)) {
    const isAbbreviation = /^--[a-z]{2}/.test(word) && option.startsWith(word);
    if (
      word === option ||
      isAbbreviation ||
      (option.length === 2 && /^-[a-z0]+$/i.test(word) && word.indexOf(option.slice(1)) === word.length - 1)
    ) {
      return { attached: undefined };
    }
    const prefix = option.length === 2 ? option : `${option}=`;
    if (word.startsWith(prefix)) return { attached: word.slice(prefix.length) };
  }
  return undefined;
}

function unwrap(name: string, wrapper: Wrapper, args: Arg[]): Inner {
  const inner: Inner = { commands: [], scripts: [], settings: [], transparent: false };
  const own: Arg[] = [];
  let operands = wrapper.operands ?? 0;
  let at = 0;
  for (let arg = args[0]; arg; arg = args[++at]) {
    const { text } = arg;
    if (/^[^-=][^=]*=/.test(text) && /env$|^sudo$/.test(name)) {
      inner.settings.push(arg);
      continue;
    }
    if (!text.startsWith('-') && operands-- <= 0) break;
    own.push(arg);
    const hasAttached = /^-[^-]./.test(text) && wrapper.valued?.split(' ').includes(text.slice(0, 2));
    const script = valueIn(text, wrapper.scripted);
    const option = script ?? (hasAttached ? undefined : valueIn(text, wrapper.valued));
    const value = option && (option.attached === undefined ? args[++at] : { ...arg, text: option.attached });
    if (value && option.attached === undefined) own.push(value);
    if (value && script) inner.scripts.push(...joinArgs([value, ...(name === 'env' ? args.slice(at + 1) : [])]));
  }
  const rest = args.slice(at);
  if (wrapper.shell) inner.scripts.push(...(wrapper.shell === 'each' ? rest : joinArgs(rest)));
  else if (rest.length > 0) inner.commands.push(rest);
  inner.transparent =
    rest.length > 0 &&
    own.every(({ known, loose }) => known && !loose) &&
    (wrapper.transparent?.test(textOf(own)) ?? false);
  return inner;
}

function findCommands(args: Arg[]): Arg[][] {
  return args.flatMap(({ text }, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(text)) return [];
    const end = endOfExec(args, at);
    const command = args.slice(at + 1, end < 0 ? undefined : end);
    // In `find /usr/bin/curl -exec {} ;`, what is found is the program.
    const found = args[args.findIndex((arg) => /^-i?name$/.test(arg.text)) + 1]?.text ?? '';
    return [
      command.map((arg, index) => (arg.text === '{}' ? { ...arg, text: index === 0 ? found : '', known: false } : arg)),
    ];
  });
}

/** What a command would start in its turn. `input` is a guess at what it reads. */
export function innerOf([program, ...args]: Arg[], input: string): Inner | undefined {
  if (!program) return undefined;
  const name = programName(program.text);
  const only = (found: Partial<Inner>): Inner => ({
    commands: [],
    scripts: [],
    settings: [],
    transparent: false,
    ...found,
  });
  if (name === 'find') return only({ commands: findCommands(args) });
  if (name === 'command' && /^-p?[vV]/.test(args[0]?.text ?? '')) return undefined;
  if (/^(python[\d.]*|py)$/.test(name)) {
    const at = args.findIndex(
      ({ text }, index) => /^-\w*mpip$/.test(text) || (text === 'pip' && /^-\w*m$/.test(args[index - 1]?.text ?? '')),
    );
    return at < 0 ? undefined : only({ commands: [[{ ...program, text: 'pip' }, ...args.slice(at + 1)]] });
  }
  const configured =
    name === 'git'
      ? args.filter(({ text }, at) => args[at - 1]?.text === '-c' && /^(alias\..*=!|core\.\w+=)/.test(text))
      : [];
  if (configured.length > 0)
    return only({ scripts: configured.map((arg) => ({ ...arg, text: arg.text.replace(/^[^=]*=!?/, '') })) });

  // A program that gets another name is as good as run.
  if (/^(ln|cp|hash)$/.test(name)) {
    const source = args.find(({ text }) => !text.startsWith('-'));
    const isProgram = source && INSTALLED.test(source.text);
    return isProgram ? only({ commands: [[source]] }) : undefined;
  }
  if (name === 'git' && args[0]?.text === '-C') return innerOf([program, ...args.slice(2)], input);

  for (const length of [2, 1, 0].filter((count) => count <= args.length)) {
    const wrapper = WRAPPERS.get([name, ...args.slice(0, length).map(({ text }) => text)].join(' '));
    if (!wrapper) continue;
    const inner = unwrap(name, wrapper, args.slice(length));
    if (name !== 'xargs') return inner;
    const placeholder = /(?:^| )-I ?(\S+)/.exec(textOf(args))?.[1] ?? '{}';
    const fed = input
      .trim()
      .split(/\s+/)
      .map((text): Arg => ({ ...program, text, known: false }));
    const fill = (arg: Arg) =>
      arg.text === placeholder
        ? fed
        : [
            arg.text.includes(placeholder)
              ? { ...arg, text: arg.text.replaceAll(placeholder, () => input.trim()), known: false }
              : arg,
          ];
    return { ...inner, commands: inner.commands.map((command) => [...command.flatMap(fill), ...fed]) };
  }
  return undefined;
}

const SHELLS = /^(r?bash|sh|dash|ash|zsh|ksh|mksh|fish|csh|tcsh|source|\.)$/;

/** The text that a shell is given to run, and the words that become its `$0`, `$1` and so on. */
export function shellScriptOf(
  [program, ...args]: Arg[],
  input: string,
): { script: Arg; parameters: Arg[] } | undefined {
  if (!program || !SHELLS.test(programName(program.text))) return undefined;
  const at = args.findIndex(
    ({ text }, index) =>
      !/^[-+]/.test(text) && !/^([-+]\w*[oO]|--rcfile|--init-file)$/.test(args[index - 1]?.text ?? ''),
  );
  const [operand, ...parameters] = at < 0 ? [] : args.slice(at);
  const flags = args.slice(0, at < 0 ? undefined : at).filter(({ text }) => /^-\w+$/.test(text));
  if (flags.some(({ text }) => text === '-n')) return undefined;
  // An unknown operand may be `<(…)`, whose text is the guess.
  if (operand && (textOf(flags).includes('c') || !operand.known)) return { script: operand, parameters };
  const readsInput = !operand || textOf(flags).includes('s') || /^\/dev\/(stdin|fd\/0)$/.test(operand.text);
  if (readsInput) return { script: { ...program, text: input, known: false }, parameters: [] };
  // A banned program may itself be a script.
  return INSTALLED.test(operand.text) ? { script: operand, parameters } : undefined;
}
