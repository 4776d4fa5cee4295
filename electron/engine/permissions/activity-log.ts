import { type ActivityEntry, briefVerdict } from '#shared/permissions.ts';
import { ellipsize, messageOf } from '#shared/text.ts';
import type { ProjectContext } from '../../base/context.ts';
import { type ActivityBody, ActivityStore } from '../store/activity-store.ts';

const MAX_TITLE_LENGTH = 500;

/** The latest calls of one project, each with what decided it. */
export class ActivityLog {
  readonly #context: ProjectContext;
  readonly #store: ActivityStore;
  #hasWarned = false;

  constructor(context: ProjectContext) {
    this.#context = context;
    this.#store = new ActivityStore(context.database, context.projectRoot);
  }

  add(entry: ActivityBody, chatId: string): void {
    const body = { ...entry, title: ellipsize(entry.title, MAX_TITLE_LENGTH), verdict: briefVerdict(entry.verdict) };
    try {
      this.#store.add(body, chatId);
      this.#context.emit('permissions.changed', 'activity');
    } catch (error) {
      // A full disk must not fail the call that was only being logged.
      if (!this.#hasWarned) this.#context.warn(`The activity log could not be written: ${messageOf(error)}`);
      this.#hasWarned = true;
    }
  }

  /** The newest first. */
  list(): ActivityEntry[] {
    return this.#store.list();
  }

  clear(): void {
    this.#store.clear();
    this.#context.emit('permissions.changed', 'activity');
  }
}
