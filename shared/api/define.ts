import type { z } from 'zod';

export interface Request<Schema extends z.ZodType = z.ZodType, Output = unknown> {
  input: Schema;
  /** Never set: it carries the reply's type. */
  output?: Output;
}

/** Declares a request: `request(schema).returns<Reply>()`. */
export const request = <Schema extends z.ZodType>(input: Schema) => ({
  returns: <Output>(): Request<Schema, Output> => ({ input }),
});

export type InputOf<R extends Request> = z.output<R['input']>;
export type OutputOf<R> = R extends Request<z.ZodType, infer Output> ? Output : never;

/** A handler's error reaches the front end as its message. */
export type Handlers<Requests extends Record<string, Request>, Target> = {
  [Name in keyof Requests]: (
    input: InputOf<Requests[Name]>,
    target: Target,
  ) => OutputOf<Requests[Name]> | Promise<OutputOf<Requests[Name]>>;
};

/** Returns the function that checks a request against its schema, and hands it to its handler. */
export const dispatcher =
  <Requests extends Record<string, Request>, Target>(requests: Requests, handlers: Handlers<Requests, Target>) =>
  async (name: string, input: unknown, target: Target): Promise<unknown> => {
    const parsed = Object.hasOwn(requests, name) ? requests[name]?.input.safeParse(input) : undefined;
    if (!parsed) throw new Error('There is no such request.');
    if (!parsed.success) throw new Error(parsed.error.issues[0]?.message);
    return handlers[name]?.(parsed.data as never, target);
  };
