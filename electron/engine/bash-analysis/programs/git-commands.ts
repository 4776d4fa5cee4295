// git's reading commands, and the options with which they only read.
import { optionTable, type OptionTable, type Scanned } from './options.ts';

export interface GitCommand {
  options: OptionTable;
  /** `paths` may also be revisions. */
  operands: 'paths' | 'files' | 'text';
  /** It looks at the work tree or into submodules, which can run more. */
  deep?: boolean;
  /** Whether it prints lines of files. */
  patches?(scanned: Scanned): boolean;
  /** False when these arguments make it change something. */
  reads?(scanned: Scanned): boolean;
}

const PATCH =
  '-p -u -U --patch --unified --word-diff --word-diff-regex --color-words --patch-with-stat --check -c --cc -W --function-context -L --binary'.split(
    ' ',
  );
const SUMMARY =
  '--stat --numstat --shortstat --dirstat --name-only --name-status --summary --raw --compact-summary -s --no-patch --quiet'.split(
    ' ',
  );

const DIFF = [
  '-abpRsuwWz -U? -M? -C? -B? -S= -G= --patch --unified? --word-diff? --color-words? --patch-with-stat --check --binary',
  '--stat? --numstat --shortstat --dirstat? --name-only --name-status --summary --raw --compact-summary --no-patch --quiet',
  '--color? --no-color --color-moved? --exit-code --diff-filter= --find-renames? --find-copies? --no-renames --abbrev? --text',
  '--ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --ignore-submodules?',
  '--minimal --patience --histogram --diff-algorithm= --function-context --full-index --no-prefix --relative? --pickaxe-regex',
  '--no-ext-diff --no-textconv --stat-width= --stat-count= --stat-name-width= --inter-hunk-context= --src-prefix= --dst-prefix=',
  '--ignore-matching-lines= --pickaxe-all --color-moved-ws= --word-diff-regex= --default-prefix',
];
const HISTORY = [
  '-#EFgiP -n= --max-count= --skip= --since= --after= --until= --before= --author= --committer= --grep= --invert-grep',
  '--all-match --regexp-ignore-case --extended-regexp --all --branches? --tags? --remotes? --not --merges --no-merges',
  '--first-parent --reverse --topo-order --date-order --ancestry-path --left-right --cherry-pick --cherry-mark --boundary',
  '--oneline --format? --pretty? --date= --relative-date --abbrev-commit --no-abbrev-commit --no-abbrev --graph --parents',
  '--decorate? --no-decorate --simplify-by-decoration --full-history --no-walk? --walk-reflogs --source --no-notes',
  '--perl-regexp --fixed-strings --use-mailmap --mailmap --author-date-order --min-parents? --max-parents? --exclude=',
  '--left-only --right-only --cherry --children --simplify-merges --no-show-signature',
];
const LOG = optionTable(...DIFF, ...HISTORY, '-cm -L= --cc --follow --full-diff');
const REFS =
  '--format= --sort= --contains? --no-contains? --merged? --no-merged? --points-at= --color? --no-color --column? --no-column';

const asksForPatch = (scanned: Scanned) => scanned.has(...PATCH);
const patchesByDefault = (scanned: Scanned) => asksForPatch(scanned) || !scanned.has(...SUMMARY);
const onlyLists = (scanned: Scanned) =>
  scanned.operands.length === 0 ||
  scanned.has('-l', '--list', '--contains', '--no-contains', '--merged', '--no-merged', '--points-at');

const onPaths = (...options: string[]): GitCommand => ({ options: optionTable(...options), operands: 'paths' });
const onText = (...options: string[]): GitCommand => ({ options: optionTable(...options), operands: 'text' });
const plumbing = (options = ''): GitCommand => ({
  ...onPaths(...DIFF, options),
  deep: true,
  reads: (scanned) => !asksForPatch(scanned),
});
const log: GitCommand = { options: LOG, operands: 'paths', deep: true, patches: asksForPatch };

