// Runs a crushrc in bash, with a function for each of Crush's commands that only reports how it was called.
import { dirname } from 'node:path';
import type { ConfigProblem } from '#shared/config.ts';
import type { JsonObject } from '#shared/json.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import type { Environment } from '../../../base/context.ts';
import { rememberNamedSecrets } from '../../../base/known-secrets.ts';
import { runScript } from '../../terminal/run-script.ts';
import { ConfigError, type Parsed, problemAt } from '../parse.ts';
import { fileSchema } from '../schema.ts';
import { COMMANDS } from './commands.ts';

const SECONDS = 30;
const MAX_NOTES = 10;
const LAST_LINE_REACHED = 'end';

/**
 * One line, so that bash numbers the file's lines from 1. The file comes on standard input: what runs is then the
 * text that was trusted, and its keys are on no command line. A report is: count, source, line, command, arguments.
 */
const RUNNER = [
  'lathe_line=$LINENO',
  'exec 9>&1 >/dev/null',
  'lathe_report() { printf "%s\\0" $# "${BASH_SOURCE[2]-}" "${BASH_LINENO[1]-}" "$@" >&9; }',
  ...COMMANDS.keys().map((name) => `${name}() { lathe_report ${name} "$@"; }`),
  'model() { case $#/${1-} in 1/large) echo "${lathe_large-}"; return;; 1/small) echo "${lathe_small-}"; return;; ' +
    '*/large) lathe_large=$2;; */small) lathe_small=$2;; esac; lathe_report model "$@"; }',
  // The bash of macOS counts lines from 0.
  'eval "$([ $lathe_line = 1 ] || echo; command -p cat)"',
  'lathe_status=$?',
  `lathe_report ${LAST_LINE_REACHED}`,
  'exit $lathe_status',
].join('; ');

function* callsIn(output: string) {
  const fields = output.split('\0');
  for (let at = 0; Number(fields[at]) > 0; at += 3 + Number(fields[at])) {
    const [source, line, name = '', ...words] = fields.slice(at + 1, at + 3 + Number(fields[at]));
    yield { source, line: Number(line) || undefined, name, words };
  }
}

/** What bash itself has said about a line, such as "command not found". */
function complaintsIn(stderr: string, file: string): ConfigProblem[] {
  return [...stderr.matchAll(/^(.+?): (?:eval: )?line (\d+): (?!`)(.*)/gm)].map(([whole, source, line, cause = '']) =>
    source === file
      ? problemAt(file, Number(line), `${visible(ellipsize(cause, 200))}.`)
      : problemAt(file, undefined, `${visible(ellipsize(whole, 300))}.`),
  );
}

/** Bash takes each of these for a part of a word, so that `permissions deny “bash”` would deny nothing. */
const SLIPS: [RegExp, string][] = [
  [/[‘’“”]/, 'Bash takes straight quotes, and these are curly.'],
  [/[\u00a0\u202f\u200b\ufeff]/, 'This line holds a no-break or invisible space. Type a plain one.'],
  [/\\[ \t]+$/, 'A space follows the backslash, so the command does not go on in the next line.'],
];
const QUOTED_OR_COMMENT = /\\\S|'[^']*'|"(?:\\[^]|[^"\\])*"|(?<!\S)#.*|<<-?\s*['"]?(\w+)[^]*?\n\t*\1$/gm;

function checkText(file: string, text: string): void {
  const refuse = (within: string, pattern: RegExp, cause: string) => {
    const line = within.split('\n').findIndex((one) => pattern.test(one)) + 1;
    if (line > 0) throw new ConfigError(file, line, cause);
  };
  // oxlint-disable-next-line no-control-regex -- Every other byte of such a file is NUL.
  refuse(text, /\0/, 'This looks like UTF-16 without a byte order mark. Save the file as UTF-8.');
  refuse(text.replace(/^[ \t]*#.*/gm, ''), /\ufffd/, 'This text is not valid UTF-8. Save the file as UTF-8.');
  const bare = text.replace(QUOTED_OR_COMMENT, (part) => part.replace(/./g, 'x'));
  for (const [pattern, cause] of SLIPS) refuse(bare, pattern, cause);
}

/** Throws a `ConfigError` that names the cause. */
export async function runCrushrc(file: string, text: string, env: Environment, signal: AbortSignal): Promise<Parsed> {
  checkText(file, text);
  const request = { script: RUNNER, args: [file], cwd: dirname(file), env, input: text, seconds: SECONDS, signal };
  const { code, stdout, stderr } = await runScript(request).catch((error: unknown) => {
    throw new ConfigError(file, undefined, `The file did not run to its end. ${messageOf(error)}`);
  });
  const calls = [...callsIn(stdout)];
  const notes = complaintsIn(stderr, file);
  // A last line such as `[[ -f more ]] && source more` leaves a status of 1, and is no fault.
  if (code !== 0 && !(code === 1 && !stderr && calls.at(-1)?.name === LAST_LINE_REACHED)) {
    const said = stderr && `: ${visible(stderr.slice(-300))}`;
    const { line, cause = `The file ended with exit code ${code}${said}.` } = notes.at(-1) ?? {};
    throw new ConfigError(file, line, cause);
  }

  const written: JsonObject = {};
  for (const { source, line, name, words } of calls) {
    const at = (cause: string) =>
      source ? problemAt(file, undefined, `${visible(source)}, line ${line}: ${cause}`) : problemAt(file, line, cause);
    try {
      COMMANDS.get(name)?.(written, words, (cause) => notes.push(at(cause)));
    } catch (error) {
      const problem = at(messageOf(error));
      throw new ConfigError(file, problem.line, problem.cause);
    }
  }
  const settings = fileSchema.parse(written, { jitless: true });
  // These may have come from a password manager, so they stand in no file from which Lathe would learn of them.
  for (const { api_key } of Object.values(settings.providers ?? {})) {
    if (!api_key?.startsWith('$')) rememberNamedSecrets({ api_key });
  }
  return { settings, notes: notes.slice(0, MAX_NOTES) };
}
