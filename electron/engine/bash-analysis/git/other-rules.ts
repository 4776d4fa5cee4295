// git's commands that only read, that talk to a remote, or that always ask.
import { asks, type GitAction, type GitRule, READS } from './kinds.ts';

/** Names are parted by spaces, and `remote.add` stands for `git remote add`. */
const each = (action: GitAction, ...lines: string[]): [string, GitRule][] =>
  lines.flatMap((line) => line.split(' ')).map((name) => [name.replace('.', ' '), { action }]);

/** For a command that only lists, unless it is given something to do. */
const listsOr = (action: GitAction): GitRule => ({
  action: ({ operands }) => (operands.length === 0 ? READS : action),
});

const outside = (does: string) => asks(does, { needsOutside: true });

const CHANGES_SETTINGS = outside("changes git's settings");
const CONFIG_CHANGES = '-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section'.split(' ');

/** These leave the repository alone whatever follows them, and no second word makes another command of them. */
export const ALWAYS_READING = [
  'status diff log show shortlog whatchanged blame annotate grep describe cherry range-diff show-branch help version',
  'diff-tree diff-index diff-files rev-list rev-parse ls-files ls-tree cat-file show-ref for-each-ref name-rev var',
  'merge-base merge-file check-ignore check-attr check-mailmap check-ref-format count-objects fsck verify-commit',
  'verify-tag verify-pack patch-id stripspace interpret-trailers format-patch archive fast-export',
].flatMap((line) => line.split(' '));

export const OTHER_RULES: Record<string, GitRule> = {
  ...Object.fromEntries([
    ...each(
      READS,
      ...ALWAYS_READING,
      'reflog config.get config.list remote.get-url worktree.list submodule.status submodule.summary notes.list notes.show',
      'bisect.log sparse-checkout.list lfs.ls-files lfs.status lfs.env lfs.version',
    ),
    ...each(
      { kind: 'remote-read', does: 'reads from a remote' },
      'ls-remote clone fetch-pack remote.show remote.update remote.prune submodule.update lfs.fetch lfs.pull',
    ),
    ...each({ kind: 'remote-write', does: 'writes to a remote' }, 'push send-pack send-email lfs.push subtree.push'),
    ...each(CHANGES_SETTINGS, 'config.set config.unset config.edit sparse-checkout maintenance'),
    ...each(outside('can delete history for good'), 'gc prune repack reflog.expire reflog.delete reflog.drop'),
    ...each(outside('rewrites history'), 'filter-branch filter-repo replace fast-import'),
    ...each(outside('changes a reference directly'), 'update-ref pack-refs'),
    ...each(outside("changes git's own files"), 'read-tree checkout-index commit-tree mktree mktag rerere bisect'),
    ...each(outside('makes a repository'), 'init'),
    ...each(outside('adds or removes a working folder of the repository'), 'worktree'),
  ]),
  // A grant to read from a remote must not let a branch of the user's be overwritten.
  fetch: {
    options: ['--prune -j= -o= --jobs= --depth= --deepen= --filter= --shallow-since= --server-option='],
    action: (args) =>
      args.has('-P', '--prune-tags', '--refmap', '--upload-pack', '-u', '--update-head-ok') ||
      args.operands
        .slice(1)
        .some((one) => /:(?!refs\/remotes\/)./.test(one) && (one[0] === '+' || args.has('-f', '--force')))
        ? outside('reads from a remote, and may replace branches or tags here')
        : { kind: 'remote-read', does: 'reads from a remote' },
  },
  pull: {
    action: (args) =>
      args.has('-r', '--rebase', '-f', '--force', '--no-verify', '--upload-pack')
        ? outside('reads from a remote, and may rewrite commits here')
        : { kind: 'remote-read', does: 'reads from a remote, and merges' },
  },
  config: {
    options: ['-f= --file= --blob= --type= --default='],
    action(args) {
      const gets = args.has('--get', '--get-all', '--get-regexp', '--get-urlmatch', '--get-color', '--get-colorbool');
      return !args.has(...CONFIG_CHANGES) && (gets || args.operands.length < 2) ? READS : CHANGES_SETTINGS;
    },
  },
  remote: listsOr(outside("changes the repository's remotes")),
  submodule: listsOr(outside("changes the repository's submodules")),
  notes: listsOr(outside("changes commits' notes")),
};
