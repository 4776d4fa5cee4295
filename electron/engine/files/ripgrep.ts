import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { pacer } from '../../base/pace.ts';
import { isInside } from '../../base/paths.ts';
import { endsInTime } from '../../base/timeout.ts';
import { ignoreFilter } from './ignore-rules.ts';
import { statIfExists } from './read.ts';

const SEARCH_SECONDS = 30;

export interface Search {
  root: string;
  /** The folder or file to search, resolved. */
  path: string;
  signal?: AbortSignal;
  /** For Lathe's own use: `.crushignore` hides files only from the model. */
  skipsCrushignore?: boolean;
}

export interface SearchOutcome {
  /** Why it did not get to the end. */
  stopped?: 'limit' | 'time';
  /** How many paths could not be read. */
  unreadable: number;
}

/** A program cannot start from inside the app's archive, so it is unpacked beside it. */
async function ripgrepPath(): Promise<string> {
  const { rgPath } = await import('@vscode/ripgrep');
  return rgPath.replace(/\.asar(?=[/\\])/, '.asar.unpacked');
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

/**
 * Runs ripgrep, and calls `onRecord` for each piece of output that `record` matches, until it returns false.
 * The pattern's first group is a path. Files that are ignored are left out.
 */
export async function ripgrep(
  { root, path, signal, skipsCrushignore }: Search,
  args: string[],
  record: RegExp,
  onRecord: (file: string, match: RegExpExecArray) => boolean,
): Promise<SearchOutcome> {
  const stats = statIfExists(path);
  if (!stats) throw new Error(`${path} does not exist.`);
  if (!stats.isDirectory() && !stats.isFile()) throw new Error(`${path} is a pipe, socket or device.`);
  const cwd = isInside(root, path) ? root : stats.isDirectory() ? path : dirname(path);

  const flags = ['--no-config', '--hidden', '--null', '--glob=!.git'];
  const ignoreFiles = skipsCrushignore ? [] : ['.crushignore'];
  if (!isInRepository(path)) {
    // With no repository to stop at, ripgrep would obey every .gitignore up to the top of the disk.
    flags.push('--no-require-git', '--no-ignore-parent');
    if (path !== cwd) ignoreFiles.unshift('.gitignore');
  }
  // Spares ripgrep the walk through what the filter would drop anyway.
  if (!skipsCrushignore && path === cwd && statIfExists(join(cwd, '.crushignore'))?.isFile())
    flags.push('--ignore-file=.crushignore');

  const program = await ripgrepPath();
  const isIgnored = ignoreFilter(cwd, path, ignoreFiles);
  const prefix = cwd.endsWith(sep) ? cwd : cwd + sep;
  const target = `.${sep}${relative(cwd, path)}`;
  const child = spawn(program, [...flags, ...args, '--', target], {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });

  let stopped: SearchOutcome['stopped'];
  const stop = (why: typeof stopped) => {
    stopped ??= why;
    child.kill();
  };
  let pending = '';
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (errors += errors.length < 2 ** 16 ? text : ''));
  const pace = pacer();
  const read = async () => {
    for await (const text of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      pending += text;
      let used = 0;
      for (const match of pending.matchAll(record)) {
        if (stopped) break;
        used = match.index + match[0].length;
        const file = prefix + match[1]!.slice(2);
        if (!isIgnored(file) && !onRecord(file, match)) stop('limit');
      }
      pending = pending.slice(used);
      await pace();
    }
  };
  const closed = Promise.all([once(child, 'close'), read()]);
  if (!(await endsInTime(closed, { ms: SEARCH_SECONDS * 1000 }))) stop('time');
  await closed;

  const lines = errors.split('\n');
  const isAboutPath = (line: string) => /^rg: \.[/\\]|^rg: \/|^rg: \.crushignore/.test(line);
  if (
    child.exitCode === 2 &&
    errors.startsWith('rg: ') &&
    !isAboutPath(errors) &&
    !errors.includes('No files were searched')
  ) {
    throw new Error(`The pattern was not accepted: ${errors.slice(4, 1000).trim()}`);
  }
  return { stopped, unreadable: lines.filter((line) => isAboutPath(line) && line.includes('os error')).length };
}

/** Sentences on what a search did not get to. */
export function searchNotes({ stopped, unreadable }: SearchOutcome): string[] {
  return [
    ...(stopped === 'time' ? [`The search was stopped after ${SEARCH_SECONDS} seconds. Give a narrower path.`] : []),
    ...(stopped === 'limit' ? ['The search was stopped early, so there may be more.'] : []),
    ...(unreadable > 0 ? [`${unreadable} of the paths could not be read.`] : []),
  ];
}
