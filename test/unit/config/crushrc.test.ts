import { expect, test } from 'vitest';
import { removeRule } from '#electron/engine/config/rule-editing.ts';
import { setupEntries } from '#electron/engine/config/setup-entries.ts';
import { scratch } from '#test/support/unit.ts';
import { open, subjects, trustAll } from './support.ts';

const OWN = '../.config/crush/crushrc';

async function openWith(script: string | Buffer, place = scratch()) {
  place.write(OWN, script);
  return open(place);
}

test('each command sets what its key of crush.json sets', async () => {
  const place = scratch();
  place.write('../.config/crush/more.sh', 'lsp add go --command gopls --filetypes go --filetypes mod');
  const config = await openWith(
    `echo Loading
    provider add local --type openai-compat --base-url http://localhost:1/v1 --api-key "$(echo a b)" \\
      --extra-header X-Team blue --extra-body '{"top_k": 4}' --flat-rate true
    model add local/org/coder --context-window=8000 --can-reason YES --price-input 1 --price-output 2.5
    model large local/org/coder --think --max-tokens 100
    model small "$(model large)"
    mcp add docs --command npx --args -y --args --quiet --args '' --env A 1
    mcp add gone --url http://localhost:2; mcp rm gone
    source ./more.sh
    hook add pre_tool_use --command 'exit 2' --name one --matcher '^bash$'
    hook add PreToolUse --command true --name two; hook remove PreToolUse --name two
    permissions allow view
    printf '%s\\n' fetch grep | while read -r tool; do permissions deny "$tool"; done
    option context-path /old.md; option reset context-path; option context-path /new.md
    option auto-lsp false; option ui compact true
    [[ -f absent ]] && source absent`,
    place,
  );
  expect(config.status).toMatchObject({ problems: [], notes: [], trust: [] });
  expect(config.current).toMatchObject({
    providers: {
      local: {
        apiKey: 'a b',
        headers: { 'X-Team': 'blue' },
        extraBody: { top_k: 4 },
        models: [{ id: 'org/coder', contextWindow: 8000, canReason: true, price: { input: 1, output: 2.5 } }],
      },
    },
    models: { large: { model: 'org/coder', think: true, maxTokens: 100 }, small: { model: 'org/coder' } },
    lsp: { go: { command: 'gopls', filetypes: ['go', 'mod'] } },
    hooks: [{ event: 'PreToolUse', name: 'one', matcher: '^bash$' }],
    disabledTools: ['fetch', 'grep'],
    contextPaths: ['/new.md'],
    autoLsp: false,
  });
  expect(config.current.mcp).toEqual({
    docs: expect.objectContaining({ args: ['-y', '--quiet', ''], env: { A: '1' } }),
  });
  expect(subjects(config)).toMatchObject([{ tool: 'view' }]);
});

const CLEAN = '# Café’s\nfor tool in fetch \\\n  grep; do\n  permissions deny $tool\ndone\n: "“quoted”"\n';
test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['Latin-1 in a comment', Buffer.from('# Café\npermissions deny fetch grep', 'latin1')],
])('a file saved with %s gives the same', async (_, script) => {
  const config = await openWith(script);
  expect([config.problems, config.current.disabledTools]).toEqual([[], ['fetch', 'grep']]);
});

test.each([
  ['if true; then\nfi', /crushrc:3: syntax error near/],
  ['permisions deny bash', /crushrc:2: permisions: command not found/],
  ['provider add a --api-key "${KEY:?set it}"', /crushrc:2: KEY: set it/],
  ['echo locked >&2; exit 3', /crushrc: The file ended with exit code 3: locked/],
  ['mcp add a --timeout soon', /crushrc:2: --timeout takes a number/],
  ['mcp add a --env ONLY', /crushrc:2: --env needs a name and a value/],
  ['mcp add a --command npx server', /crushrc:2: A value has no flag/],
  ['mcp add __proto__ --command a', /crushrc:2: Nothing can be called/],
  ['hook add Stop --command a --matcher "("', /crushrc:2: --matcher takes a regular expression/],
  ['permissions forbid bash', /crushrc:2: Write: permissions allow\|deny/],
  ['permissions deny “bash”', /crushrc:2: .* curly/],
  ['permissions deny\u00a0bash', /crushrc:2: .* no-break/],
  ['permissions deny fetch \\ \n bash', /crushrc:2: A space follows the backslash/],
])('%s is named with its line, and pauses allow rules', async (line, cause) => {
  const place = scratch();
  place.configure({ permissions: { allowed_tools: ['bash'] } });
  const config = await openWith(`permissions allow view\n${line}\n`, place);
  expect(config.problems).toMatchObject([{ message: expect.stringMatching(cause) }]);
  expect(subjects(config)).toEqual([]);
});

test('a mistyped command and an unknown flag are noted, and the rest applies', async () => {
  const config = await openWith('permisions deny bash\nmcp add a --colour red --command b\n');
  expect(config.status.notes).toMatchObject([{ line: 1 }, { line: 2, cause: expect.stringContaining('--colour') }]);
  expect(config.current.mcp.a.command).toBe('b');
});

test('what a file forbade holds when it fails after a restart', async () => {
  const place = scratch();
  await openWith('permissions deny bash', place);
  expect((await openWith('exit 2', place)).current.disabledTools).toEqual(['bash']);
});

test("a project's file runs only as the user has trusted it", async () => {
  const place = scratch();
  const script = 'echo >> ran; permissions allow bash; permissions deny fetch\n';
  place.write('.crushrc', script);
  const config = await open(place);
  expect(place.exists('ran')).toBe(false);
  expect(config.untrusted).toMatchObject([{ details: [script.trim()] }]);

  trustAll(config);
  await config.settled();
  expect([place.read('ran'), config.status.trust.length, subjects(config).length]).toEqual(['\n', 1, 1]);

  place.write('.crushrc', 'touch changed; permissions allow bash');
  config.refresh();
  await config.settled();
  expect([place.exists('changed'), config.untrusted.length, subjects(config)]).toEqual([false, 1, []]);
  expect(config.current.disabledTools).toEqual(['fetch']);
});

test("the user's own file runs none of the project's programs", async () => {
  const place = scratch();
  place.write('bin/date', '#!/bin/sh\ntouch "$HOME/ran"', 0o755);
  place.write(OWN, 'date');
  place.env.PATH = `${place.path('bin')}:${place.env.PATH}`;
  expect((await open(place)).problems).toEqual([]);
  expect(place.exists('../ran')).toBe(false);
});

test('Settings writes crush.json, and says when the file overrides that', async () => {
  const place = scratch();
  const config = await openWith('model large a/one\npermissions allow view', place);
  await config.edit('user', ['models', 'small'], { provider: 'a', model: 'two' });
  await expect(config.edit('user', ['models', 'large'], { provider: 'a', model: 'two' })).rejects.toThrow(
    /Saved, but .*crushrc sets `models.large.model`/,
  );
  expect(setupEntries(config)).toMatchObject([{ detail: expect.stringMatching(/overrides models.large.model of/) }]);
  await expect(removeRule(config, config.current.rules[0].id)).rejects.toThrow(/crushrc: .* writes only crush.json/);
});
