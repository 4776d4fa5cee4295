// git's commands that make, move and switch branches and tags.
import type { GitArguments } from './arguments.ts';
import { PATH_LIST } from './commit-rules.ts';
import { asks, everyday, type GitAction, type GitRule, READS } from './kinds.ts';

const SWITCHING =
  '-dmq -t? --detach --merge --conflict= --quiet --track? --no-track --guess --no-guess --progress --no-progress --no-recurse-submodules';
const FILTERS = ['--contains', '--no-contains', '--merged', '--no-merged', '--points-at'];
const LISTING = `-il --list --ignore-case --format= --sort= --color? --no-color --column? --no-column ${FILTERS.join('? ')}?`;
const DISCARDS = 'discards uncommitted changes';
const ALL_FILES = { overwrites: [':/'] };
const DELETES_BRANCH = 'deletes or replaces a branch, even if its commits are nowhere else';
/** A word that is a revision far more often than a file's name. */
const LOOKS_LIKE_REVISION = /^(\w*HEAD|@|main|master|[\da-f]{7,}|(origin|upstream)\/.*)$|[~^]\d*$|@\{/;

const putsBack = (overwrites: string[]) => everyday('puts files back as git has them', { overwrites });

function switchTo(args: GitArguments, creates: string[], replaces: string[]): GitAction {
  const target = (args.leading[0] ?? 'HEAD').replace(/^-$/, '@{-1}');
  const rewrites = ['diff', 'HEAD', target, '--'];
  const replaced = args.value(...replaces);
  if (replaced !== undefined) {
    const loses = { of: 'commits', tip: `refs/heads/${replaced}`, kept: target } as const;
    return asks('starts a branch afresh, even if it exists', { loses, rewrites });
  }
  return everyday(args.has(...creates) ? 'makes a branch' : 'switches branches', { rewrites });
}

function reset(args: GitArguments): GitAction {
  const [target = 'HEAD'] = args.leading;
  const staysPut = target === 'HEAD' || target === '@';
  if (args.has('--hard', '--merge', '--keep')) {
    const discards = args.has('--hard') && ALL_FILES;
    if (!staysPut)
      return asks('moves the branch, and discards changes', { rewrites: ['diff', target, '--'], ...discards });
    return asks(DISCARDS, { loses: { of: 'uncommitted changes' }, rewrites: ['diff', 'HEAD', '--'], ...discards });
  }
  if (staysPut || args.operands.length > 1) return everyday('unstages changes');
  const loses = { of: 'commits', tip: 'HEAD', kept: target } as const;
  return args.has('--soft', '--mixed') || LOOKS_LIKE_REVISION.test(target)
    ? asks('takes commits off the branch', { loses })
    : everyday('unstages changes, or takes commits off the branch', { loses });
}

function branch(args: GitArguments): GitAction {
  if (args.has('-u', '--set-upstream-to', '--unset-upstream')) return asks("changes a branch's upstream");
  if (args.has('-d', '--delete'))
    return args.has('-r', '--remotes', '-a', '--all') ? asks(DELETES_BRANCH) : everyday('deletes a merged branch');
  if (args.has('-m', '--move')) return everyday('renames a branch');
  const lists = args.operands.length === 0 || args.has('-l', '--list', ...FILTERS);
  return lists ? READS : everyday('makes a branch');
}

export const BRANCH_RULES: Record<string, GitRule> = {
  switch: {
    options: [SWITCHING, '-c= -C= --create= --force-create='],
    risky: { '-f': DISCARDS, '--force': DISCARDS, '--discard-changes': DISCARDS },
    action: (args) => ({
      ...switchTo(args, ['-c', '--create'], ['-C', '--force-create']),
      ...(args.has('-f', '--force', '--discard-changes') && ALL_FILES),
    }),
  },
  checkout: {
    options: [SWITCHING, '-f -b= -B= --force --ours --theirs --overlay --no-overlay', PATH_LIST],
    action(args) {
      const { operands, leading } = args;
      const namesFiles = operands.length > leading.length || operands.length > 1 || operands[0] === '.';
      if (!args.has('-b', '-B') && (namesFiles || args.has('--ours', '--theirs', '--pathspec-from-file')))
        return putsBack(operands);
      if (args.has('-f', '--force')) return asks(DISCARDS, ALL_FILES);
      // A lone name is a file's, if it is no branch's.
      return { ...switchTo(args, ['-b'], ['-B']), ...(!args.has('-b', '-B') && { overwrites: operands }) };
    },
  },
  restore: {
    options: ['-mqSW -s= --source= --staged --worktree --quiet --ours --theirs --merge --conflict=', PATH_LIST],
    action: (args) =>
      args.has('-S', '--staged') && !args.has('-W', '--worktree')
        ? everyday('unstages changes')
        : putsBack(args.operands),
  },
  reset: { options: ['-Nq --quiet --soft --mixed --hard --merge --keep --intent-to-add', PATH_LIST], action: reset },
  clean: {
    options: ['-dfnqxX -e= --exclude= --force --dry-run --quiet'],
    action: (args) => (args.has('-n', '--dry-run') ? READS : asks('deletes files that git has no copy of')),
  },
  branch: {
    options: [
      '-acdmqrv -t? -u= --all --copy --delete --move --quiet --remotes --verbose --track? --no-track --show-current',
      '--set-upstream-to= --unset-upstream --abbrev? --no-abbrev',
      LISTING,
    ],
    risky: Object.fromEntries(['-D', '-M', '-C', '-f', '--force'].map((name) => [name, DELETES_BRANCH])),
    action: branch,
  },
  tag: {
    options: [
      '-aesv -n? -m= -F= -u= --annotate --edit --sign --verify --message= --file= --local-user= --cleanup= --trailer=',
      LISTING,
    ],
    risky: {
      '-d': 'deletes a tag',
      '--delete': 'deletes a tag',
      '-f': 'replaces a tag',
      '--force': 'replaces a tag',
      '--no-sign': 'leaves out the signature that your settings may ask for',
    },
    action: (args) =>
      args.operands.length === 0 || args.has('-l', '--list', '-n', '-v', '--verify', ...FILTERS)
        ? READS
        : everyday('makes a tag', { signs: args.has('-s', '--sign', '-u', '--local-user') }),
  },
  'symbolic-ref': {
    options: ['-q --quiet --short -m='],
    risky: { '-d': 'deletes a reference', '--delete': 'deletes a reference' },
    action: ({ operands }) => (operands.length < 2 ? READS : asks('changes a reference directly')),
  },
};
