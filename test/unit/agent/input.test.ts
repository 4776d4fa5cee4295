import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseInput } from '#electron/engine/agent/calls/input.ts';
import { adaptSchema } from '#electron/engine/mcp/schema.ts';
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

test.each([
  [editTool, { path: 'a', ...change }, /"path".*Did you mean file_path\?/],
  [editTool, { file_path: 'a', ...change, replaceAll: true }, /Did you mean replace_all\?/],
  [multieditTool, { file_path: 'a', edits: [{ ...change, all: true }] }, /"all".*old_string, new_string, replace_all/],
])('an unknown parameter is refused, with the right name', (tool, input, message) => {
  expect(() => parseInput(tool, JSON.stringify(input))).toThrow(message);
});

test("an MCP tool's own schema says what is taken out of quotes, and whether other names may come", () => {
  const properties = { ids: { type: 'array', items: { type: 'integer' } }, name: { type: ['string', 'null'] } };
  const parse = (input: object, more = {}) =>
    parseInput(
      { ...editTool, kind: 'mcp', input: z.json(), parameters: { type: 'object', properties, ...more } } as never,
      JSON.stringify(input),
    );
  expect(parse({ ids: '[3, "4"]', name: '5' })).toEqual({ ids: [3, 4], name: '5' });
  expect(parse({ name: null, other: 1 }, { additionalProperties: true })).toEqual({ name: null, other: 1 });
  expect(() => parse({ id: 3 })).toThrow('Did you mean ids?');
  const { parameters } = adaptSchema({ properties, patternProperties: { '^x-': {} }, additionalProperties: false });
  expect(parse({ 'x-trace': 'on' }, parameters)).toEqual({ 'x-trace': 'on' });
});
