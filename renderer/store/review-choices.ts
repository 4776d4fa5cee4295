import { create } from 'zustand';
import type { FileChoice, SavedMeanwhile } from '#shared/approval.ts';
import type { FileChangeSummary } from '#shared/changes.ts';
import type { DiagnosticsReport } from '#shared/diagnostics.ts';
import type { UnsentAnswer } from '#shared/unsent.ts';
import { openTab } from './layout.ts';

type LineCounts = Pick<FileChangeSummary, 'added' | 'removed'>;

/** What the user has made of one pending question so far. It outlasts the tab, a switch of chats and a reload. */
export interface ReviewState extends UnsentAnswer {
  chatId: string;
  focus?: { line?: number };
  /** Of the files that the user has revised, by path. */
  counts?: ReadonlyMap<string, LineCounts>;
  /** The latest pre-flight, and the choices that it was for. */
  checked?: { choices: FileChoice[]; report?: DiagnosticsReport; refusal?: string };
  savedMeanwhile: SavedMeanwhile[];
}

interface Reviews {
  byApproval: Record<string, ReviewState>;
}

export const UNTOUCHED: ReviewState = {
  approvalId: '',
  chatId: '',
  note: '',
  choices: [],
  proposals: [],
  savedMeanwhile: [],
};

export const useReviews = create<Reviews>(() => ({ byApproval: {} }));

export const useReview = (approvalId: string): ReviewState =>
  useReviews(({ byApproval }) => byApproval[approvalId] ?? UNTOUCHED);

export const reviewOf = (approvalId: string): ReviewState => useReviews.getState().byApproval[approvalId] ?? UNTOUCHED;

export const changeReview = (approvalId: string, change: Partial<ReviewState>): void =>
  useReviews.setState(({ byApproval }) => ({
    byApproval: { ...byApproval, [approvalId]: { ...reviewOf(approvalId), ...change, approvalId } },
  }));

export const choiceOf = ({ choices }: ReviewState, path: string): FileChoice =>
  choices.find((choice) => choice.path === path) ?? { path, keep: true };

/** The next file for which the user has to choose a version, before anything can be allowed. */
export const conflictIn = ({ savedMeanwhile }: ReviewState): SavedMeanwhile | undefined =>
  savedMeanwhile.find(({ outcome }) => outcome === 'conflict');

export function choose(approvalId: string, path: string, change: Partial<FileChoice>): void {
  const review = reviewOf(approvalId);
  const others = review.choices.filter((choice) => choice.path !== path);
  changeReview(approvalId, { choices: [...others, { ...choiceOf(review, path), ...change }] });
}

export function keepProposal(approvalId: string, path: string, text: string): void {
  const others = reviewOf(approvalId).proposals.filter((proposal) => proposal.path !== path);
  changeReview(approvalId, { proposals: [...others, { path, text }] });
}

export const keepCounts = (approvalId: string, path: string, counts: LineCounts): void =>
  changeReview(approvalId, { counts: new Map(reviewOf(approvalId).counts).set(path, counts) });

/** A proposed file, with the counts of what Allow would write. */
export function asChosen(review: ReviewState, file: FileChangeSummary): FileChangeSummary {
  const { keep, text } = choiceOf(review, file.path);
  if (!keep) return { ...file, added: 0, removed: 0 };
  return text === undefined ? file : { ...file, ...review.counts?.get(file.path) };
}

export const forgetReview = (approvalId: string): void =>
  useReviews.setState(({ byApproval: { [approvalId]: _, ...byApproval } }) => ({ byApproval }));

export function showInReview(approvalId: string, path: string, line?: number): void {
  changeReview(approvalId, { selected: path, focus: { line } });
  openTab('review');
}
