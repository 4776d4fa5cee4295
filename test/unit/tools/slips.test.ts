import { expect, test } from 'vitest';
import { checkForSlips } from '#electron/engine/tools/slips.ts';

const OLD = 'const rate = 1;\nfunction a() {\n  return 1;\n}\nfunction b() {\n  return 2;\n}\n';

test.each([
  '// ... rest of the code unchanged ...',
  '// ... existing code ...',
  '# (rest of the file is the same)',
  '/* remaining functions omitted */',
  '{/* … other routes … */}',
  '<!-- existing markup goes here -->',
  '// rest of the file',
  '// ...',
  '... rest of the file',
  '// ...existing code...',
  '# Your existing code here',
  '// imports unchanged',
  '// ... more functions ...',
  'function a() { /* unchanged */ }',
])('%s may not replace code', (placeholder) => {
  expect(() => checkForSlips('a.js', OLD, `const rate = 2;\n${placeholder}\n`)).toThrow('would replace the code');
});

const ADDED = Array.from({ length: 20 }, (_, at) => `add(${at});\n`).join('');

test.each(['// ... existing code ...', '# ...existing code...', '// Rest of the file remains unchanged'])(
  '%s may not replace code while more is added than is lost',
  (placeholder) => {
    expect(() => checkForSlips('a.js', OLD, `${placeholder}\n${ADDED}`)).toThrow('would replace the code');
    expect(() => checkForSlips('a.js', 'a();\nb();', `a(1);\n${placeholder}`)).toThrow('would replace the code');
    expect(() => checkForSlips('guide.md', OLD, `${placeholder}\n${ADDED}`)).not.toThrow();
  },
);

test.each([
  ['a doctest', OLD, '>>> def f(other):\n...     return other\n'],
  ['comments in a text that grows', OLD, `// ...and the other way round\n// Existing users stay the same\n${ADDED}`],
  ['a spread', OLD, 'const { a,\n...rest\n} = b;\n'],
  ['a real comment', OLD, '// The other rates come from the server.\nconst rate = 2;\n'],
  ['a placeholder that loses nothing', OLD, `${OLD}// ... existing code ...\n`],
  ['one that was there', `${OLD}// ...\n`, '// ...\n'],
  ['a new file', '', '// ... rest of the code\n'],
  ['rows that were numbered before', '1|a\n2|b\n', '1|a\n2|c\n3|d\n'],
])('%s is let through', (_, old, text) => {
  expect(() => checkForSlips('a.js', old, text)).not.toThrow();
});

test("view's numbers are refused, except as the rows of a data file", () => {
  expect(() => checkForSlips('a.js', OLD, '1|const rate = 2;\n2|function a() {\n')).toThrow("view's numbers");
  expect(() => checkForSlips('copy.js', '', '7|a();\n8|b();\n')).toThrow("view's numbers");
  expect(() => checkForSlips('notes.txt', 'a\nb\n', '1|a\n2|c\n')).toThrow("view's numbers");
  expect(() => checkForSlips('users.psv', '', '1|alice\n2|bob\n')).not.toThrow();
});
