// git's commands that stage files and make commits.
import type { GitArguments } from './arguments.ts';
import { asks, everyday, type GitAction, type GitRule, READS } from './kinds.ts';

export const PATH_LIST = '--pathspec-from-file= --pathspec-file-nul';
const SIGNING = '-S? --gpg-sign? --signoff --no-signoff';
const STRATEGY = '-X= --strategy-option= --strategy= --rerere-autoupdate --no-rerere-autoupdate';
const UNSIGNED = { '--no-gpg-sign': 'leaves out the signature that your settings may ask for' };
const SKIPS_HOOKS = "skips the repository's hooks";

const stash = (args: GitArguments): GitAction => {
  const rewrites = ['diff', 'HEAD', '--', ...args.operands];
  const patterns = args.operands.length > 0 ? args.operands : [':/'];
  const takesUntracked = args.has('-u', '--include-untracked') ? patterns : undefined;
  return everyday('stashes changes', { rewrites, takesUntracked, readsInput: args.has('-p', '--patch') });
};

const stashEntry = ({ operands: [entry = '0'] }: GitArguments) => (/^\d+$/.test(entry) ? `stash@{${entry}}` : entry);

const unstash: GitRule = {
  options: ['-q --quiet --index'],
  action: (args) => everyday('brings back stashed changes', { rewrites: ['diff', `${stashEntry(args)}^!`] }),
};

const replay = (does: string): GitRule => ({
  options: [
    '-ensx -m= --mainline= --edit --no-edit --no-commit --ff --allow-empty --allow-empty-message --empty= --cleanup=',
    '--keep-redundant-commits --reference --continue --skip --abort --quit',
    SIGNING,
    STRATEGY,
  ],
  risky: UNSIGNED,
  action: ({ operands }) => everyday(does, operands.length > 0 ? { rewrites: ['log', ...operands, '--'] } : {}),
});

const STASH_OPTIONS = [
  '-kpqSu -m= --message= --keep-index --no-keep-index --patch --quiet --staged --include-untracked',
  PATH_LIST,
];

