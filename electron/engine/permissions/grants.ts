import { GRANT_ID_PREFIX, type Rule, type RuleSubject } from '#shared/permissions.ts';
import type { ProjectContext } from '../../base/context.ts';
import { GrantStore } from '../store/grant-store.ts';

const rowOf = (id: string) => Number(id.slice(GRANT_ID_PREFIX.length));

/** What "Allow all" has remembered in one project. Read from the store each time, as `lathe run` shares it. */
export class Grants {
  readonly #context: ProjectContext;
  readonly #store: GrantStore;

  constructor(context: ProjectContext) {
    this.#context = context;
    this.#store = new GrantStore(context.database, context.projectRoot);
  }

  /** Those that hold in one chat, or all of them. */
  list(chatId?: string): Rule[] {
    return this.#store.list(chatId).map((grant) => ({
      id: `${GRANT_ID_PREFIX}${grant.id}`,
      effect: 'allow',
      subject: grant.subject,
      origin: grant.chatId === undefined ? { kind: 'grant' } : { kind: 'grant', chatId: grant.chatId },
    }));
  }

  add(subjects: RuleSubject[], chatId: string | undefined): void {
    this.#store.add(subjects, chatId);
    this.#announce();
  }

  change(id: string, subject: RuleSubject): void {
    if (!this.#store.change(rowOf(id), subject)) throw new Error('That grant was revoked.');
    this.#announce();
  }

  revoke(id: string): void {
    this.#store.remove(rowOf(id));
    this.#announce();
  }

  #announce(): void {
    this.#context.emit('permissions.changed', 'grants');
  }
}
