import type { z } from 'zod';

export interface Request<Schema extends z.ZodType = z.ZodType, Output = unknown> {
  input: Schema;
  /** Never set: it carries the reply's type. */
  output?: Output;
}

/** Declares a request from the renderer: `request(schema).returns<Reply>()`. */
export const request = <Schema extends z.ZodType>(input: Schema) => ({
  returns: <Output>(): Request<Schema, Output> => ({ input }),
});

export type InputOf<R extends Request> = z.output<R['input']>;
export type OutputOf<R> = R extends Request<z.ZodType, infer Output> ? Output : never;
