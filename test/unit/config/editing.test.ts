import { linkSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import {
  addBan,
  disableTool,
  enableTool,
  removeBan,
  removeRule,
  saveRule,
} from '#electron/engine/config/rule-editing.ts';
import { APPEND, setValue } from '#electron/engine/config/splice.ts';
import { scratch } from '#test/support/unit.ts';
import { open, pretty, subjects } from './support.ts';

test.for<[string, (string | number)[], unknown, string]>([
  ['', ['a', APPEND], 'x', '{\n  "a": [\n    "x"\n  ]\n}\n'],
  ['// only this', ['a'], 1, '// only this\n{\n  "a": 1\n}\n'],
  ['{\n\t"a": 1 // one\n}', ['b'], [2], '{\n\t"a": 1, // one\n\t"b": [\n\t\t2\n\t]\n}'],
  ['{\r\n  "a": 1,\r\n}', ['b'], 2, '{\r\n  "a": 1,\r\n  "b": 2,\r\n}'],
  ['{ "a": ["x"] }', ['a', APPEND], 'y', '{ "a": ["x", "y"] }'],
  ['{ "a": null }', ['a', 'b'], 1, '{ "a": {\n  "b": 1\n} }'],
  ['{ "a": ["x", "y"] }', ['a', 0], undefined, '{ "a": ["y"] }'],
  ['{ "a": ["x", "y"] }', ['a', 1], undefined, '{ "a": ["x"] }'],
  ['{\n  "a": 1, // one\n  // two\n  "b": 2\n}', ['b'], undefined, '{\n  "a": 1 // one\n  // two\n}'],
  ['{\n  "a": 1, // one\n  "b": 2}', ['b'], undefined, '{\n  "a": 1 // one\n  }'],
  ['{ "a": 1 }', ['b', 'c'], undefined, '{ "a": 1 }'],
])('splices %j at %j', ([text, path, value, expected]) => {
  expect(setValue(text, path, value as never)).toBe(expected);
});

test('an edit keeps every comment and every other value, whatever the layout', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', ' /* c, ] */ ', ' // c, }\n');
  fc.assert(
    fc.property(
      fc.array(gap, { minLength: 30, maxLength: 30 }),
      fc.nat(3),
      fc.boolean(),
      fc.integer({ min: -1, max: 3 }),
      fc.boolean(),
      (gaps, length, trails, index, inObject) => {
        const items = ['a', 'b', 'c'].slice(0, length);
        const tokens = items.flatMap((item) => (inObject ? [`"${item}"`, ':', '1', ','] : [`"${item}"`, ',']));
        if (!trails) tokens.pop();
        const text = ['{', '"k"', ':', inObject ? '{' : '[', ...tokens, inObject ? '}' : ']', '}']
          .map((token, at) => gaps[at] + token)
          .join('');
        const changed =
          index < 0
            ? setValue(text, ['k', inObject ? 'new' : APPEND], inObject ? 1 : 'new')
            : setValue(text, ['k', inObject ? 'abcd'[index] : index], undefined);
        const left = index < 0 ? [...items, 'new'] : items.toSpliced(index, 1);
        const errors = [];
        expect(parse(changed, errors, { allowTrailingComma: true })).toEqual({
          k: inObject ? Object.fromEntries(left.map((key) => [key, 1])) : left,
        });
        expect(errors).toEqual([]);
        // A comment between a removed key and its value goes with them.
        if (!inObject || index < 0) expect(changed.match(/c, [\]}]/g)).toEqual(text.match(/c, [\]}]/g));
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test.for(['utf8', 'utf16le'] as const)('keeps the BOM, line ends, mode and link of a %s file', async (encoding) => {
  const place = scratch();
  const content = (more: string) => Buffer.from(`\ufeff{\r\n  // é\r\n  "later": 1${more}\r\n}\r\n`, encoding);
  place.write('../dotfiles/crush.json', content(''), 0o640);
  mkdirSync(dirname(place.userConfig), { recursive: true });
  symlinkSync(place.path('../dotfiles/crush.json'), place.userConfig);
  const config = await open(place);
  await disableTool(config, 'ls', 'user');
  expect(place.bytes('../dotfiles/crush.json')).toEqual(content(',\r\n  "disabled_tools": [\r\n    "ls"\r\n  ]'));
  expect([lstatSync(place.userConfig).isSymbolicLink(), statSync(place.userConfig).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  expect(config.current.disabledTools).toEqual(['ls']);
});

test('a new user file is private, and a hard link stays one', async () => {
  const place = scratch();
  const config = await open(place);
  await config.edit('user', ['providers', 'p', 'api_key'], 'a');
  expect(statSync(place.userConfig).mode & 0o777).toBe(0o600);
  linkSync(place.userConfig, place.path('copy'));
  await config.edit('user', ['providers', 'p', 'api_key'], 'b');
  expect(place.read('copy')).toContain('"b"');
});

test('an edit goes to the file whose value wins', async () => {
  const place = scratch();
  place.write('../.data/crush/crush.json', pretty({ models: { large: { provider: 'p', model: 'old' } } }));
  const config = await open(place);
  await config.edit('user', ['models', 'large'], { provider: 'p', model: 'new' });
  expect(config.current.models.large?.model).toBe('new');
});

test.for<[string | Buffer, unknown, RegExp]>([
  ['{ "a" }', [], /:1: A colon/],
  [Buffer.from('// é\n{}', 'latin1'), [], /not valid UTF-8/],
  ['{}', 'not a list', /expected array/],
])('leaves the file alone when an edit would harm it %#', async ([content, value, message]) => {
  const place = scratch();
  place.write('crush.json', content);
  await expect((await open(place)).edit('project', ['disabled_tools'], value as never)).rejects.toThrow(message);
  expect(place.bytes('crush.json')).toEqual(Buffer.from(content));
});

test('a rule is added once, changed in place, moved and removed', async () => {
  const place = scratch();
  const config = await open(place);
  const command = (text: string) => ({ effect: 'allow', kind: 'command', tool: '', text }) as const;
  for (const text of ['a', 'b', 'a']) await saveRule(config, command(text), 'user');
  await saveRule(config, command('c'), 'user', config.current.rules[0].id);
  expect(JSON.parse(place.read(place.userConfig))).toEqual({ lathe: { allow: { commands: ['c', 'b'] } } });
  const moved = config.current.rules[0].id;
  await saveRule(config, command('c'), 'project', moved);
  expect(config.current.rules.map(({ origin }) => origin)).toMatchObject([{ scope: 'user' }, { scope: 'project' }]);
  await expect(removeRule(config, moved)).rejects.toThrow('no longer');
  await removeRule(config, config.current.rules[0].id);
  expect(subjects(config)).toEqual([{ kind: 'command', pattern: 'c' }]);
});

test('switching a tool on clears every spelling in every file', async () => {
  const place = scratch();
  place.configure({ disabled_tools: ['Diagnostics', 'ls', 'diagnostics'] });
  place.write('.crush.json', pretty({ options: { disabled_tools: ['lsp_diagnostics'] } }));
  const config = await open(place);
  await enableTool(config, 'diagnostics');
  await disableTool(config, 'fetch', 'project');
  expect(config.current.disabledTools).toEqual(['ls', 'fetch']);
  expect(JSON.parse(place.read('.crush.json'))).toEqual({ options: { disabled_tools: ['fetch'] } });
});

test('edits that are made at the same time all land', async () => {
  const place = scratch();
  place.configure({});
  const config = await open(place);
  const tools = ['bash', 'edit', 'fetch'];
  await Promise.all(tools.map((tool) => config.edit('user', ['options', 'disabled_tools', APPEND], tool)));
  expect(parse(place.read(place.userConfig)).options.disabled_tools).toEqual(tools);
});

test('setting a whole list keeps every comment, whatever is added, changed or removed', () => {
  const items = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { maxLength: 5 });
  const gap = fc.constantFrom('', ' ', '\n  ', ' /* one */ ', ' // two\n', '\r\n// three\r\n  ');
  fc.assert(
    fc.property(items, items, fc.array(gap, { minLength: 12, maxLength: 12 }), (before, after, gaps) => {
      const tokens = before.flatMap((item) => [',', `"${item}"`]).slice(1);
      const text = `{ "k": [${[...tokens, ']'].map((token, at) => gaps[at] + token).join('')} }`;
      const changed = setValue(text, ['k'], after);
      const errors = [];
      expect([parse(changed, errors), errors]).toEqual([{ k: after }, []]);
      expect(changed.match(/one|two|three/g)).toEqual(text.match(/one|two|three/g));
      expect(setValue(text, ['k'], before)).toBe(text);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test("a ban is added to one of the user's files, and removed from whichever has it", async () => {
  const place = scratch();
  const file = (bans: string) => `{ "lathe": { "bans": { "add": [\n  // ask the team\n${bans}\n] } } }`;
  const second = '../.data/crush/crush.json';
  place.write(place.userConfig, file('  "deploy",\n  "shred"'));
  place.write(second, file('  "shred",\n  "wipe"'));
  const config = await open(place);
  for (const pattern of ['deploy', 'purge']) await addBan(config, 'add', pattern);
  await removeBan(config, 'add', 'shred');
  expect(place.read(place.userConfig)).toBe(file('  "deploy"'));
  expect(place.read(second)).toBe(file('  "wipe",\n  "purge"'));
});
