import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fullToolName } from '#electron/engine/mcp/names.ts';
import { presentResult } from '#electron/engine/mcp/results.ts';
import { adaptSchema } from '#electron/engine/mcp/schema.ts';
import type { McpServer } from '#electron/engine/mcp/server.ts';
import { buildCatalog, MAX_OFFERED_TOOLS } from '#electron/engine/mcp/tool-list.ts';

describe('names', () => {
  test('are legal and distinct for any servers and tools', () => {
    const name = fc.string({ unit: fc.constantFrom('a', '_', '.', 'é', 'x'.repeat(30)), minLength: 1, maxLength: 4 });
    const property = fc.property(fc.uniqueArray(name), fc.uniqueArray(name), (servers, tools) => {
      const names = servers.flatMap((server) => tools.map((tool) => fullToolName(server, tool, servers)));
      return new Set(names).size === names.length && names.every((full) => /^[\w-]{1,64}$/.test(full));
    });
    expect(fc.check(property, { seed: 1, numRuns: 500 }).counterexample).toBeNull();
  });

  test('never change, since rules and stored chats hold them', () => {
    expect(fullToolName('docs', 'get-page', ['docs'])).toBe('mcp_docs_get-page');
    expect(fullToolName('docs', 'notes.add', ['docs'])).toBe('mcp_docs_notes_add_8c9859dc');
    expect(fullToolName('a_b', 'c', ['a', 'a_b'])).toBe('mcp_a_b_c');
  });

  test('a large server leaves room for a small one, in an order that does not depend on theirs', () => {
    const server = (name: string, count: number) =>
      ({
        name,
        settings: { disabledTools: [] },
        tools: Array.from({ length: count }, (_, n) => ({ name: `t${n}` })),
      }) as unknown as McpServer;
    const offered = (servers: McpServer[]) =>
      buildCatalog(servers, ['mcp_small_t1']).flatMap(({ schema, fullName }) => (schema ? fullName : []));
    const [large, small] = [server('large', 300), server('small', 3)];
    const names = offered([large, small]);
    expect(names).toHaveLength(MAX_OFFERED_TOOLS);
    expect(names.slice(-2)).toEqual(['mcp_small_t0', 'mcp_small_t2']);
    large.tools.reverse();
    expect(offered([small, large])).toEqual(names);
  });
});

describe('schemas', () => {
  const adapt = (schema: unknown) => adaptSchema(schema).parameters;
  const string = { type: 'string' };

  test('a reference is inlined, and the keywords beside it win', () => {
    const $defs = { 'a/b': { type: 'string', title: 'Inner', enum: ['x'] } };
    expect(adapt({ $schema: 'x', $defs, properties: { p: { $ref: '#/$defs/a~1b', title: 'Outer' } } })).toEqual({
      type: 'object',
      properties: { p: { type: 'string', title: 'Outer', enum: ['x'] } },
    });
  });

  test('a recursive definition is unfolded twice', () => {
    const node = (next: object) => ({ type: 'object', properties: { next } });
    const $ref = '#/definitions/node';
    expect(adapt({ $ref, definitions: { node: node({ $ref }) } })).toEqual(node(node({ type: 'object' })));
    expect(adapt(node({ $ref: '#' }))).toEqual(node(node({ type: 'object' })));
  });

  test('alternatives at the top become one object', () => {
    const branch = (kind: string, own: string) => ({
      properties: { kind: { const: kind }, [own]: string },
      required: ['kind', own],
    });
    expect(adapt({ oneOf: [branch('a', 'x'), branch('b', 'y')] })).toEqual({
      type: 'object',
      properties: { kind: { anyOf: [{ enum: ['a'] }, { enum: ['b'] }] }, x: string, y: string },
      required: ['kind'],
    });
  });

  test('one part may require what another defines', () => {
    const expected = { type: 'object', properties: { a: string }, required: ['a'] };
    expect(adapt({ allOf: [{ properties: { a: string } }, { required: ['a'] }] })).toEqual(expected);
    expect(adapt({ $defs: { base: { properties: { a: string } } }, $ref: '#/$defs/base', required: ['a'] })).toEqual(
      expected,
    );
  });

  test('what providers refuse is mended, and a property may be named like a keyword', () => {
    const properties = {
      list: { type: 'array' },
      any: true,
      default: { type: 'int', required: true, exclusiveMinimum: true },
    };
    expect(adapt({ properties, required: ['list', 'ghost'] })).toEqual({
      type: 'object',
      properties: { list: { type: 'array', items: {} }, any: {}, default: {} },
      required: ['list'],
    });
    expect(adapt(undefined)).toEqual({ type: 'object', properties: {} });
  });

  test('what cannot be adapted says why', () => {
    const doubling = Array.from({ length: 30 }, (_, n) => ({ anyOf: Array(2).fill({ $ref: `#/$defs/${n + 1}` }) }));
    expect(() => adapt({ $defs: [...doubling, string], properties: { p: { $ref: '#/$defs/0' } } })).toThrow(
      'too large',
    );
    expect(() => adapt({ properties: { p: { $ref: 'other.json' } } })).toThrow('"other.json"');
    expect(() => adapt(string)).toThrow('not an object');
  });
});

describe('results', () => {
  const png = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
  const image = (bytes: Buffer) => ({ type: 'image', mimeType: 'image/jpeg', data: bytes.toString('base64') });

  test('only real images within the limits go to a model that takes them', () => {
    const content = [
      image(Buffer.from('<svg/>')),
      image(Buffer.concat([png], 4_000_000)),
      ...Array(9).fill(image(png)),
    ];
    const result = presentResult({ content }, true);
    expect(result.images).toEqual(Array(8).fill({ mediaType: 'image/png', base64: png.toString('base64') }));
    expect(result.content.match(/Not shown/g)).toHaveLength(3);
    expect(presentResult({ content }, false).images).toBeUndefined();
  });

  test('a blob that is declared as text is read', () => {
    const resource = { uri: 'a:b', mimeType: 'text/csv', blob: Buffer.from('crème,2').toString('base64') };
    expect(presentResult({ content: [{ resource }] }, false).content).toBe('[Resource a:b]\ncrème,2');
  });

  test('structured content stands in for missing text', () => {
    expect(presentResult({ content: [], structuredContent: { a: 1 } }, true).content).toBe('{"a":1}');
    expect(presentResult({ content: [{ text: 'one' }], structuredContent: { a: 1 } }, true).content).toBe('one');
    expect(presentResult({}, true).content).toBe('No output.');
  });
});
