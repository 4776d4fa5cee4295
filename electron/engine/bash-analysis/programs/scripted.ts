// Programs that take a script, which is harmless only in the part of its language that merely prints.
import type { Call } from './call.ts';
import { certain, leadingText, optionTable, scan } from './options.ts';

const SED = optionTable('-nErsuz -e= --expression= --quiet --silent --regexp-extended --null-data --posix');

const SED_DELIMITERS = '/|#,@:!_%';

/** A regular expression up to its delimiter. */
const sedRegex = (delimiter: string) => String.raw`(?:\\.|\[\^?\]?(?:\[:\w+:\]|[^\]\[\n])*\]|[^\\\[\n${delimiter}])*`;
/** A sed that ends the expression at a delimiter in brackets fails on it, but may first open the file of a `w`. */
function isAmbiguous(script: string): boolean {
  const marks = Array.from(SED_DELIMITERS).filter((mark) => mark === '/' || script.includes(`s${mark}`));
  return new RegExp(String.raw`\[[^\]]*[${marks.join('')}].*w`, 's').test(script.replace(/\[:\w+:\]/g, ''));
}
const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|[+~]\d+|/${sedRegex('/')}/I?)`;
const SED_SUBSTITUTIONS = Array.from(SED_DELIMITERS, (mark) => {
  const delimiter = `[${mark}]`;
  return String.raw`s${delimiter}${sedRegex(mark)}${delimiter}(?:\\.|[^\\\n${mark}])*${delimiter}[gpiI\d]*`;
});
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${SED_ADDRESS}(?: *, *${SED_ADDRESS})?)?[ !]*` +
    String.raw`(?:\{|(?:[pPdDnNgGhHxlqQ=}]|${SED_SUBSTITUTIONS.join('|')}) *(?=[;\n}]|$))`,
  'gy',
);
const MAX_SCRIPT_LENGTH = 2000;

export function sed(call: Call): void {
  const scanned = scan(call, SED);
  const [scripts, files] = leadingText(call, scanned, '-e', '--expression');
  // Where options end at the first operand, that operand is the script.
  const [first] = scanned.operands;
  const isEarly = first && scripts.some((script) => script.span.start > first.span.start);
  for (const { text } of scripts) {
    // `[]` and `[^]` open a bracket that holds `]`, which the expression above could also read as closed.
    const isPlain = text.length <= MAX_SCRIPT_LENGTH && !/\[\^?\]/.test(text) && !isAmbiguous(text);
    if (isEarly || !isPlain || !/^[\s;]*$/.test(text.replace(SED_COMMAND, ''))) {
      throw call.unproved('has a script that may write, read or run something');
    }
  }
  for (const file of files) call.touch(file, 'content');
}

const AWK = optionTable('-F= -v=');
const AWK_REACHES_OUT = /print[^;}]*[>|]|system|getline|ENVIRON|ARG[VC]|SYMTAB|PROCINFO|extension|@|\\\r?\n/;

/** A string, or a regular expression in a place where a slash cannot divide. */
const AWK_LITERAL =
  /"(?:\\.|[^"\\\n])*"|(?<=(?:^|[\n(,{};!~&|]) *)\/(?:\\.|\[\^?[^\][/\\\n^][^\][/\\\n]*\]|[^/\\[\n])*\//g;

/** The script less its literals, or all of it if it has something that awk might split up differently. */
function awkCode(script: string): string {
  const rest = script.replace(AWK_LITERAL, ' ');
  return /["/#\\]/.test(rest) ? script.replaceAll(/[;}]/g, ' ') : rest;
}

export function awk(call: Call): void {
  const scanned = scan(call, AWK);
  const [[script], files] = leadingText(call, scanned);
  if (!script) return;
  const texts = [awkCode(script.text.slice(0, MAX_SCRIPT_LENGTH)), ...scanned.values('-v').map(({ text }) => text)];
  if (script.text.length > MAX_SCRIPT_LENGTH || texts.some((text) => AWK_REACHES_OUT.test(text))) {
    throw call.unproved('has a script that may write, read or run something');
  }
  if (call.args.length - call.args.indexOf(script) - 1 !== files.length)
    throw call.unproved('has an option after its script');
  for (const file of files) call.touch(file, 'content');
}

const JQ = optionTable(
  '-acCejMnrRsS --raw-output --compact-output --slurp --sort-keys --null-input --raw-input --exit-status --tab --indent=',
  '--join-output --monochrome-output --version',
);

export function jq(call: Call): void {
  const args = [...call.args];
  // The only options that take two values.
  for (let at = 0; at < args.length; at++) {
    if (args[at]?.text === '--') break;
    if (/^--arg(json)?$/.test(args[at]?.text ?? '')) for (const arg of args.splice(at--, 3)) certain(call, arg);
  }
  const [[filter], files] = leadingText(call, scan(call, JQ, args));
  if (/(?<![.\w]|\.\[")(env|ENV|import|include|modulemeta)\b/.test(filter?.text ?? '')) {
    throw call.unproved('has a filter that may read the environment or other files');
  }
  for (const file of files) call.touch(file, 'content');
}
