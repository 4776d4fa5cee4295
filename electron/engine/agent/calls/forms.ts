import { randomUUID } from 'node:crypto';
import { faultIn, type Form, type FormReply, valueOf } from '#shared/form.ts';
import { withTimeout } from '../../../base/timeout.ts';

/** The forms that a chat's calls wait for. */
export class Forms {
  readonly #pending = new Map<string, { form: Form; resolve: (reply: FormReply) => void }>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  list(): Form[] {
    return [...this.#pending.values()].map(({ form }) => form);
  }

  async ask(request: Omit<Form, 'id'>, signal: AbortSignal): Promise<FormReply> {
    signal.throwIfAborted();
    const form = { ...request, id: randomUUID() };
    const { promise, resolve } = Promise.withResolvers<FormReply>();
    this.#pending.set(form.id, { form, resolve });
    this.#onChange();
    try {
      return await withTimeout(promise, { signal });
    } finally {
      this.#pending.delete(form.id);
      this.#onChange();
    }
  }

  /** A reply that does not fit throws, and leaves the form open. False if it comes too late. */
  reply(id: string, reply: FormReply): boolean {
    const pending = this.#pending.get(id);
    if (pending && reply.action === 'accept') {
      const { fields } = pending.form;
      const stray = Object.keys(reply.values).find((name) => fields.every((field) => field.id !== name));
      if (stray !== undefined) throw new Error(`The form has no field ${JSON.stringify(stray)}.`);
      for (const field of fields) {
        const fault = faultIn(field, valueOf(reply.values, field));
        if (fault) throw new Error(`${field.title}: ${fault}`);
      }
    }
    pending?.resolve(reply);
    return pending !== undefined;
  }
}
