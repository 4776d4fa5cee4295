// From a server's edits to the bytes that go to review.
import type { Position, TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol';
import { RawText } from '../../base/text.ts';
import { pathOf } from './connection.ts';

export type EditsByFile = Map<string, TextEdit[]>;

export function editsByFile(edit: WorkspaceEdit | null): EditsByFile {
  const listed = edit?.documentChanges?.map((change) => {
    if (!('edits' in change)) throw new Error('It wants to create or move files too.');
    return [change.textDocument.uri, change.edits.filter((each) => 'newText' in each)] as const;
  });
  const files: EditsByFile = new Map();
  for (const [uri, edits] of listed ?? Object.entries(edit?.changes ?? {})) {
    const path = pathOf(uri);
    if (path !== undefined && edits.length > 0) files.set(path, [...(files.get(path) ?? []), ...edits]);
  }
  return files;
}

/** Splices them, so that no other byte changes. With `expected`, each must replace that text, or only insert. */
export function applyEdits(bytes: Uint8Array, edits: TextEdit[], expected?: string): Uint8Array {
  const file = new RawText(bytes);
  const { units } = file;
  const starts = [0, ...[...units.matchAll(/\r\n|\r|\n/g)].map(({ 0: end, index }) => index + end.length)];
  const offsetOf = ({ line, character }: Position) => {
    const start = starts[line] ?? units.length;
    const lead = file.toUnits(file.toText(units.slice(start, starts[line + 1])).slice(0, character));
    if (!units.startsWith(lead, start)) throw new Error(`Line ${line + 1} is not valid UTF-8.`);
    return start + lead.length;
  };
  // A file that belongs to two projects gets each edit twice.
  const distinct = new Map(edits.map((edit) => [JSON.stringify([edit.range, edit.newText]), edit]));
  const splices = [...distinct.values()]
    .map(({ range, newText }) => ({ start: offsetOf(range.start), end: offsetOf(range.end), newText }))
    .sort((a, b) => a.start - b.start);
  let result = '';
  let done = 0;
  for (const { start, end, newText } of splices) {
    const isExpected = !expected || start === end || file.toText(units.slice(start, end)).includes(expected);
    if (start < done || !isExpected) throw new Error("The language server's edits do not fit the text.");
    result += units.slice(done, start) + file.toNewUnits(newText);
    done = end;
  }
  return file.toBytes(result + units.slice(done));
}
