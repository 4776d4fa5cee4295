import { spawn } from 'node:child_process';
import { basename, dirname, isAbsolute, posix, resolve as joinPath } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { code } from '#shared/rule-words.ts';
import type { Environment } from '../../../base/context.ts';
import { findProgram } from '../../../base/find-program.ts';
import { linksFrom } from '../../../base/links.ts';
import { isInside, resolvePath } from '../../../base/paths.ts';
import { isSecret } from '../../../base/secret-names.ts';
import { fromGitBashPath } from '../../../base/windows.ts';
import type { Access, Arg, Use } from '../steps.ts';

const REHEARSAL_MS = 5000;
const REHEARSAL_LENGTH = 16_000_000;

export interface Surroundings {
  root: string;
  /** Folders that may be read unasked, and so may be looked into while judging. */
  readable: string[];
  env: Environment;
  /** What the bash 3.2 of macOS may run. */
  oldBashRuns?: 'commands' | 'inner scripts';
  /** Whether a file in those folders is a secret, or denied. */
  isGuarded(path: string): boolean;
}

/** What flows through a pipe. */
export interface Stream {
  /** As much of it as the command's text gives away. */
  guess: string;
  /** Finds out every line that it could hold. Absent when that cannot be known. */
  rehearse?: () => Promise<string>;
}

/** Thrown with the reason why a program could not be proved harmless. */
export class Unproved extends Error {}

/** To prove more, the analysis would itself have to read outside the project. */
export class OutOfBounds extends Unproved {}

/** Returns if the call changes nothing, having noted each path that it reads. Throws `Unproved` otherwise. */
export type Inspector = (call: Call) => void | Promise<void>;

/** The file that a process in `cwd` would open. */
export function locate(cwd: string, text: string): string {
  // These lead elsewhere in each process, so Lathe's own view of them says nothing.
  if (/^\/(proc|dev)\//.test(posix.normalize(text)) && !text.includes('..')) return posix.normalize(text);
  if (/(^|\/)(proc\/+(\.\/+)*(self|thread-self)|dev\/+fd)\//.test(text)) return '/proc/self';
  const path = process.platform === 'win32' ? fromGitBashPath(text) : text;
  return resolvePath(cwd, isAbsolute(path) ? path : `./${path}`);
}

/** The file that `text` names for a process in `cwd`, and the links on the way. */
export function reach(cwd: string, text: string): Pick<Access, 'path' | 'links'> {
  const path = locate(cwd, text);
  return path === joinPath(cwd, text)
    ? { path }
    : { path, links: linksFrom(cwd, isAbsolute(text) ? text : `./${text}`) };
}

/** One run of a program, under inspection. */
export class Call {
  readonly program: Arg;
  readonly name: string;
  readonly args: Arg[];
  readonly surroundings: Surroundings;
  readonly stdin: Stream | undefined;
  readonly accesses: Access[] = [];
  cwd: string;
  /** Set by an inspector whose program prints the same lines whenever it runs. */
  rehearse: Stream['rehearse'];

  constructor(program: Arg, args: Arg[], cwd: string, surroundings: Surroundings, stdin?: Stream) {
    this.program = program;
    this.name = program.text.slice(program.text.lastIndexOf('/') + 1);
    this.args = args;
    this.cwd = cwd;
    this.surroundings = surroundings;
    this.stdin = stdin;
  }

  get words(): string[] {
    return this.args.map((arg) => arg.text);
  }

  /** Whether all that it has touched so far may be read unasked, secrets aside. */
  get isInBounds(): boolean {
    const paths = [locate(this.cwd, '.'), ...this.accesses.map(({ path }) => path)];
    return paths.every((path) => this.surroundings.readable.some((folder) => isInside(folder, path)));
  }

  /** `unproved('runs a program')` reads "`find` runs a program." */
  unproved(predicate: string): Unproved {
    return new Unproved(`${code(this.name)} ${predicate}.`);
  }

  touch(target: Arg | string, use: Use, how: Pick<Access, 'change' | 'to' | 'isGuess'> = {}): string {
    const { text, span } = typeof target === 'string' ? { ...this.program, text: target } : target;
    const { path, links } = reach(this.cwd, text);
    if (path !== '/dev/null') this.accesses.push({ path, links, use, span, ...how });
    return path;
  }

  /** A write to a folder's entry itself, which is not followed if it is a link. */
  touchName({ text, span }: Arg, how: Pick<Access, 'change' | 'to' | 'isGuess'>): void {
    const { path, links } = reach(this.cwd, dirname(text));
    this.accesses.push({ path: joinPath(path, basename(text)), links, use: 'write', span, ...how });
  }

  async touchAll(paths: string[], use: Use): Promise<void> {
    for (const [index, path] of [...new Set(paths)].entries()) {
      if (index % 300 === 299) await setImmediate();
      this.touch(path, use);
    }
  }

  /** Lets a later `xargs` learn what this very command prints. */
  allowRehearsal(): void {
    this.rehearse = async () => {
      if (this.accesses.some(({ path, use }) => use !== 'names' && isSecret(path)))
        throw this.unproved('reads a secret');
      return this.run(this.name, this.words);
    };
  }

  /** Runs a read-only program to learn what the command would read. Its output goes to nobody else. */
  async run(name: string, args: string[], input?: string): Promise<string> {
    return (await this.#start(name, args, input)).output;
  }

  /** The names that `listing`, a variant of the command, prints. If that fails, so must the command as `written`. */
  async listNames(listing: string[], written: string[]): Promise<string[]> {
    const { output, failed } = await this.#start(this.name, listing);
    if (failed && !output && (await this.run(this.name, written)))
      throw this.unproved('could not be checked for secrets');
    return splitNames(output);
  }

  #start(name: string, args: string[], input?: string): Promise<{ output: string; failed: boolean }> {
    const { root, env } = this.surroundings;
    if (!this.isInBounds) throw new OutOfBounds(`${code(this.name)} reaches outside the project.`);
    const found = findProgram(name, this.cwd, root, env);
    if (found?.isProjects) throw new Unproved(`The project supplies its own ${code(name)}.`);
    if (!found && (name !== this.name || process.platform === 'win32')) throw this.unproved('could not be checked');
    if (!found) return Promise.resolve({ output: '', failed: false });
    return new Promise((resolve, reject) => {
      const child = spawn(found.path, args, {
        cwd: this.cwd,
        env,
        stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'ignore'],
        timeout: REHEARSAL_MS,
        killSignal: 'SIGKILL',
      });
      let output = '';
      // A program may exit without reading all of its input.
      child.stdin?.on('error', () => {}).end(input);
      child.stdout?.setEncoding('utf8').on('data', (text: string) => {
        output += text;
        if (output.length > REHEARSAL_LENGTH) child.kill('SIGKILL');
      });
      child.on('error', () => reject(this.unproved('could not be checked')));
      child.on('close', (status, signal) => {
        if (signal || output.length > REHEARSAL_LENGTH) reject(this.unproved('reads too much to check it for secrets'));
        // A search that finds nothing ends with 1.
        else resolve({ output, failed: status !== 0 && status !== 1 });
      });
    });
  }
}

export const splitNames = (output: string): string[] => output.split('\0').filter(Boolean);
