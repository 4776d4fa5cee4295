// What a file shows to other files, and how a change travels through that. Every doubt counts as "affected".
import { diffArrays } from 'diff';

const DIFF_TIMEOUT_MS = 30;

/** In place of a name: all that a file exports, and the fact that it exists. */
export const EVERYTHING = '*';
/** In place of a name: something that files can use without an import. */
export const GLOBAL = '<global>';

/** One imported name, or one top-level statement. */
export interface Part {
  /** Without what cannot matter to other files, such as the body of a function whose result has a written type. */
  text: string;
  /** The names that it gives a meaning within the file. */
  binds: string[];
  exports: string[];
  /** The words of a statement. */
  uses?: ReadonlySet<string>;
  imports?: { specifier: string; name: string };
  /** Whatever names it imports, it binds and exports, as `export * from` does. */
  passesAll?: boolean;
}

/** How the files of one language import each other. */
export interface ImportSyntax {
  filetypes: string[];
  /** Found quickly, so there may be too many. */
  specifiersIn(text: string): string[];
  outline(path: string, text: string): Part[];
  /** False only if the file surely imports none of these names. It spares the outline. */
  mayImport?(text: string, names: ReadonlySet<string>): boolean;
}

export const wordsIn = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}_$]+/gu));

export const importPart = (specifier: string, name: string, binds: string[], exports: string[] = []): Part => ({
  text: JSON.stringify([specifier, name, binds, exports]),
  binds,
  exports,
  imports: { specifier, name },
});

export const starPart = (specifier: string): Part => ({
  ...importPart(specifier, EVERYTHING, []),
  text: `${specifier} passes all`,
  passesAll: true,
});

export const statementPart = (text: string, binds: string[], exports: string[]): Part => ({
  text,
  binds,
  exports,
  uses: wordsIn(text),
});

/** The exports whose types may differ once these parts do. `passed` is what a part that passes all names brings in. */
export function affectedExports(parts: Part[], changed: Part[], passed: Iterable<string> = [EVERYTHING]): Set<string> {
  const affected = new Set(changed);
  const passedNames = changed.some(({ passesAll }) => passesAll) ? [...passed] : [];
  const names = new Set([...passedNames, ...changed.flatMap(({ binds }) => binds)]);
  // A set's loop also visits what is added on the way.
  for (const name of names) {
    for (const part of parts) {
      if (affected.has(part) || !part.uses?.has(name)) continue;
      affected.add(part);
      for (const bound of part.binds) names.add(bound);
    }
  }
  return new Set([...passedNames, ...[...affected].flatMap(({ exports }) => exports)]);
}

/** The exports whose types may differ between two versions of a file. */
export function changedExports(before: Part[], after: Part[]): Set<string> {
  const runs = diffArrays(before, after, { comparator: (a, b) => a.text === b.text, timeout: DIFF_TIMEOUT_MS });
  const changed = runs?.flatMap(({ added, removed, value }) => (added || removed ? value : []));
  return affectedExports([...before, ...after], changed ?? [...before, ...after]);
}
