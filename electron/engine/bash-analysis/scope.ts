import type { Stream } from './programs/call.ts';

export interface Value {
  /** A best guess, unless `known`. */
  text: string;
  known: boolean;
}

/** One state that the shell may be in. */
export interface Scope {
  /** As the shell spells it, links and all. Undefined when it cannot be known. */
  cwd: string | undefined;
  variables: ReadonlyMap<string, Value>;
}

/** The states that a command may leave the shell in, by its exit status, and what it prints. */
export interface Flow {
  ok: Scope[];
  failed: Scope[];
  output?: Stream;
}

const MAX_SCOPES = 4;
const MAX_VALUE_LENGTH = 20_000;

export const unchanged = (scope: Scope, output?: Stream): Flow => ({ ok: [scope], failed: [scope], output });

export function withVariable(scope: Scope, name: string, { text, known }: Value): Scope {
  const value = { text: text.slice(0, MAX_VALUE_LENGTH), known: known && text.length <= MAX_VALUE_LENGTH };
  return { ...scope, variables: new Map(scope.variables).set(name, value) };
}

/** The same scope, with only guesses for its variables. */
export const withGuessedValues = (scope: Scope): Scope => ({
  ...scope,
  variables: new Map(Array.from(scope.variables, ([name, { text }]) => [name, { text, known: false }])),
});

/** What all the scopes agree on. For the rest, the last one's values are the guess. */
export function blur(first: Scope, others: Scope[]): Scope {
  const scopes = [first, ...others];
  const variables = new Map(scopes.flatMap((scope) => [...scope.variables]));
  for (const [name, { text }] of variables) {
    const known = scopes.every((scope) => scope.variables.get(name)?.known && scope.variables.get(name)?.text === text);
    variables.set(name, { text, known });
  }
  return { cwd: others.every(({ cwd }) => cwd === first.cwd) ? first.cwd : undefined, variables };
}

export function union(...groups: Scope[][]): Scope[] {
  const scopes = [...new Set(groups.flat())];
  const [first, ...others] = scopes;
  return first && scopes.length > MAX_SCOPES ? [blur(first, others)] : scopes;
}

export const outcomes = ({ ok, failed }: Flow): Scope[] => union(ok, failed);
