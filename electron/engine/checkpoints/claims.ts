// What a command's text says that it changes. A change that it does not account for may be somebody else's.
import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { JsonObject } from '#shared/json.ts';
import { resolvePath } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';
import { programName } from '../bash-analysis/command-match.ts';
import type { Step } from '../bash-analysis/steps.ts';
import type { Move } from '../store/journal.ts';

/** A copy or a move. `to` is one of the places where it may land. */
export interface Transfer extends Move {
  /** Of the source before the command, if it was there. */
  inode?: number;
}

export interface Claims {
  /** Files, each with the time after the start, in ms, past which a change is more likely somebody else's. */
  writes: Map<string, number>;
  /** How many times the text writes each of those, where that can be told. */
  writeCounts: Map<string, number>;
  /** Files or folders. */
  removes: Set<string>;
  /** Files or folders of which only the mode or the time is set. */
  touches: Set<string>;
  transfers: Transfer[];
  /** It has git put stored versions into the working tree, and adds nothing to git that it finds there. */
  checksOut: boolean;
  commits: boolean;
}

const QUICK =
  /^(cd|pwd|ls|rm|rmdir|mkdir|mv|cp|ln|touch|chmod|sed|perl|echo|printf|cat|tee|head|tail|grep|wc|test|\[|true)$/;
/** For a write that slow programs follow: when only quick ones lead up to it, and when slow ones do too. */
const AT_ONCE_MS = 3000;
const MIDWAY_MS = 60_000;
const REWRITING_FLAG = /^(--write|--fix|--in-place)$/;
const CHECKS_OUT = /^(checkout|restore|reset|switch|stash|pull|merge|rebase|cherry-pick|revert)$/;
const COMMITS = /^(commit|merge|cherry-pick|revert|am)$/;
const CHANGES_DEPENDENCIES = /^(i|install|add|remove|rm|uninstall|update|upgrade|get|mod)$/;
const MANIFESTS = new Map([
  ['npm', ['package.json', 'package-lock.json']],
  ['pnpm', ['package.json', 'pnpm-lock.yaml']],
  ['yarn', ['package.json', 'yarn.lock']],
  ['cargo', ['Cargo.toml', 'Cargo.lock']],
  ['go', ['go.mod', 'go.sum']],
  ['uv', ['pyproject.toml', 'uv.lock']],
  ['poetry', ['pyproject.toml', 'poetry.lock']],
]);

/** The entry that a word names, which may be a link. A word that is no path names nothing. */
const entryPath = (cwd: string, word: string) =>
  probe(() => join(resolvePath(cwd, dirname(word)), basename(word))) ?? [];

function transfersOf(cwd: string, words: string[]): Transfer[] {
  const operands = words.filter((word) => !word.startsWith('-'));
  const option = words.findIndex((word) => word === '-t' || word === '--target-directory');
  const target = option < 0 ? operands.at(-1) : words[option + 1];
  if (target === undefined) return [];
  const landingsOf = (source: string) => [target, join(target, basename(source))].flatMap((to) => entryPath(cwd, to));
  return operands
    .filter((word) => word !== target)
    .flatMap((word) => entryPath(cwd, word))
    .flatMap((from) => landingsOf(from).map((to) => ({ from, to, inode: probe(() => lstatSync(from).ino) })));
}

/** `git -C x mv a b` is read as `mv a b`, in `x`. */
function commandOf({ args, cwd }: Step): { name: string; words: string[]; cwd?: string; isGit: boolean } {
  let [program = '', ...words] = args.map(({ text }) => text);
  const isGit = programName(program) === 'git';
  if (isGit) {
    while (words[0]?.startsWith('-')) {
      const [option, value = ''] = words;
      if (option === '-C') cwd &&= probe(() => resolvePath(cwd!, value));
      words = words.slice(option === '-C' || option === '-c' ? 2 : 1);
    }
    [program = '', ...words] = words;
  }
  return { name: programName(program), words, cwd, isGit };
}

/** Call it right before the command runs, since it notes what is there. */
export function claimsOf(steps: Step[]): Claims {
  const commands = steps.map(commandOf);
  const runsGit = (pattern: RegExp) => commands.some(({ name, isGit }) => isGit && pattern.test(name));
  const claims: Claims = {
    writes: new Map(),
    writeCounts: new Map(),
    removes: new Set(),
    touches: new Set(),
    transfers: [],
    checksOut: runsGit(CHECKS_OUT) && !runsGit(/^(add|commit)$/),
    commits: runsGit(COMMITS),
  };
  const slow = [...commands.entries()].flatMap(([at, { name }]) => (name && !QUICK.test(name) ? at : []));
  const limitOf = (step: number) => {
    // A redirection is a step of its own, right before its program's.
    const program = commands.findIndex(({ name }, at) => at >= step && name);
    if (program < 0 || !slow.some((at) => at > program)) return Infinity;
    return slow[0]! > program ? AT_ONCE_MS : MIDWAY_MS;
  };
  const isQuickOutput = (step: number) =>
    /^(echo|printf)$/.test(commands.find(({ name }, at) => at >= step && name)?.name ?? '');

  for (const [at, { name, words, cwd }] of commands.entries()) {
    const writeTimes = (path: string, times: number) => {
      claims.writes.set(path, limitOf(at));
      claims.writeCounts.set(path, (claims.writeCounts.get(path) ?? 0) + times);
    };
    const write = (path: string) => writeTimes(path, 1);
    // The output of most programs arrives bit by bit.
    const outputWrites = isQuickOutput(at) ? 1 : Infinity;
    const written = steps[at]!.accesses.filter(({ use, isGuess }) => use === 'write' && !isGuess);
    const { redirected = [], own = [] } = Object.groupBy(written, ({ byShell }) => (byShell ? 'redirected' : 'own'));
    for (const { path } of redirected) writeTimes(path, outputWrites);
    if (!cwd) continue;
    const entriesAt = (names: string[]) => names.flatMap((word) => entryPath(cwd, word));
    const operands = () => entriesAt(words.filter((word) => !word.startsWith('-')));
    const editsInPlace = /^(sed|perl)$/.test(name) && words.some((word) => /^-[a-zA-Z]*i/.test(word));

    // These may come from any commit or through a filter, so that git's index does not vouch for them.
    for (const path of entriesAt(steps[at]!.nature?.git?.overwrites ?? []))
      claims.writes.set(
        path,
        slow[0] === at && slow.some((other) => !commands[other]!.isGit) ? AT_ONCE_MS : limitOf(at),
      );
    if (/^(rm|rmdir|unlink|mv)$/.test(name)) for (const path of operands()) claims.removes.add(path);
    if (/^(mv|cp|rsync)$/.test(name)) claims.transfers.push(...transfersOf(cwd, words));
    else if (/^(chmod|touch)$/.test(name)) for (const path of operands()) claims.touches.add(path);
    else if (editsInPlace || words.some((word) => REWRITING_FLAG.test(word))) operands().forEach(write);
    else if (name === 'ln') [...operands().slice(-1), ...own.map(({ path }) => path)].forEach(write);
    else if (CHANGES_DEPENDENCIES.test(words[0] ?? '') && MANIFESTS.has(name))
      entriesAt(MANIFESTS.get(name)!).forEach(write);
    else if (!/^(rm|rmdir|unlink|mkdir)$/.test(name)) for (const { path } of own) writeTimes(path, outputWrites);
  }
  return claims;
}

/** An MCP tool accounts for the files that its arguments name. */
export function claimsOfArguments(root: string, input: JsonObject): Claims {
  const words = Object.values(input).flatMap((value) => (Array.isArray(value) ? value : [value]));
  const paths = words.flatMap((word) => (typeof word === 'string' ? entryPath(root, word) : []));
  return { ...claimsOf([]), writes: new Map(paths.map((path) => [path, Infinity])) };
}