export const COMMIT_RULES: Record<string, GitRule> = {
  add: {
    options: [
      '-AfNnpuv --all --no-all --force --intent-to-add --dry-run --patch --update --verbose --renormalize --refresh',
      '--ignore-errors --ignore-missing --ignore-removal --no-warn-embedded-repo --chmod= --sparse',
      PATH_LIST,
    ],
    action: (args) => everyday('stages changes', { readsInput: args.has('-p', '--patch') }),
  },
  mv: {
    options: ['-fknv --force --dry-run --verbose --sparse'],
    action: (args) => everyday('moves files', args.has('-f', '--force') ? { overwrites: args.operands.slice(-1) } : {}),
  },
  rm: {
    options: ['-fnqr --force --dry-run --quiet --cached --ignore-unmatch --sparse', PATH_LIST],
    action: (args) =>
      args.has('--cached')
        ? everyday('stops tracking files')
        : everyday('deletes files', args.has('-f', '--force') ? { overwrites: args.operands } : {}),
  },
  apply: {
    options: [
      '-3NRvqz -p= -C= --3way --index --cached --check --stat --numstat --summary --apply --reverse --reject --recount',
      '--unidiff-zero --whitespace= --ignore-whitespace --ignore-space-change --verbose --quiet --exclude= --include=',
      '--directory= --allow-empty --intent-to-add --binary',
    ],
    action: ({ operands }) =>
      everyday('applies a patch', { readsInput: operands.length === 0 || operands.includes('-') }),
  },
  commit: {
    options: [
      '-aeioqsvz -m= -F= -C= -c= -t= -u? --all --message= --file= --reuse-message= --reedit-message= --template= --amend',
      '--fixup= --squash= --author= --date= --reset-author --trailer= --cleanup= --allow-empty --allow-empty-message',
      '--edit --no-edit --include --only --quiet --verbose --verify --dry-run --short --porcelain --status --no-status',
      '--untracked-files?',
      SIGNING,
      PATH_LIST,
    ],
    risky: { '-n': SKIPS_HOOKS, '--no-verify': SKIPS_HOOKS, '--no-post-rewrite': SKIPS_HOOKS, ...UNSIGNED },
    action: (args) =>
      args.has('--amend')
        ? asks('rewrites the last commit', { loses: { of: 'commits', tip: 'HEAD', kept: 'HEAD^@' } })
        : everyday('makes a commit'),
  },
  merge: {
    options: [
      '-enqv -m= -F= -s= --message= --file= --edit --no-edit --commit --no-commit --ff --no-ff --ff-only --squash --log?',
      '--no-squash --no-log --stat --no-stat --quiet --verbose --progress --no-progress --autostash --no-autostash',
      '--allow-unrelated-histories --cleanup= --into-name= --verify --continue --abort --quit',
      SIGNING,
      STRATEGY,
    ],
    risky: { '--no-verify': SKIPS_HOOKS, ...UNSIGNED },
    action(args) {
      if (args.has('--abort', '--quit', '--continue')) return everyday('ends a merge');
      const other = (args.operands[0] ?? '@{upstream}').replace(/^-$/, '@{-1}');
      return everyday('merges a branch', { rewrites: ['diff', `HEAD...${other}`, '--'] });
    },
  },
  'cherry-pick': replay('copies commits to this branch'),
  revert: replay('makes a commit that undoes another'),
  rebase: {
    options: [
      '-nqv --quiet --verbose --stat --no-stat --autostash --no-autostash --onto= --empty= --continue --abort',
      SIGNING,
      STRATEGY,
    ],
    risky: { '--no-verify': SKIPS_HOOKS, '--skip': 'drops a commit', ...UNSIGNED },
    action(args) {
      if (args.has('--continue', '--abort')) return everyday('goes on with a rebase, or gives it up');
      const [upstream = '@{upstream}', tip = 'HEAD'] = args.operands.map((one) => one.replace(/^-$/, '@{-1}'));
      if (args.has('--onto')) return asks('rewrites commits');
      return asks('rewrites commits', {
        loses: { of: 'commits', tip, kept: upstream },
        rewrites: ['diff', `HEAD...${upstream}`, '--'],
      });
    },
  },
  am: { action: asks('makes commits from patches', { needsOutside: true }) },
  stash: { options: STASH_OPTIONS, action: stash },
  'stash push': { options: STASH_OPTIONS, action: stash },
  'stash save': { options: STASH_OPTIONS, action: (args) => stash({ ...args, operands: [] }) },
  'stash pop': unstash,
  'stash apply': unstash,
  'stash branch': { action: everyday('makes a branch from stashed changes') },
  'stash create': { action: everyday('saves a copy of the changes') },
  'stash store': { options: ['-q -m= --quiet --message='], action: everyday('saves a copy of the changes') },
  'stash drop': {
    options: ['-q --quiet'],
    action: (args) => asks('deletes stashed changes', { loses: { of: 'stash', entry: stashEntry(args) } }),
  },
  'stash clear': { action: asks('deletes all stashed changes') },
  'stash list': { action: READS },
  'stash show': { action: READS },
  'update-index': {
    options: [
      '-gqz --add --remove --force-remove --refresh --really-refresh --again --chmod= --ignore-missing --unmerged',
      '--ignore-submodules --stdin --verbose',
    ],
    action: (args) => everyday('stages changes', { readsInput: args.has('--stdin') }),
  },
  'write-tree': { options: ['--missing-ok --prefix='], action: everyday('stores what is staged') },
  'merge-tree': {
    options: ['-z --write-tree --name-only --messages --no-messages --merge-base= --allow-unrelated-histories --quiet'],
    action: everyday('tries a merge'),
  },
  'hash-object': {
    options: ['-w -t= --stdin --stdin-paths --no-filters --path='],
    action: (args) =>
      args.has('-w') ? everyday('stores a file', { readsInput: args.has('--stdin', '--stdin-paths') }) : READS,
  },
};
