// Two slips with which a model destroys code while it believes that it keeps it.
import { ellipsize } from '#shared/text.ts';

const COMMENT = String.raw`(?://|#|/\*+|\{/\*|<!--|--|;|%)`;
const SKIPPED = String.raw`(?:rest|remainder|remaining|existing|previous|original|other|unchanged|same)`;
const KEPT = String.raw`(?:unchanged|the same|as before|as is|as it was|omitted|goes here|for brevity)`;
const PLACEHOLDER = new RegExp(
  [
    String.raw`^${COMMENT}?\s*[[(]?(?:\.\.\.|…) +\(?(?:\w+ ){0,2}${SKIPPED}\b`,
    String.raw`^${COMMENT}\s*[[(]?(?:(?:the|all|keep) )*${SKIPPED}\b[\w -]{0,50}(?:${KEPT}|\.\.\.|…)\W*$`,
    String.raw`^${COMMENT}\s*(?:the )?rest of (?:the )?\w+( \w+)?\W*$`,
    String.raw`^${COMMENT}\s*(?:\.\.\.|…)\s*(?:\*/\}?|-->)?$`,
  ].join('|'),
  'i',
);
const MAX_PLACEHOLDER_LENGTH = 200;
/** A placeholder that replaces fewer lines is more likely a real comment. */
const MIN_LINES_LOST = 3;
/** Rows in these may really start with a number and a bar. */
const DATA_FILE = /\.(csv|psv|tsv|tbl|dat|txt|log)$/i;

const contentLines = (text: string) =>
  text
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);

function isNumbered(lines: string[]): boolean {
  const numbers = lines.map((line) => Number(/^(\d+)\|/.exec(line)?.[1]));
  const inRow = numbers.filter((number, index) => number + 1 === numbers[index + 1]).length;
  return inRow > 0 && inRow + 1 > lines.length / 2;
}

/** Throws if `text`, which is to replace `old` in a file, holds a placeholder or view's line numbers. */
export function checkForSlips(name: string, old: string, text: string): void {
  const [before, after] = [contentLines(old), contentLines(text)];
  const known = new Set(before);
  const placeholder = after.find(
    (line) => line.length < MAX_PLACEHOLDER_LENGTH && PLACEHOLDER.test(line) && !known.has(line),
  );
  if (placeholder && known.difference(new Set(after)).size >= MIN_LINES_LOST && after.length < before.length) {
    throw new Error(
      `${JSON.stringify(ellipsize(placeholder, 100))} would replace the code that it stands for. ` +
        'Give the whole text, or use edit for just the lines that change.',
    );
  }
  const copiesOld = () => after.some((line) => known.has(line.replace(/^\d+\|\s*/, '')));
  if (isNumbered(after) && !before.some((line) => /^\d+\|/.test(line)) && (!DATA_FILE.test(name) || copiesOld())) {
    throw new Error("The new text starts its lines with view's numbers, which are not in the file. Leave them out.");
  }
}
