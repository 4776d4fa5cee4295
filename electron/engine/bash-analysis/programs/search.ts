// Programs that read whole folders. A rehearsal names the files that they would show, and those are judged.
import { setImmediate } from 'node:timers/promises';
import { isFolder, isInside } from '../../../base/paths.ts';
import type { Arg } from '../steps.ts';
import { type Call, locate, splitNames, Unproved } from './call.ts';
import { leadingText, type Option, optionTable, type OptionTable, scan } from './options.ts';

const MAX_GUARDED = 500;

interface Searcher {
  /** Options that decide which files match. */
  selecting: OptionTable;
  all: OptionTable;
}

const searcher = (selecting: string[], displaying: string[]): Searcher => ({
  selecting: optionTable(...selecting),
  all: optionTable(...selecting, ...displaying, '--help --version'),
});

const MATCHING =
  '-aFiPvwx -e= -f< --regexp= --file< --text --fixed-strings --ignore-case --invert-match --word-regexp --line-regexp';
const DISPLAY = [
  '-bcHlnoq -A= -B= -C= -m= --after-context= --before-context= --max-count= --count --byte-offset --line-number --null',
  '--with-filename --no-filename --files-with-matches --files-without-match --only-matching --quiet --no-messages --line-buffered',
];

const GREP = searcher(
  [
    MATCHING,
    '-EGIrRUz --extended-regexp --basic-regexp --perl-regexp --recursive --dereference-recursive --null-data',
    '--include= --exclude= --exclude-dir= --binary-files= --no-ignore-case',
  ],
  [...DISPLAY, '-#hLsTZ --color? --colour? --context? --no-group-separator'],
);

const RIPGREP = searcher(
  [
    MATCHING,
    '-.LsSuU -g= -t= -T= -d= --glob= --iglob= --type= --type-not= --type-add= --max-depth= --max-filesize= --hidden --follow',
    '--no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-require-git --no-config --unrestricted --binary --crlf',
    '--smart-case --case-sensitive --multiline --multiline-dotall --pcre2 --engine= --ignore-file< --glob-case-insensitive',
    '--no-ignore-global --no-ignore-exclude --one-file-system -E= --encoding=',
  ],
  [
    ...DISPLAY,
    '-0hINpV -j= -M= -r= --color= --colors= --context= --column --count-matches --files --heading --no-heading --no-line-number --json',
    '--max-columns= --max-columns-preview --pretty --replace= --sort= --sortr= --stats --threads= --trim --type-list --vimgrep',
    '--sort-files --include-zero --no-context-separator --context-separator= --path-separator=',
  ],
);

const spell = ({ name, value }: Option) => (value ? [name, value.text] : [name]);

/** Notes each folder that a link under `folders` leads to, and so on from there. */
async function followLinks(call: Call, folders: string[]): Promise<void> {
  const seen = [...folders];
  for (let fresh = folders; fresh.length > 0 && call.isInBounds;) {
    const links = splitNames(await call.run('find', [...fresh, '-type', 'l', '-print0']));
    fresh = [];
    for (const target of links.map((link) => locate(call.cwd, link))) {
      if (seen.some((folder) => isInside(folder, target)) || !isFolder(target)) continue;
      fresh.push(call.touch(target, 'names'));
      seen.push(target);
    }
  }
}

/** Searches only the guarded files, which is far quicker in a large tree. False also when that cannot tell. */
async function missesGuardedFiles(call: Call, folders: string[], query: string[]): Promise<boolean> {
  const files = splitNames(
    await call.run('find', [...folders, '-type', 'f', '-print0']).catch((error: unknown) => {
      if (error instanceof Unproved) return '';
      throw error;
    }),
  );
  const guarded: string[] = [];
  for (const [index, file] of files.entries()) {
    if (index % 5000 === 4999) await setImmediate();
    if (call.surroundings.isGuarded(file)) guarded.push(file);
  }
  if (files.length === 0 || guarded.length > MAX_GUARDED || guarded.some((file) => file.includes('\uFFFD')))
    return false;
  return (
    guarded.length === 0 || (await call.listNames(['-l', '--null', ...query, ...guarded], call.words)).length === 0
  );
}

