import { type editor, Range } from './monaco.ts';

const DOTTED = { inlineClassName: 'changed-whitespace' };

/** Dots white space where nothing else has changed, and so nothing would be seen. */
export function markChangedWhitespace(diff: editor.IStandaloneDiffEditor): void {
  const sides = [diff.getOriginalEditor(), diff.getModifiedEditor()];
  const marks = sides.map((side) => side.createDecorationsCollection());
  diff.onDidUpdateDiff(() => {
    const changes = (diff.getLineChanges() ?? [])
      .flatMap(({ charChanges = [] }) => charChanges)
      .map((each) => [
        new Range(
          each.originalStartLineNumber,
          each.originalStartColumn,
          each.originalEndLineNumber,
          each.originalEndColumn,
        ),
        new Range(
          each.modifiedStartLineNumber,
          each.modifiedStartColumn,
          each.modifiedEndLineNumber,
          each.modifiedEndColumn,
        ),
      ])
      .filter((ranges) => ranges.every((range, at) => !sides[at]?.getModel()?.getValueInRange(range).trim()));
    for (const [at, collection] of marks.entries())
      collection.set(changes.map((ranges) => ({ range: ranges[at]!, options: DOTTED })));
  });
}
