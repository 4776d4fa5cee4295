// Lathe's own faults, for a bug report. Nothing of a chat belongs here.
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { ellipsize } from '#shared/text.ts';
import { maskKnownSecrets, SECRET_MASK } from './known-secrets.ts';

const MAX_FILE_BYTES = 2 ** 20;
const MAX_ENTRY_LENGTH = 8000;
const MAX_CAUSES = 4;

/** How secrets look when Lathe has never seen their values. The first group of each is the text to keep. */
const SECRET_SHAPES = [
  // A URL's user and password, then its query and fragment.
  /(:\/\/)[^\s/]+(?=@)/g,
  /(:\/\/[^\s?#]*[?#])[^\s"'<>)]+/g,
  /(\b(?:bearer|basic)\s+)[\w.~+/=-]{8,}/gi,
  // An assignment, a header or a JSON property.
  /((?:api[_-]?key|_key|token|secret|password|passwd|cookie)["']?(?:=|: ?))(?:"[^"\n]*"|'[^'\n]*'|[^\s"']{8,})/gi,
  // The prefixes of well-known services' keys, and of JSON Web Tokens.
  /(^|[^\w-])(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza|AKIA|eyJ)[\w.-]{16,}/g,
];

let file: string | undefined;

export const logFile = (dataDir: string): string => join(dataDir, 'logs/lathe.log');

export function startLog(dataDir: string): void {
  file = logFile(dataDir);
}

/** An error's own properties stay out, since a client's error can hold the whole request. */
function describe(error: unknown, depth = 0): string {
  if (typeof error === 'string') return error;
  if (!(error instanceof Error)) return inspect(error, { depth: 0 });
  const causes: unknown[] = error instanceof AggregateError ? error.errors : error.cause ? [error.cause] : [];
  // Causes can form a cycle.
  const shown = causes.slice(0, MAX_CAUSES - depth).map((cause) => describe(cause, depth + 1));
  return [error.stack ?? error.message, ...shown].join('\nCaused by: ');
}

function clean(text: string): string {
  // Known values are masked before the text is cut, since half a secret would no longer be recognised.
  const short = ellipsize(maskKnownSecrets(text), MAX_ENTRY_LENGTH);
  const masked = SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${SECRET_MASK}`), short);
  // Only an entry's first line starts at the margin, and nothing in the file can steer a terminal.
  return masked.replace(/[^\P{Cc}\n\t]/gu, '').replaceAll('\n', '\n  ');
}

/** `what` says what failed, as in "Removing old snapshots". */
export function logError(what: string, error: unknown): void {
  if (!file) return;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(file, `${file}.1`);
    const entry = clean(`${what}: ${describe(error)}`);
    appendFileSync(file, `${new Date().toISOString()} ${entry}\n`, { mode: 0o600 });
  } catch {
    // With a full or read-only disk there is nowhere left to tell of it.
  }
}

/** For `.catch()`, where the work goes on without the result. */
export const logFailure =
  (what: string) =>
  (error: unknown): undefined => {
    logError(what, error);
  };

/** Logs each exception and rejection that nothing caught. The process goes on, unless `then` ends it. */
export function handleUncaughtErrors(then: (error: unknown) => void): void {
  const handle = (what: string) => (error: unknown) => {
    logError(what, error);
    then(error);
  };
  process.on('uncaughtException', handle('Uncaught exception'));
  process.on('unhandledRejection', handle('Unhandled rejection'));
}
