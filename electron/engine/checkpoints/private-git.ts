import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import type { WorkspaceContext } from '../../base/context.ts';
import { firstInstalled } from '../../base/find-program.ts';
import { programFolders } from '../../base/paths.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { endsInTime } from '../../base/timeout.ts';

const MAX_SECONDS = 120;
const MAX_ATTEMPTS = 3;
const ABANDONED_MS = 24 * 60 * 60 * 1000;

const CONFIG = `[core]
repositoryformatversion = 0
filemode = ${process.platform !== 'win32'}
symlinks = true
longpaths = true
protectNTFS = ${process.platform === 'win32'}
compression = 1
fsync = none
`;

/** The project is too large for snapshots, which trying again will not mend. */
export class OverBudget extends Error {}

class Killed extends Error {}

/**
 * Git, on the project's files but with a directory of its own. It reads none of the user's settings, hooks or
 * filters. Each instance has its own index, which starts as the one that the last instance left.
 */
export class PrivateGit {
  readonly index: string;
  readonly objectsFolder: string;
  readonly #context: WorkspaceContext;
  readonly #folder: string;
  readonly #closing = new AbortController();

  constructor(context: WorkspaceContext, folder: string) {
    this.#context = context;
    this.#folder = folder;
    this.index = join(folder, `index-${randomUUID()}`);
    this.objectsFolder = join(folder, 'objects');
  }

  get hasIndex(): boolean {
    return existsSync(this.index);
  }

  /** Makes the directory if need be. False when no earlier instance has left an index. */
  prepare(): boolean {
    const at = (name: string) => join(this.#folder, name);
    for (const name of ['objects/pack', 'refs', 'info']) mkdirSync(at(name), { recursive: true, mode: 0o700 });
    // It will hold copies of `.env` and the like, and may have been made open to others.
    chmodSync(this.#folder, 0o700);
    const files = {
      config: CONFIG,
      // This file outranks every .gitattributes, so bytes are stored as they are.
      'info/attributes': '* -text -eol -filter -ident -working-tree-encoding\n',
      HEAD: 'ref: refs/heads/none\n',
    };
    for (const [name, text] of Object.entries(files)) if (!existsSync(at(name))) writeFileSync(at(name), text);
    for (const name of readdirSync(this.#folder)) {
      if (name.startsWith('index-') && statSync(at(name)).ctimeMs < Date.now() - ABANDONED_MS) rmSync(at(name));
    }
    try {
      // Git replaces an index whole, so a link serves as a copy. It also keeps the time, which git relies on.
      linkSync(at('index'), this.index);
      return true;
    } catch (error) {
      // There is no index yet, or the file system has no hard links.
      ignoreSystemError(error);
      return false;
    }
  }

  async run(args: string[], input = ''): Promise<Buffer> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#runOnce(args, input);
      } catch (error) {
        // Git maps a file into memory to compare it, and is killed if the file shrinks meanwhile.
        if (!(error instanceof Killed)) throw error;
        rmSync(`${this.index}.lock`, { force: true });
        if (attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  async #runOnce(args: string[], input: string): Promise<Buffer> {
    const { PATH, SystemRoot } = await this.#context.environment();
    const folders = programFolders(this.#context.root, PATH);
    // By its path: Windows would look for a bare name in the project first.
    const git = firstInstalled(['git'], folders, this.#context.root);
    if (!git) throw new Error('git is not installed');
    const child = spawn(git, args, {
      cwd: this.#context.root,
      env: {
        PATH: folders.join(delimiter),
        SystemRoot,
        GIT_DIR: this.#folder,
        GIT_WORK_TREE: this.#context.root,
        GIT_INDEX_FILE: this.index,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: '/dev/null',
        GIT_ATTR_NOSYSTEM: '1',
      },
      signal: this.#closing.signal,
      windowsHide: true,
    });
    const output: Buffer[] = [];
    let errors = '';
    child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-1000)));
    // If git ends before it has read everything, its status says why.
    child.stdin.on('error', () => {}).end(input);
    const closed = new Promise((resolve, reject) => {
      child.on('close', resolve).on('error', reject);
    });
    if (!(await endsInTime(closed, { ms: MAX_SECONDS * 1000 }))) child.kill();
    const status = await closed;
    if (child.killed) throw new OverBudget(`git did not finish within ${MAX_SECONDS} seconds`);
    if (status === null) throw new Killed(`git was ended by ${child.signalCode}`);
    if (status !== 0) throw new Error(`git failed: ${errors.trim().split('\n').at(-1)}`);
    return Buffer.concat(output);
  }

  /** The output's NUL-ended fields. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.run(args)).toString().split('\0').slice(0, -1);
  }

  /** NaN for a blob that is missing. */
  async sizes(ids: string[]): Promise<number[]> {
    if (ids.length === 0) return [];
    const output = await this.run(['cat-file', '--batch-check=%(objectsize)', '--buffer'], `${ids.join('\n')}\n`);
    return output.toString().split('\n', ids.length).map(Number);
  }

  /** By id, less those that are missing. */
  async blobs(ids: string[]): Promise<Map<string, Buffer>> {
    const blobs = new Map<string, Buffer>();
    if (ids.length === 0) return blobs;
    const output = await this.run(['cat-file', '--batch', '--buffer'], `${[...new Set(ids)].join('\n')}\n`);
    for (let at = 0; at < output.length;) {
      const start = output.indexOf('\n', at) + 1;
      const [id = '', , size] = output.toString('latin1', at, start).split(' ');
      at = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) blobs.set(id, output.subarray(start, at - 1));
    }
    return blobs;
  }

  erase(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  get isStopped(): boolean {
    return this.#closing.signal.aborted;
  }

  stop(): void {
    this.#closing.abort();
  }

  /** Leaves the index for the next instance. */
  handOver(): void {
    if (existsSync(this.index)) renameSync(this.index, join(this.#folder, 'index'));
    // A rename between two links to one file leaves both.
    rmSync(this.index, { force: true });
  }
}