async function judgeMatches(
  call: Call,
  targets: Arg[],
  follows: boolean,
  query: string[] | undefined,
  searchesAll = false,
): Promise<void> {
  const folders = targets.filter((target) => isFolder(locate(call.cwd, target.text)));
  for (const target of targets) if (!folders.includes(target)) call.touch(target, query ? 'content' : 'names');
  const paths = folders.map((folder) => call.touch(folder, 'names'));
  let isJudged = folders.length === 0 || !query;
  try {
    if (follows) await followLinks(call, paths);
    if (isJudged || !query || !call.isInBounds) return;
    // Globs are matched against the paths as they were given, so those are kept.
    const listing = ['-l', '--null', '--color=never', ...query, ...folders.map(({ text }) => text)];
    if (!(searchesAll && (await missesGuardedFiles(call, paths, query))))
      await call.touchAll(await call.listNames(listing, call.words), 'content');
    isJudged = true;
  } finally {
    if (!isJudged) for (const folder of folders) call.touch(folder, 'tree');
  }
}

function readSearch(call: Call, { selecting, all }: Searcher) {
  const scanned = scan(call, all);
  const patternOptions = ['-e', '--regexp', '-f', '--file', '--files', '--type-list'];
  const [patterns, files] = leadingText(call, scanned, ...patternOptions);
  const options = scanned.options.filter(({ name }) => selecting.has(name)).flatMap(spell);
  const positional = scanned.has(...patternOptions) ? [] : patterns.map(({ text }) => text);
  return { scanned, files, query: [...options, '--', ...positional] };
}

const here = (call: Call): Arg[] => [{ ...call.program, text: '.' }];

export async function grep(call: Call): Promise<void> {
  const { scanned, files, query } = readSearch(call, GREP);
  const follows = scanned.has('-R', '--dereference-recursive');
  const searchesAll = !follows && !scanned.has('--include', '--exclude', '--exclude-dir');
  if (follows || scanned.has('-r', '--recursive'))
    await judgeMatches(call, files.length > 0 ? files : here(call), follows, query, searchesAll);
  else for (const file of files) call.touch(file, 'content');
  if (files.length > 0 && !call.words.includes('-')) call.allowRehearsal();
}

export async function ripgrep(call: Call): Promise<void> {
  const { scanned, files, query } = readSearch(call, RIPGREP);
  const listsOnly = scanned.has('--files', '--type-list');
  const hasPattern = scanned.operands.length > 0 || scanned.has('-e', '--regexp', '-f', '--file');
  if (!listsOnly && (!hasPattern || (files.length === 0 && call.stdin))) return;
  await judgeMatches(
    call,
    files.length > 0 ? files : here(call),
    scanned.has('-L', '--follow'),
    listsOnly ? undefined : query,
  );
  if (!call.words.includes('-')) call.allowRehearsal();
}

const FD = optionTable(
  '-0aFgHiIpsu -d= -e= -E= -t= --absolute-path --exclude= --extension= --fixed-strings --full-path --glob --hidden',
  '--ignore-case --max-depth= --max-results= --no-ignore --type= --color= --version',
);

export function fd(call: Call): void {
  const [, folders] = leadingText(call, scan(call, FD));
  for (const folder of folders.length > 0 ? folders : here(call)) call.touch(folder, 'names');
}

const DIFF = optionTable(
  '-abBcdiNpqrstuwyZ -U= -C= -W= -x= -I= --unified? --context? --brief --recursive --new-file --side-by-side --color? --text',
  '--ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-case --strip-trailing-cr --suppress-common-lines',
  '--exclude= --label= --width= --report-identical-files --no-dereference --version',
);

export async function diff(call: Call): Promise<void> {
  const folders = scan(call, DIFF)
    .operands.map((operand) => call.touch(operand, 'content'))
    .filter(isFolder);
  if (folders.length === 0) return;
  await followLinks(call, folders);
  if (!call.isInBounds) return void folders.map((folder) => call.touch(folder, 'tree'));
  await call.touchAll(splitNames(await call.run('find', ['-L', ...folders, '-type', 'f', '-print0'])), 'content');
}
