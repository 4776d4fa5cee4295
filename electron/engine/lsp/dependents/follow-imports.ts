import { pacer } from '../../../base/pace.ts';
// From the changed files to those whose problems may differ: importers of what changed, their importers, and so on.
import { readSourceNow } from '../disk.ts';
import type { ImportIndex } from './import-index.ts';
import { keysOfFile } from './import-keys.ts';
import { affectedExports, changedExports, EVERYTHING, GLOBAL, type Part } from './outline.ts';

/** A file's text before and after a change. A side is absent when the file does not exist on it. */
export interface TextChange {
  path: string;
  before?: string;
  after?: string;
}

export interface Followed {
  /** The nearest first. Changed files may be among them. */
  paths: Set<string>;
  /** The files that still import one that is gone. */
  orphaned: Set<string>;
  /** False if there was no time to find them all. */
  isComplete: boolean;
}

interface Outlined {
  parts: Part[];
  importsByKey: Map<string, Part[]>;
}

function outlined(index: ImportIndex, path: string, text: string): Outlined {
  const parts = index.syntax.outline(path, text);
  const importsByKey = new Map<string, Part[]>();
  for (const part of parts) {
    for (const key of part.imports ? index.keysOf(part.imports.specifier, path) : [])
      importsByKey.set(key, [...(importsByKey.get(key) ?? []), part]);
  }
  return { parts, importsByKey };
}

export async function followImports(index: ImportIndex, changes: TextChange[], endsAt: number): Promise<Followed> {
  const { syntax } = index;
  const pace = pacer();
  const unsaved = new Map(changes.map(({ path, after }) => [path, after ?? '']));
  const gone = new Set(changes.flatMap(({ path, after }) => (after === undefined ? path : [])));
  const outlines = new Map<string, Outlined>();
  const followed: Followed = { paths: new Set(), orphaned: new Set(), isComplete: index.isComplete };
  /** For each file, the exports whose types may differ. */
  const affected = new Map<string, Set<string>>();
  const waiting = new Set<string>();
  const affect = (path: string, names: Set<string>) => {
    const known = affected.get(path) ?? new Set();
    if (names.isSubsetOf(known)) return;
    affected.set(path, known.union(names));
    waiting.add(path);
  };

  for (const { path, before, after } of changes) {
    await pace();
    const names = changedExports(syntax.outline(path, before ?? ''), syntax.outline(path, after ?? ''));
    affect(path, before === undefined || after === undefined ? names.add(EVERYTHING) : names);
  }
  for (const path of waiting) {
    waiting.delete(path);
    const names = affected.get(path)!;
    const keys = keysOfFile(path);
    const isAffected = ({ imports }: Part) =>
      imports && (imports.name === EVERYTHING || names.has(EVERYTHING) || names.has(imports.name));
    for (const importer of index.importersOf(path)) {
      await pace();
      if (performance.now() > endsAt) return { ...followed, isComplete: false };
      if (!outlines.has(importer)) {
        const text = unsaved.get(importer) ?? readSourceNow(importer) ?? '';
        if (syntax.mayImport?.(text, names) === false) continue;
        outlines.set(importer, outlined(index, importer, text));
      }
      const { parts, importsByKey } = outlines.get(importer)!;
      const imports = keys.flatMap((key) => importsByKey.get(key) ?? []).filter(isAffected);
      if (imports.length === 0) continue;
      followed.paths.add(importer);
      if (gone.has(path)) followed.orphaned.add(importer);
      affect(importer, affectedExports(parts, imports, names));
    }
  }
  if (affected.values().some((names) => names.has(GLOBAL))) for (const path of index.files) followed.paths.add(path);
  return followed;
}
