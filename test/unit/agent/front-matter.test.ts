import { expect, test } from 'vitest';
import { readFrontMatter } from '#electron/engine/agent/prompt/front-matter.ts';

test.each([
  ['description: Use for notes: drafts and #1 reviews', 'Use for notes: drafts and #1 reviews'],
  ['description: "Quoted: \\"yes\\""', 'Quoted: "yes"'],
  ['description: "Deploy" and then check', '"Deploy" and then check'],
  ['description: >-\n  Folded\n\n  lines', 'Folded lines'],
  ['Description:\n  On the next line\nallowed-tools: [Bash(git:*)]', 'On the next line'],
  ['description: [beta] 42', '[beta] 42'],
])('%j', async (header, description) => {
  const { fields, body } = await readFrontMatter(`---\nname: 7\n${header}\n--- \nThe body.\n---\nMore.`);
  expect([fields.get('name'), fields.get('description'), body]).toEqual(['7', description, 'The body.\n---\nMore.']);
});
