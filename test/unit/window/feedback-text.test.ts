import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { commentsText, editsText } from '#renderer/store/feedback-text.ts';

const SOURCE = 'a {\n  one\n}\nb {\n  two\n}\n';
const GONE = ' (the quoted text stood here before it was removed or changed)';

test.for([
  ['stay', SOURCE, '5-6'],
  ['move down', `x\ny\n${SOURCE}`, '7-8'],
  ['move up', SOURCE.replace('  one\n', ''), '4-5'],
  ['change', `x\n${SOURCE.replace('two', 'three')}`, `6-7${GONE}`],
  ['go', 'a {\n  one\n}\n', `4${GONE}`],
  ['go with their file', '', `1${GONE}`],
])('a comment names the right lines when they %s', ([, now, lines]) => {
  const comment = { path: 'a.css', source: SOURCE, lines: { start: 4, end: 6 }, text: ' Why? ' };
  expect(commentsText([comment], () => now)).toBe(`My comments on the changes:\n\na.css:${lines}\n>   two\n> }\nWhy?`);
});

test("the user's edits are a patch of the proposal, in a fence that they cannot close", () => {
  const [proposed, text] = ['```\nold\n```\n', '```\nmine\n```\n'];
  const choices = [
    { path: 'a.md', keep: true, text },
    { path: 'b.md', keep: false },
    { path: 'c.md', keep: true },
  ];
  const told = editsText({ choices, proposals: [{ path: 'a.md', text: proposed }] });
  expect(applyPatch(proposed, /````diff\n([^]*)````/.exec(told)![1])).toBe(text);
  expect(told).toMatch(/I left out b\.md\.$/);
  expect(editsText({ choices: choices.slice(2), proposals: [] })).toBe('');
});
