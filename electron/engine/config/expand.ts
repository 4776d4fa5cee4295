import { spawn } from 'node:child_process';
import { ellipsize } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import type { Environment } from '../../base/context.ts';
import { sendSignal } from '../../base/send-signal.ts';
import { endsInTime } from '../../base/timeout.ts';
import { findBash } from '../terminal/bash.ts';

/** Long enough to unlock a password manager. */
const COMMAND_SECONDS = 60;
const MAX_OUTPUT = 64 * 1024;
/** Short enough for access tokens, which expire. */
const REUSE_MS = 5 * 60_000;

const REFERENCE = /\\\$|\$([A-Za-z_]\w*)|\$[({]/;

export class UnsetVariable extends Error {}

/** The offset of the bracket that closes the one at `open`. Quotes count in a command only. */
function closingOf(text: string, open: number): number {
  const [opener, closer] = text[open] === '(' ? '()' : '{}';
  let depth = 0;
  let quote = '';
  for (let at = open; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\' && quote !== "'") at++;
    else if (quote) quote = character === quote ? '' : quote;
    else if (opener === '(' && `"'`.includes(character)) quote = character;
    else if (character === opener) depth++;
    else if (character === closer && --depth === 0) return at;
  }
  throw new Error(`A $${opener} in your settings is never closed. Write \\\\$ for a plain dollar sign.`);
}

/** Where and with what a command runs, if not as usual. */
type Confine = (command: string, env: Environment) => { cwd: string; env: Environment } | undefined;

/** Fills in `$VAR`, `${VAR}`, `${VAR:-default}`, `${VAR:+other}`, `${VAR:?message}` and `$(command)`. What is filled in is not read again. */
export class Expander {
  readonly #cwd: string;
  readonly #environment: () => Promise<Environment>;
  readonly #confine: Confine;
  readonly #seconds: number;
  readonly #outputs = new Map<string, { output: Promise<string>; until: number }>();
  readonly #running = new Set<(cause: string) => void>();

  constructor(
    cwd: string,
    environment: () => Promise<Environment>,
    seconds = COMMAND_SECONDS,
    confine: Confine = () => undefined,
  ) {
    this.#confine = confine;
    this.#cwd = cwd;
    this.#environment = environment;
    this.#seconds = seconds;
  }

  async expand(value: string): Promise<string> {
    let done = '';
    let rest = value;
    for (let match; (match = REFERENCE.exec(rest));) {
      const [found, name] = match;
      let end = match.index + found.length;
      done += rest.slice(0, match.index);
      if (found === '\\$') done += '$';
      else if (name) done += await this.#variable(name);
      else {
        const inner = rest.slice(end, closingOf(rest, end - 1));
        done += await (found === '$(' ? this.#output(inner) : this.#variable(inner));
        end += inner.length + 1;
      }
      rest = rest.slice(end);
    }
    return done + rest;
  }

  close(): void {
    for (const stop of this.#running) stop('was stopped');
  }

  async #variable(reference: string): Promise<string> {
    const [, name, operator, word = ''] = /^([A-Za-z_]\w*)(?:(:?[-+?])(.*))?$/s.exec(reference) ?? [];
    if (!name) throw new Error(`\${${visible(reference)}} in your settings is not a variable that Lathe can expand.`);
    const environment = new Map([...Object.entries(await this.#environment()), ['PWD', this.#cwd]]);
    const value = environment.get(name);
    const isSet = value !== undefined && (value !== '' || !operator?.startsWith(':'));
    if (operator?.endsWith('+')) return isSet ? this.expand(word) : '';
    if (isSet) return value;
    if (operator?.endsWith('-')) return this.expand(word);
    const message = `$${name} is not set in the environment${word ? `: ${visible(word)}` : ', and your settings use it.'}`;
    throw operator ? new Error(message) : new UnsetVariable(message);
  }

  #output(command: string): Promise<string> {
    const known = this.#outputs.get(command);
    if (known && known.until > performance.now()) return known.output;
    const output = this.#environment().then((env) => this.#run(command, env));
    this.#outputs.set(command, { output, until: performance.now() + REUSE_MS });
    output.catch(() => this.#outputs.delete(command));
    return output;
  }

  async #run(command: string, env: Environment): Promise<string> {
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    const detached = process.platform !== 'win32';
    const child = spawn(findBash(env), ['-c', command], {
      cwd: this.#cwd,
      env,
      ...this.#confine(command, env),
      detached,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const fail = (cause: string) =>
      reject(new Error(`$(${visible(ellipsize(command, 200))}) in your settings ${cause}.`));
    const stop = (cause: string) => {
      fail(cause);
      if (child.pid) sendSignal(detached ? -child.pid : child.pid, 'SIGKILL');
    };
    let output = '';
    let errors = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if (output.length + text.length > MAX_OUTPUT) stop('printed more than 64 kB');
      else output += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-300)));
    child.on('error', (error) => fail(`could not start: ${error.message}`));
    child.on('close', (status) => {
      if (status === 0) resolve(output.trim());
      else fail(`failed with exit code ${status}${errors.trim() && `: ${visible(errors.trim())}`}`);
    });
    this.#running.add(stop);
    const ended = promise.finally(() => this.#running.delete(stop));
    if (!(await endsInTime(ended, { ms: this.#seconds * 1000 }))) stop(`took more than ${this.#seconds} seconds`);
    return ended;
  }
}
