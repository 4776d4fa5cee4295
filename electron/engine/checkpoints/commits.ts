// What rewinds need to know of the user's repository, and the one thing that they change in it.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { type GitHost, gitText, runGit } from '../../base/git.ts';
import { logFailure } from '../../base/log.ts';
import { branchOf } from '../files/git-head.ts';
import type { CommandRecord, HeadMove } from '../store/journal.ts';
import type { Span } from './chains.ts';
import type { Images } from './images.ts';

const SHA1_LENGTH = 40;

const linesOf = (text: string) => (text ? text.split('\n') : []);

/** Nothing outside a repository, or before its first commit. A detached HEAD has no branch. */
export async function headOf(host: GitHost): Promise<{ commit: string; branch?: string } | undefined> {
  if (!branchOf(host.root)) return undefined;
  const result = await runGit(host, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--']).catch(
    logFailure("Reading git's HEAD"),
  );
  const [commit, name = ''] = result?.status === 0 ? linesOf(result.stdout.toString()) : [];
  return commit ? { commit, branch: /^refs\/heads\/(.+)/.exec(name)?.[1] } : undefined;
}

function isBlob(id: string, bytes: Buffer): boolean {
  const hash = createHash(id.length === SHA1_LENGTH ? 'sha1' : 'sha256');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

/** The changed files that now hold what git's index does, with either kind of line end. */
export async function filesAsInGit(
  host: GitHost,
  images: Images,
  changes: (Span & { path: string })[],
): Promise<Set<string>> {
  const listing = await gitText(host, ['ls-files', '--stage', '-z']).catch(logFailure("Reading git's index"));
  const entries = (listing ?? '').matchAll(/\d+ (\w+) 0\t([^\0]+)\0/g);
  const ids = new Map(entries.map(([, id = '', name = '']) => [join(host.root, name), id]));
  const found = new Set<string>();
  for (const { path, after } of changes) {
    const id = ids.get(path);
    const content = id && (await images.load(after));
    if (!content) continue;
    const bytes = Buffer.from(content.bytes);
    const withLineFeeds = () => Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
    if (isBlob(id, bytes) || isBlob(id, withLineFeeds())) found.add(path);
  }
  return found;
}

export interface CommitPlan {
  subjects: string[];
  obstacle?: string;
  /** Takes them back, unless there is an obstacle. */
  back?: Required<HeadMove>;
}

/** The commits that these commands made. */
export async function planCommits(host: GitHost, commands: CommandRecord[]): Promise<CommitPlan | undefined> {
  const moves = commands.flatMap(({ head }) => head ?? []);
  const [first, last] = [moves[0], moves.at(-1)];
  const now = first && (await headOf(host));
  if (!first || !last || !now || now.commit === first.from) return undefined;
  const list = (range: string[]) =>
    gitText(host, ['rev-list', '--no-commit-header', '--format=%h %s', ...range, '--']).then(
      linesOf,
      logFailure('Listing commits'),
    );
  const rangeOf = ({ from, to }: HeadMove) => (from ? [to, `^${from}`] : [to]);
  const isUnbroken = moves.every(
    ({ from, branch }, at) => branch === last.branch && from === (moves[at - 1]?.to ?? from),
  );
  const ranges = isUnbroken ? [rangeOf({ from: first.from, to: last.to })] : moves.map(rangeOf).toReversed();
  const subjects = (await Promise.all(ranges.map(list))).flatMap((lines) => lines ?? []);

  const { branch } = now;
  if (!branch || branch !== last.branch) return { subjects, obstacle: 'their branch is not checked out' };
  if (!isUnbroken || now.commit !== last.to) return { subjects, obstacle: 'somebody else has moved the branch too' };
  if (!first.from) return { subjects, obstacle: 'the repository starts with them' };
  const unpushed = await list([...ranges[0]!, '--not', '--remotes']);
  if (unpushed?.length !== subjects.length) return { subjects, obstacle: 'they are on a remote' };
  return { subjects, back: { branch, from: last.to, to: first.from } };
}

/** Moves the branch, and the index with it. Files stay as they are, and so does whatever else is staged. */
export async function moveHead(host: GitHost, { branch, from, to }: Required<HeadMove>): Promise<void> {
  const now = await headOf(host);
  if (now?.branch === branch && now.commit === to) return;
  if (now?.branch !== branch || now.commit !== from) throw new Error('the branch has moved since');
  await gitText(host, ['read-tree', '-i', '-m', from, to]);
  await gitText(host, ['update-ref', '-m', 'lathe: rewind or its undo', `refs/heads/${branch}`, to, from]);
}
