import type { FormReply, FormRequest } from '#shared/form.ts';
import type { Ask, VisitRequired } from './connection.ts';

interface Call {
  ask: Ask;
  /** Aborts when the call has ended. */
  signal: AbortSignal;
  stop: AbortSignal;
  /** Stops the call's clocks until the work has settled. */
  holdFor(work: Promise<unknown>): void;
}

const FINISH = { title: 'Finish in your browser', message: 'Continue when you are done there.', fields: [] };

/** Puts a server's requests for input to the user, in the chat whose call is under way. */
export class InputRequests {
  readonly #server: string;
  readonly #calls = new Set<Call>();
  /** By the server's id for each page that the user has been sent to. */
  readonly #visits = new Map<string, AbortController>();

  constructor(server: string) {
    this.#server = server;
  }

  /** The server may ask on behalf of `call` for as long as `work` runs. */
  async during<Result>(call: Omit<Call, 'signal'>, work: () => Promise<Result>): Promise<Result> {
    const ended = new AbortController();
    const running = { ...call, signal: ended.signal };
    this.#calls.add(running);
    try {
      return await work();
    } finally {
      this.#calls.delete(running);
      ended.abort();
    }
  }

  /** With no call under way there is no chat to ask in, and the request is cancelled. */
  ask(form: FormRequest, withdrawn: AbortSignal): Promise<FormReply> {
    const calls = [...this.#calls];
    const reply = this.#askInLatest(calls, { ...form, server: this.#server }, withdrawn);
    for (const call of calls) call.holdFor(reply);
    return reply;
  }

  /** Has the user go to each page. Throws unless they do. */
  async visit({ visits }: VisitRequired, ask: Ask, signal: AbortSignal): Promise<void> {
    const server = this.#server;
    for (const { id, form } of visits) {
      const finished = new AbortController();
      this.#visits.set(id, finished);
      try {
        for (const step of [form, FINISH]) {
          const { action } = await ask({ ...step, server }, AbortSignal.any([signal, finished.signal]));
          if (action !== 'accept') throw new Error('It needs the user to go to a web page first, and they did not.');
        }
      } catch (error) {
        if (!finished.signal.aborted) throw error;
      } finally {
        this.#visits.delete(id);
      }
    }
  }

  /** The server says that the user has finished on a page. */
  visited(id: string): void {
    this.#visits.get(id)?.abort();
  }

  /** The protocol does not say which call a request belongs to. One that gets its result meanwhile was not the one. */
  async #askInLatest(calls: Call[], form: FormRequest, withdrawn: AbortSignal): Promise<FormReply> {
    for (const { ask, signal, stop } of calls.toReversed()) {
      const given = AbortSignal.any([signal, stop, withdrawn]);
      try {
        return await ask(form, given);
      } catch (error) {
        if (!given.aborted) throw error;
        if (stop.aborted || withdrawn.aborted) break;
      }
    }
    return { action: 'cancel' };
  }
}
