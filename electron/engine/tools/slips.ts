// Two slips with which a model destroys code while it believes that it keeps it.
import { ellipsize } from '#shared/text.ts';

const COMMENT = String.raw`(?://|#|/\*+|\{/\*|<!--|--|;|%)`;
const SKIPPED = String.raw`(?:rest|remainder|remaining|existing|previous|original|other|unchanged|same)`;
const KEPT = String.raw`(?:unchanged|the same|as before|as is|as it was|omitted|goes here|for brevity)`;
const DOTS = String.raw`(?:\.\.\.|…)`;
const OPENING = String.raw`^${COMMENT}\s*[[(]?`;
const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

/** Nobody words a real comment like this. */
const PLAIN_PLACEHOLDER = anyOf(
  String.raw`${OPENING}${DOTS}[\w (]*\b(?:${SKIPPED}|omitted|no changes)\b[\w ,)]*${DOTS}\W*$`,
  String.raw`${OPENING}${DOTS} *\(?(?:the )?(?:rest of\b|unchanged\W*$)`,
  String.raw`${OPENING}(?:${DOTS} *\(?)?(?:(?:your|the|all|keep) )*(?:existing|remaining|rest of(?: the)?) (?:code|implementation)(?: here|(?: \w+)? ${KEPT})?\W*$`,
  String.raw`${OPENING}(?:the )?rest of (?:the )?(?:file|class|function|method|component|module)(?: \w+)? ${KEPT}\W*$`,
);
/** These may be real comments, so they count only in a text that has also shrunk. */
const LIKELY_PLACEHOLDER = anyOf(
  PLAIN_PLACEHOLDER.source,
  String.raw`${OPENING}${DOTS} *\(?(?:\w+ ){0,2}(?:${SKIPPED}|more)\b`,
  String.raw`^[[(]?${DOTS} \(?(?:\w+ ){0,2}${SKIPPED}\b[\w ]*\W*$`,
  String.raw`${OPENING}(?:(?:the|all|keep) )*${SKIPPED}\b[\w -]{0,50}(?:${KEPT}|${DOTS})\W*$`,
  String.raw`${OPENING}(?:${DOTS} *\(?)?(?:\w+ ){0,3}(?:unchanged|as before|omitted|for brevity)\W*$`,
  String.raw`${OPENING}(?:the )?rest of (?:the )?\w+( \w+)?\W*$`,
  String.raw`${OPENING}${DOTS}\s*(?:\*/\}?|-->)?$`,
);
const BODY_THAT_IS_A_COMMENT = /\{\s*(\/\*.*\*\/)\s*\}/;
const MAX_PLACEHOLDER_LENGTH = 200;
const MIN_LINES_LOST = { plain: 2, likely: 3 };
/** Their examples leave code out on purpose. */
const PROSE_FILE = /\.(mdx?|rst|adoc|txt)$/i;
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

function placeholderIn(name: string, before: string[], after: string[]): string | undefined {
  const known = new Set(before);
  const lost = known.difference(new Set(after)).size;
  const find = (wording: RegExp) =>
    after.find(
      (line) =>
        line.length < MAX_PLACEHOLDER_LENGTH &&
        !known.has(line) &&
        wording.test(BODY_THAT_IS_A_COMMENT.exec(line)?.[1] ?? line),
    );
  if (lost >= MIN_LINES_LOST.likely && after.length < before.length) return find(LIKELY_PLACEHOLDER);
  return lost >= MIN_LINES_LOST.plain && !PROSE_FILE.test(name) ? find(PLAIN_PLACEHOLDER) : undefined;
}

/** Throws if `text`, which is to replace `old` in a file, holds a placeholder or view's line numbers. */
export function checkForSlips(name: string, old: string, text: string): void {
  const [before, after] = [contentLines(old), contentLines(text)];
  const known = new Set(before);
  const placeholder = placeholderIn(name, before, after);
  if (placeholder) {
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
