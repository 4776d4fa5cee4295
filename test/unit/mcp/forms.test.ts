import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { joinCommandLine, splitCommandLine } from '#electron/engine/mcp/draft.ts';
import { parsePasted } from '#electron/engine/mcp/paste.ts';

describe('a command line', () => {
  test('splits as it is typed', () => {
    expect(splitCommandLine(` npx -y \\\n  "my server" --dir='a b' C:\\tools ""`)).toEqual([
      'npx',
      '-y',
      'my server',
      '--dir=a b',
      'C:\\tools',
      '',
    ]);
    expect(splitCommandLine('node ~/a.js "~/b" c~/')).toEqual(['node', '${HOME}/a.js', '~/b', 'c~/']);
    expect(() => splitCommandLine('npx "oops')).toThrow('never closed');
  });

  test('comes back from the form unchanged', () => {
    const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\', '\n', '$', '~/') });
    fc.assert(
      fc.property(fc.array(word), (words) => {
        expect(splitCommandLine(joinCommandLine(words))).toEqual(words);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('pasted JSON', () => {
  const docs = '"docs": { "command": "npx", "args": ["-y", 8080] }';

  test.each([
    `{ "mcpServers": { ${docs} } }`,
    `\uFEFF{ "servers": { ${docs}, }, "inputs": [] } // VS Code\r\n`,
    `{ "mcp": { "servers": { ${docs} } } }`,
    `"mcpServers": { ${docs} }`,
    `\`\`\`json\n${docs},\n\`\`\``,
  ])('is read from %j', (text) => {
    expect(parsePasted(text).entries).toEqual([['docs', { type: 'stdio', command: 'npx', args: ['-y', '8080'] }]]);
  });

  test("other tools' spellings are translated, a plain dollar stays plain, and what is dropped is named", () => {
    const headers = { A: 'Bearer ${env:TOKEN}', B: 'pa$word$(date)', C: 'Bearer $TOKEN' };
    const web = { type: 'streamable-http', serverUrl: 'https://docs.test/mcp', headers, autoApprove: ['all'] };
    const kept = { A: 'Bearer ${TOKEN}', B: 'pa\\$word\\$(date)', C: 'Bearer $TOKEN' };
    expect(parsePasted(JSON.stringify({ mcpServers: { web } }))).toEqual({
      entries: [['web', { type: 'http', url: 'https://docs.test/mcp', headers: kept }]],
      ignoredKeys: ['autoApprove'],
    });
  });

  test.each([
    ['{\n"a": {\n"command" "x" } }', 'line 3'],
    ['{ “a”: {} }', 'curly quotes'],
    ['{ "command": "npx" }', 'no name'],
    ['{ "a": { "command": "x", "args": "-y" } }', 'a.args'],
    ['{ "a": {} }', 'no "command" and no "url"'],
    ['{ "a": { "command": "x", "env": { "K": "${input:key}" } } }', 'uses ${input:key}'],
    ['{ "mcpServers": {} }', 'no server'],
    ['[]', 'JSON object'],
  ])('%j is refused with its cause', (text, cause) => {
    expect(() => parsePasted(text)).toThrow(cause);
  });
});