export const GIT_COMMANDS = new Map<string, GitCommand>(
  Object.entries({
    status: {
      ...onPaths(
        '-bsz -u? --short --branch --long --porcelain? --untracked-files? --ignored? --show-stash --no-renames --ignore-submodules? --ahead-behind --no-ahead-behind --column? --no-column --renames',
      ),
      deep: true,
    },
    diff: { ...onPaths(...DIFF, '--cached --staged --merge-base --no-index'), deep: true, patches: patchesByDefault },
    log,
    show: { ...log, patches: patchesByDefault },
    reflog: {
      ...onText(...HISTORY),
      reads: ({ operands }) => /^(show|HEAD|main|master)$/.test(operands[0]?.text ?? 'show'),
    },
    'diff-tree': plumbing('-rt --no-commit-id --root'),
    'diff-index': plumbing('--cached'),
    'diff-files': plumbing(),
    'stash list': onText(...HISTORY, '--stat?'),
    'stash show': { ...onText(...DIFF, '--include-untracked'), deep: true, patches: () => true },
    shortlog: onPaths(...HISTORY, '-ens --summary --numbered --email'),
    'rev-list': onPaths(...HISTORY, '--count --objects'),
    blame: {
      options: optionTable('-ceflnpstw -L= -M? -C? --porcelain --line-porcelain --date= --show-email --abbrev?'),
      operands: 'files',
      deep: true,
    },
    grep: {
      ...onPaths(
        '-#acEFGhHiIlnopPvwWz -e= -A= -B= -C= --cached --untracked --line-number --ignore-case --word-regexp --count --name-only',
        '--files-with-matches --extended-regexp --fixed-strings --perl-regexp --invert-match --heading --break --no-color --max-depth=',
        '--full-name --only-matching --show-function --function-context --and --or --not --all-match --context= -m= --max-count=',
        '-Lq --files-without-match --quiet --color?',
      ),
      deep: true,
    },
    'ls-files': {
      ...onPaths(
        '-cdimostuvz -x= --cached --deleted --modified --others --ignored --stage --unmerged --exclude= --exclude-standard --directory --full-name --error-unmatch --eol --deduplicate',
      ),
      deep: true,
    },
    'ls-tree': onPaths('-dlrtz --long --name-only --name-status --full-name --full-tree --abbrev?'),
    'cat-file': { ...onPaths('-epst'), patches: (scanned) => !scanned.has('-e', '-s', '-t') },
    'check-ignore': { ...onPaths('-nqv --verbose --quiet --no-index --non-matching'), deep: true },
    'rev-parse': onText(
      '-q --verify --quiet --short? --abbrev-ref? --symbolic-full-name --show-toplevel --show-prefix --show-cdup --git-dir',
      '--git-common-dir --absolute-git-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository',
      '--is-inside-git-dir --git-path= --all --branches? --tags? --remotes? --symbolic',
    ),
    branch: { ...onText('-ailrv --all --remotes --verbose --list --show-current --no-abbrev', REFS), reads: onlyLists },
    tag: { ...onText('-il -n? --list', REFS), reads: onlyLists },
    remote: { ...onText('-v --verbose'), reads: ({ operands }) => operands.length === 0 },
    'remote get-url': onText('--push --all'),
    'show-branch': onText('-ar --all --remotes --current --list --more?'),
    submodule: { ...onText(), deep: true, reads: ({ operands }) => operands.length === 0 },
    'submodule status': { ...onPaths('--cached --recursive'), deep: true },
    'check-attr': { ...onPaths('-a --all --cached'), deep: true },
    'notes list': onText(),
    clean: { ...onPaths('-dnxX --dry-run'), deep: true, reads: (scanned) => scanned.has('-n', '--dry-run') },
    'worktree list': onText('-v --porcelain'),
    describe: {
      ...onText('--tags --all --always --long --dirty? --abbrev? --exact-match --contains --match= --first-parent'),
      deep: true,
    },
    'merge-base': onText('-a --all --is-ancestor --fork-point --octopus'),
    'name-rev': onText('--name-only --tags'),
    'show-ref': onText('-dqs --heads --tags --head --verify --quiet --hash? --abbrev?'),
    'for-each-ref': onText(REFS, '--count='),
    'symbolic-ref': { ...onText('-q --quiet --short'), reads: ({ operands }) => operands.length === 1 },
    'count-objects': onText('-vH'),
    cherry: onText('-v'),
    config: {
      ...onText(
        '-lz --get --get-all --get-regexp --list --local --global --show-origin --show-scope --name-only --bool',
      ),
      reads: ({ operands: [first, second] }) => !second && (!first || first.text !== 'edit'),
    },
    'config get': onText('--all --local --global'),
  } satisfies Record<string, GitCommand>),
);
