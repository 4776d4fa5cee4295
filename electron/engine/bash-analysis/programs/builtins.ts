// The shell's own commands, and the small programs that are used like them.
import { code } from '#shared/rule-words.ts';
import type { Call, Inspector } from './call.ts';
import { certain, optionTable, scan } from './options.ts';

const FILE_TEST = /^-[abcdefghkprsuwxGLNOS]$/;
const FILE_COMPARISON = /^-(nt|ot|ef)$/;
const OTHER_TEST = /^-(n|z|o|t|eq|ne|lt|le|gt|ge|\d+)$/;

/** `-v` is left out: it evaluates an array's subscript, which can run a command. */
function test(call: Call): void {
  const { args, words } = call;
  for (const [index, arg] of args.entries()) {
    const [before = '', after = ''] = [words[index - 1], words[index + 1]];
    const { text } = certain(call, arg);
    if (/^-\w+$/.test(text) && ![FILE_TEST, FILE_COMPARISON, OTHER_TEST].some((known) => known.test(text))) {
      throw call.unproved(`has the test ${code(text)}, which is not known to be harmless`);
    }
    if (FILE_TEST.test(before) || FILE_COMPARISON.test(before) || FILE_COMPARISON.test(after)) call.touch(arg, 'names');
  }
}

/** `-v` and `%n` set a variable. */
function printf(call: Call): void {
  const [format] = call.words[0] === '--' ? call.args.slice(1) : call.args;
  if (!format) return;
  const rest = certain(call, format).text.replace(/%[-+ #0']*[\d*]*(\.[\d*]*)?[%sdiuxXofeEgGcbq]/g, '');
  if (call.words[0]?.startsWith('-v') || rest.includes('%')) throw call.unproved('may set a variable');
}

function set(call: Call): void {
  const isHarmless = /^([-+]([eux]+|[eux]*o (pipefail|errexit|nounset|xtrace)) )+$/.test(`${call.words.join(' ')} `);
  if (!isHarmless) throw call.unproved('changes how later commands run, or prints the environment');
}

const DATE = optionTable('-uR -I? -d= --date= --utc --iso-8601? --rfc-3339= --rfc-email');

function date(call: Call): void {
  if (scan(call, DATE).operands.some(({ text }) => !text.startsWith('+'))) throw call.unproved('may set the clock');
}

const LOOKUP = optionTable('-aptPvV');

function lookUp(call: Call): void {
  for (const operand of scan(call, LOOKUP).operands) if (operand.text.includes('/')) call.touch(operand, 'names');
}

function command(call: Call): void {
  if (!/^-[vV]$/.test(call.words[0] ?? '')) throw call.unproved('runs another program');
  lookUp(call);
}

const echo: Inspector = (call) => {
  const { args, words } = call;
  if (
    args.every((arg) => arg.known) &&
    !words[0]?.startsWith('-') &&
    !args.some((arg) => arg.loose && /^-|\s/.test(arg.text))
  ) {
    call.rehearse = () => Promise.resolve(`${words.join(' ')}\n`);
  }
};

/** The locale is left out: it changes which files a later search matches. */
const HARMLESS_EXPORT = /^((GIT_)?PAGER=cat|(CI|NO_COLOR|FORCE_COLOR|NODE_ENV|RUST_BACKTRACE|PYTHONUNBUFFERED)=\w*)$/;

function exportVariables(call: Call): void {
  if (call.args.length === 0 || !call.words.every((word) => HARMLESS_EXPORT.test(word)))
    throw call.unproved('changes how later commands run, or prints the environment');
}

/** A count would leave outer loops too. */
function leaveRound(call: Call): void {
  if (call.args.length > 0) throw call.unproved('leaves more than one loop');
}

const nothing: Inspector = () => {};

/** bash runs these itself, whatever is on the PATH. */
export const BUILTINS: Record<string, Inspector> = {
  echo,
  printf,
  test,
  set,
  command,
  export: exportVariables,
  continue: leaveRound,
  break: leaveRound,
  '[': test,
  type: lookUp,
  pwd: nothing,
  true: nothing,
  false: nothing,
  exit: nothing,
  wait: (call) => void scan(call, optionTable()),
  ':': nothing,
};

export const SMALL_PROGRAMS: Record<string, Inspector> = { date, which: lookUp };
