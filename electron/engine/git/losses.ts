// Whether a git command would give up anything of the user's.
import { createHash } from 'node:crypto';
import type { Loss } from '../bash-analysis/git/kinds.ts';
import type { GitSort } from '../bash-analysis/git/sort.ts';

/** Gives git's output, or nothing if it fails. */
export type Query = (...args: string[]) => Promise<string | undefined>;

export const MAKES_COMMITS = /^(commit|merge|cherry-pick|revert|rebase)$/;

/** The reflog records which chat made a commit. So that outlasts a restart, and the commit itself bears no mark. */
export const reflogMark = (chatId: string): string =>
  `(Lathe ${createHash('sha256').update(chatId).digest('hex').slice(0, 8)})`;

const linesOf = (text = '') => text.split('\n').filter(Boolean);

async function commitsMadeBy(query: Query, chatId: string): Promise<Set<string>> {
  const mark = reflogMark(chatId);
  const entries = linesOf(await query('log', '-g', '--format=%H %gs', '-F', `--grep-reflog=${mark}`, 'HEAD', '--'));
  // A fast-forward, and the start and end of a rebase, only move to a commit that was there.
  const made = entries.map((entry) =>
    /^(\w+) [a-z-]+ (\(Lathe \w+\))( \((pick|continue)\))?: (?!fast-forward)/i.exec(entry),
  );
  return new Set(made.flatMap((match) => (match?.[2] === mark ? [match[1] ?? ''] : [])));
}

const commitNamed = (query: Query, name: string) => query('rev-parse', '--verify', '-q', '--end-of-options', name);

/** `backups` are the stashes that the running command has stored as copies of changes, as lint-staged does. */
export async function losesUsersWork(
  query: Query,
  loss: Loss,
  { kind }: GitSort,
  { chatId, backups }: { chatId: string; backups?: Set<string> },
): Promise<boolean> {
  const isBackup = async (entry: string) => backups?.has((await commitNamed(query, entry)) ?? '') ?? false;
  if (loss.of === 'stash') return !(await isBackup(loss.entry));
  // No stash holds a merge that is under way.
  if (loss.of === 'uncommitted changes')
    return !(await isBackup('refs/stash')) || Boolean(await commitNamed(query, 'MERGE_HEAD'));

  const tip = await commitNamed(query, loss.tip);
  if (!tip) return kind === 'asks' && !loss.tip.startsWith('refs/heads/');
  const dropped = await query('rev-list', '--max-count=1000', '--end-of-options', tip, `^${loss.kept}`, '--');
  // In `git reset NAME`, a name that is no commit's is a file's.
  if (dropped === undefined) return kind === 'asks' || (await commitNamed(query, loss.kept)) !== undefined;
  const own = dropped ? await commitsMadeBy(query, chatId) : new Set();
  return linesOf(dropped).some((commit) => !own.has(commit));
}
