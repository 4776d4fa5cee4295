// Apply, which brings a worktree's work to the user's folder, and Update, which goes the other way.
import { lstatSync } from 'node:fs';
import type { Side, TransferOutcome } from '#shared/api/worktrees.ts';
import { countOf } from '#shared/text.ts';
import { displayPath } from '../../base/paths.ts';
import { PendingReview } from '../agent/calls/pending-review.ts';
import type { Turn } from '../agent/turn.ts';
import { findMoves } from '../checkpoints/moves.ts';
import type { RestoreRequest } from '../checkpoints/restore-history.ts';
import { contentOf, isDiverted, isLink, PLAIN_FILE_MODE } from '../checkpoints/versions.ts';
import { type FileChange, sameBytes } from '../files/file-change.ts';
import { branchOf } from '../files/git-head.ts';
import { statIfExists } from '../files/read.ts';
import { summarizeChange } from '../files/review-text.ts';
import { RestoreStore } from '../store/restore-store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type FileTransfer, MARKER_LABELS, planTransfer } from '../workspace/worktrees/transfer.ts';
import type { BaseMove, Worktree } from '../workspace/worktrees/worktree.ts';
import type { Project } from './project.ts';
import { nameFiles } from './rewind.ts';

export interface TransferInput {
  chatId: string;
  sides: Record<string, Side>;
}

const NOTHING: TransferOutcome = { conflicts: [], files: [] };
const asPrompt = (text: string) => ({ text, images: [], attachments: [] });

/** The caller holds the workspace's lock. */
async function writeAllOrNothing(
  { context }: Project,
  { checkpoints: { restores }, root }: Workspace,
  request: RestoreRequest,
): Promise<TransferOutcome> {
  const { restoreId, kept, failed } = await restores.perform(request);
  const obstacle = failed[0] ?? (kept[0] && { path: kept[0], reason: 'it has just changed on disk' });
  if (!obstacle)
    return { conflicts: [], files: request.files.map(({ path }) => displayPath(root, path)).sort(), restoreId };
  const back = await restores.undo(new RestoreStore(context.database).get(restoreId!, context.projectRoot));
  const isWhole = back.kept.length + back.failed.length === 0;
  const state = isWhole ? 'Nothing was changed.' : 'Some files could not be put back: see History, in Changes.';
  throw new Error(`${obstacle.path} could not be written: ${obstacle.reason}. ${state}`);
}

/** One that a crash cut short has left half of its files, which the next must not take for the user's. */
async function undoCutShort({ checkpoints: { restores } }: Workspace): Promise<void> {
  for (const restore of restores.cutShort()) if (restore.details?.worktree) await restores.undo(restore);
}

/** The review shows plain files. A link, or a file that trades places with a folder, is only named. */
const isReviewable = ({ path, from, to }: FileTransfer) =>
  ![from, to].some((side) => side && isLink(side)) &&
  !isDiverted(path) &&
  !statIfExists(path, lstatSync)?.isDirectory();

/** A deleted file and the new one that it became are one move, which is kept or left out whole. */
async function asChanges(files: FileTransfer[]): Promise<FileChange[]> {
  const sides = files.map(({ path, from, to }) => ({ path, before: from, after: to }));
  const moves = await findMoves(sides, ({ bytes }) => Promise.resolve(bytes));
  const sources = new Set(moves.values());
  return sides
    .filter((file) => !sources.has(file))
    .map((file) => {
      const source = moves.get(file);
      return { path: file.path, from: source?.path, before: (source ?? file).before?.bytes, after: file.after?.bytes };
    });
}

const withoutMove = ({ path, from, before, after }: FileChange): FileChange[] =>
  from
    ? [
        { path: from, before },
        { path, after },
      ]
    : [{ path, before, after }];

/** What the user keeps of these files, as they revised them. Nothing, if they decline. */
async function review(project: Project, turn: Turn, files: FileTransfer[]): Promise<FileTransfer[] | undefined> {
  const { shown = [], named = [] } = Object.groupBy(files, (file) => (isReviewable(file) ? 'shown' : 'named'));
  const changes = await asChanges(shown);
  const pending = new PendingReview({ ...turn, services: project.workspace().services }, changes, []);
  const others = nameFiles(named.map(({ path }) => `\`${displayPath(project.root, path)}\``));
  const question = {
    tool: 'apply',
    callIds: [],
    subject: { kind: 'files' as const, files: changes.map((change) => summarizeChange(project.root, change)) },
    reason: `This applies the chat's work to your own folder, as uncommitted changes.${others && ` It also changes these links or folders: ${others}.`}`,
    offers: [],
    review: pending,
    isSettled: async () => false,
  };
  const answer = await turn.approvals.ask(question, turn.signal).finally(() => pending.endPreflight());
  if (answer.note?.trim()) project.chats.send(turn.actor().chatId, asPrompt(answer.note));
  if (answer.kind === 'deny') return undefined;
  const proposed = new Map(shown.map((file) => [file.path, file]));
  const kept = pending
    .chosen(answer.files)
    .flatMap(withoutMove)
    .map(({ path, before, after }) => {
      const { from, to } = proposed.get(path)!;
      const mode = from?.mode ?? PLAIN_FILE_MODE;
      return { path, from: before && contentOf(before, mode), to: after && contentOf(after, to?.mode ?? mode) };
    });
  return [...kept, ...named];
}

