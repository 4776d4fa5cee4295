import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import type { WorkspaceContext } from '../../base/context.ts';
import { displayPath, isInside, programFolders, resolvePath } from '../../base/paths.ts';
import { errorCode, ignoreSystemError } from '../../base/system-errors.ts';
import { endsInTime } from '../../base/timeout.ts';

const MAX_SECONDS = 120;
const ABANDONED_MS = 24 * 60 * 60 * 1000;

/** Left out even where no .gitignore says so: they are large, and made again by an install. */
const ALWAYS_IGNORED = ['node_modules/', '.venv/', '__pycache__/', '.lathe-*.tmp'];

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

/**
 * Git, on the project's files but with a directory of its own. It reads none of the user's settings, hooks or
 * filters. Each instance has its own index, which starts as the one that the last instance left.
 */
export class PrivateGit {
  readonly #context: WorkspaceContext;
  readonly #folder: string;
  readonly #index: string;
  readonly #closing = new AbortController();

  constructor(context: WorkspaceContext, folder: string) {
    this.#context = context;
    this.#folder = folder;
    this.#index = join(folder, `index-${randomUUID()}`);
  }

  /** Makes the directory if need be. False when there is no index yet, so that every file is new to it. */
  prepare(): boolean {
    if (existsSync(this.#index)) return true;
    const { root } = this.#context;
    const at = (name: string) => join(this.#folder, name);
    for (const name of ['objects', 'refs', 'info']) mkdirSync(at(name), { recursive: true });
    const dataDir = resolvePath(root, this.#context.dataDir);
    const own = isInside(root, dataDir) ? [`/${displayPath(root, dataDir).replace(/[*?[\\]/g, '\\$&')}/`] : [];
    const files = {
      config: CONFIG,
      // This file outranks every .gitattributes, so bytes are stored as they are.
      'info/attributes': '* -text -eol -filter -ident -working-tree-encoding\n',
      'info/exclude': [...ALWAYS_IGNORED, ...own, ''].join('\n'),
      HEAD: 'ref: refs/heads/none\n',
    };
    for (const [name, text] of Object.entries(files)) if (!existsSync(at(name))) writeFileSync(at(name), text);
    for (const name of readdirSync(this.#folder)) {
      if (name.startsWith('index-') && statSync(at(name)).ctimeMs < Date.now() - ABANDONED_MS) rmSync(at(name));
    }
    try {
      // Git replaces an index whole, so a link serves as a copy. It also keeps the time, which git relies on.
      linkSync(at('index'), this.#index);
      return true;
    } catch (error) {
      // There is no index yet, or the file system has no hard links.
      ignoreSystemError(error);
      return false;
    }
  }

  async run(args: string[], input = ''): Promise<Buffer> {
    const { PATH, Path, SystemRoot } = await this.#context.environment();
    const child = spawn('git', args, {
      cwd: this.#context.root,
      env: {
        PATH: programFolders(this.#context.root, PATH ?? Path).join(delimiter),
        SystemRoot,
        GIT_DIR: this.#folder,
        GIT_WORK_TREE: this.#context.root,
        GIT_INDEX_FILE: this.#index,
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
      child.on('close', resolve).on('error', (error) => {
        const isMissing = errorCode(error) === 'ENOENT' && existsSync(this.#context.root);
        reject(isMissing ? new Error('git is not installed') : error);
      });
    });
    if (!(await endsInTime(closed, { ms: MAX_SECONDS * 1000 }))) child.kill();
    const status = await closed;
    if (status === null) throw new OverBudget(`git did not finish within ${MAX_SECONDS} seconds`);
    if (status !== 0) throw new Error(`git failed: ${errors.trim().split('\n').at(-1)}`);
    return Buffer.concat(output);
  }

  /** The output's NUL-ended fields. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.run(args)).toString().split('\0').slice(0, -1);
  }

  async blobs(ids: string[]): Promise<Buffer[]> {
    if (ids.length === 0) return [];
    const output = await this.run(['cat-file', '--batch'], `${ids.join('\n')}\n`);
    let at = 0;
    return ids.map(() => {
      const start = output.indexOf('\n', at) + 1;
      const size = /^\w+ blob (\d+)\n/.exec(output.toString('latin1', at, start))?.[1];
      if (size === undefined) throw new Error('the snapshot has lost a file');
      at = start + Number(size) + 1;
      return output.subarray(start, at - 1);
    });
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
    if (existsSync(this.#index)) renameSync(this.#index, join(this.#folder, 'index'));
    // A rename between two links to one file leaves both.
    rmSync(this.#index, { force: true });
  }
}
