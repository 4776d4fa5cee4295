import { expect, test } from 'vitest';
import { parseInput } from '#electron/engine/agent/calls/input.ts';
import { editTool } from '#electron/engine/tools/edit.ts';
import { multieditTool } from '#electron/engine/tools/multiedit.ts';

const change = { old_string: '1', new_string: 'true' };

test('a boolean or a list in quotes is understood, and text stays text', () => {
  const edit = { file_path: '2', ...change };
  expect(parseInput(editTool, JSON.stringify({ ...edit, replace_all: 'false' }))).toEqual({
    ...edit,
    replace_all: false,
  });
  expect(parseInput(multieditTool, JSON.stringify({ file_path: '2', edits: JSON.stringify([change]) }))).toEqual({
    file_path: '2',
    edits: [change],
  });
});

test.each(['perhaps', '1', 'null'])('%s in place of a boolean is refused by name', (replace_all) => {
  expect(() => parseInput(editTool, JSON.stringify({ file_path: 'a', ...change, replace_all }))).toThrow(
    /expected boolean[^]*replace_all/,
  );
});
