import { randomUUID } from 'node:crypto';
import { type Answer, type Approval, offerOf } from '#shared/approval.ts';
import type { PendingReview } from './pending-review.ts';

export interface Question extends Omit<Approval, 'id'> {
  /** Whether a grant that was given meanwhile has made the question needless. */
  isSettled: () => Promise<boolean>;
  review?: PendingReview;
}

interface Pending {
  approval: Approval;
  question: Question;
  resolve: (answer: Answer) => void;
}

/** The questions that a chat has for the user. */
export class Approvals {
  readonly #pending = new Map<string, Pending>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  list(): Approval[] {
    return [...this.#pending.values()].map(({ approval }) => approval);
  }

  async ask(question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const { isSettled: _, review: _review, ...shown } = question;
    const approval = { ...shown, id: randomUUID() };
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    const withdraw = () => reject(signal.reason);
    signal.addEventListener('abort', withdraw);
    this.#pending.set(approval.id, { approval, question, resolve });
    this.#onChange();
    try {
      return await promise;
    } finally {
      signal.removeEventListener('abort', withdraw);
      this.#pending.delete(approval.id);
      this.#onChange();
    }
  }

  /** An answer that cannot be carried out throws, and leaves the question open. False if it comes too late. */
  answer(id: string, answer: Answer): boolean {
    const pending = this.#pending.get(id);
    if (answer.kind === 'allow') {
      if (pending && answer.grant && !offerOf(pending.approval, answer.grant.offer))
        throw new Error('That was not offered.');
      pending?.question.review?.chosen(answer.files);
    }
    pending?.resolve(answer);
    return pending !== undefined;
  }

  async dropSettled(): Promise<void> {
    for (const { question, resolve } of this.#pending.values()) {
      if ((await question.isSettled()) && !question.review?.needsAnswer()) resolve({ kind: 'allow' });
    }
  }

  review(id: string): PendingReview {
    const review = this.#pending.get(id)?.question.review;
    if (!review) throw new Error('That review has ended.');
    return review;
  }
}