async function applyWith(project: Project, { chatId, sides }: TransferInput, turn?: Turn): Promise<TransferOutcome> {
  const worktree = project.worktrees.of(chatId);
  const folder = project.workspace();
  // Also refuses now, and not after the review, if a turn is running in the user's folder.
  await folder.lock.forRestore(() => undoCutShort(folder));
  const { bases, record } = worktree;
  const plan = await planTransfer(worktree.checkouts, { direction: 'apply', bases, root: project.root, sides });
  if (plan.conflicts.length > 0) return { ...NOTHING, conflicts: plan.conflicts };
  if (plan.leftBehind.length > 0)
    project.context.warn(
      `These are git repositories of their own, and stay in the worktree: ${nameFiles(plan.leftBehind)}.`,
      chatId,
    );
  const hasSides = Object.keys(sides).length > 0;
  if (plan.files.length === 0 && !hasSides) return NOTHING;

  const files = turn && plan.files.length > 0 ? await review(project, turn, plan.files) : plan.files;
  if (!files || (files.length === 0 && plan.files.length > 0)) return { ...NOTHING, isDeclined: true };
  const finals = new Map(files.map(({ path, to }) => [path, to?.bytes]));
  const differing = plan.files.filter(({ path, to }) => !finals.has(path) || !sameBytes(finals.get(path), to?.bytes));
  if (differing.length > 0 || hasSides) worktree.change({ hasDropped: true });
  const leftOut = new Set(differing.map(({ path }) => path).filter((path) => !finals.has(path)));
  const details: BaseMove = { worktree: record.id, from: bases, to: await plan.nextBases(leftOut) };
  const request = { chatId, kind: 'apply' as const, title: 'Apply to your folder', files, details };
  const outcome = await folder.lock.forRestore(() => writeAllOrNothing(project, folder, request));

  const revised = nameFiles(differing.map(({ path }) => displayPath(project.root, path)));
  const news = `The user applied your work to their folder.${revised && ` They dropped or revised changes in: ${revised}.`} Your own files are as they were.`;
  if (turn) {
    turn.transcript.tell(news);
    turn.transcript.notice('info', `Applied ${countOf(files.length, 'file')} to your folder.`);
  } else project.chats.get(chatId).tell(news);
  return outcome;
}

export async function apply(project: Project, input: TransferInput): Promise<TransferOutcome> {
  const worktree = project.worktrees.of(input.chatId);
  if (project.context.capabilities.answersQuestions)
    return project.chats.get(input.chatId).perform((turn) => applyWith(project, input, turn));
  await worktree.open();
  return project.workspace(worktree.root).lock.forRestore(() => applyWith(project, input));
}

/** A branch without commits of its own follows the user's, so that theirs do not count as the chat's changes. */
async function followUsersCommits({ top: { users, chats }, root }: Worktree): Promise<RestoreRequest['head']> {
  const [from, to] = await Promise.all([chats.find('HEAD'), users.find('HEAD')]);
  const branch = branchOf(root);
  if (!from || !to || from === to || !branch?.startsWith('lathe/')) return undefined;
  const [isBehind, staged] = await Promise.all([
    users.attempt(['merge-base', '--is-ancestor', from, to]),
    chats.attempt(['diff-index', '--cached', '--quiet', 'HEAD']),
  ]);
  return isBehind.status === 0 && staged.status === 0 ? { branch, from, to } : undefined;
}

async function updateWith(project: Project, { chatId, sides }: TransferInput, marksConflicts: boolean) {
  const worktree = project.worktrees.of(chatId);
  await worktree.open();
  const workspace = project.workspace(worktree.root);
  return workspace.lock.forRestore(async () => {
    await undoCutShort(workspace);
    const { bases, record, root, top } = worktree;
    // Whatever that branch has and the user's folder lacks would pass for something that they took out.
    if (
      record.startBranch &&
      (await top.users.attempt(['merge-base', '--is-ancestor', record.start, 'HEAD'])).status !== 0
    )
      throw new Error(
        `This worktree started from ${record.startBranch}, which is not merged into your folder's branch.`,
      );
    const plan = await planTransfer(worktree.checkouts, { direction: 'update', bases, root, sides, marksConflicts });
    if (plan.conflicts.length > 0) return { plan, outcome: { ...NOTHING, conflicts: plan.conflicts } };
    const head = await followUsersCommits(worktree);
    if (plan.files.length === 0 && !head && Object.keys(sides).length === 0) return { plan, outcome: NOTHING };
    const details: BaseMove = { worktree: record.id, from: bases, to: await plan.nextBases() };
    const request = {
      chatId,
      kind: 'update' as const,
      title: 'Update from your folder',
      files: plan.files,
      head,
      details,
    };
    const outcome = await writeAllOrNothing(project, workspace, request);
    await worktree.save();
    if (outcome.files.length > 0)
      project.chats
        .get(chatId)
        .tell(`The user brought their own changes into these files: ${nameFiles(outcome.files)}.`);
    return { plan, outcome };
  });
}

export const update = async (project: Project, input: TransferInput): Promise<TransferOutcome> =>
  (await updateWith(project, input, false)).outcome;

export async function haveModelResolve(project: Project, chatId: string): Promise<void> {
  const { plan } = await updateWith(project, { chatId, sides: {} }, true);
  if (plan.conflicts[0])
    throw new Error(`The model cannot resolve ${plan.conflicts[0].path}. ${plan.conflicts[0].reason}`);
  const where = plan.marked.length > 0 ? `in ${nameFiles(plan.marked)}` : 'if any are left';
  const sentences = [
    'My own changes are now merged into your files.',
    `Resolve the conflicts marked "${MARKER_LABELS.chat}" and "${MARKER_LABELS.folder}" ${where}, keeping the intent of both sides.`,
    plan.replaced.length > 0 &&
      `These could not be merged and are as I have them, so redo what is still needed: ${nameFiles(plan.replaced)}.`,
  ];
  project.chats.send(chatId, asPrompt(sentences.filter(Boolean).join(' ')));
}
