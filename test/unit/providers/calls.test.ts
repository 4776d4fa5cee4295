import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CallAssembler } from '#electron/engine/providers/chat/calls.ts';

const piece = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
const none = undefined;

function assemble(pieces) {
  const assembler = new CallAssembler();
  for (const each of pieces) assembler.add(each);
  return assembler.finish().calls;
}

test.each(
  Object.entries({
    interleaved: [
      piece(0, 'a', 'view', '{"n"'),
      piece(1, 'b', 'view', '{"n"'),
      piece(0, none, none, ':1}'),
      piece(1, none, none, ':2}'),
    ],
    'no index': [piece(none, 'a', 'view', '{"n"'), piece(none, none, none, ':1}'), piece(none, 'b', 'view', '{"n":2}')],
    'always index 0': [piece(0, 'a', 'view', '{"n":1}'), piece(0, 'b', 'view', '{"n"'), piece(0, none, none, ':2}')],
    'no id': [piece(0, none, 'view', '{"n":1}'), piece(1, '', 'view', '{"n":2}')],
    'neither id nor index': [piece(none, none, 'view', '{"n":1}'), piece(none, none, 'view', '{"n":2}')],
    'one id for all': [piece(0, 'a', 'view', '{"n":1}'), piece(1, 'a', 'view', '{"n"'), piece(1, 'a', none, ':2}')],
    'id and name in every piece': [
      piece(0, 'a', 'view', '{"n"'),
      piece(0, 'a', 'view', ':1}'),
      piece(0, 'a', 'view', ''),
      piece(1, 'b', 'view', '{"n":2}'),
    ],
    'a new id in every piece': [
      piece(0, 'a', 'view', '{"n"'),
      piece(0, 'x', '', ':1}'),
      piece(1, 'b', 'view', '{"n":2}'),
    ],
    'nulls for what is absent': [
      piece(0, 'a', 'view', null),
      piece(0, null, null, '{"n":1}'),
      piece(1, 'b', 'view', '{"n":2}'),
    ],
    'a name in two pieces': [
      piece(0, 'a', 'vi', ''),
      piece(0, none, 'ew', '{"n":1}'),
      piece(1, 'b', 'view', '{"n":2}'),
    ],
    'arguments as an object': [piece(0, 'a', 'view', { n: 1 }), piece(1, 'b', 'view', { n: 2 })],
  }),
)('assembles two calls: %s', (_, pieces) => {
  const calls = assemble(pieces);
  expect(calls.map((call) => call.name + call.arguments)).toEqual(['view{"n":1}', 'view{"n":2}']);
  expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2);
});

test('a call with no arguments has an empty object', () => {
  expect(assemble([piece(0, 'a', 'ls', '')])).toEqual([{ id: 'a', name: 'ls', arguments: '{}' }]);
});

test('calls come out whole however they are cut and interleaved', () => {
  const cutCall = fc.record({ args: fc.dictionary(fc.string(), fc.string()), size: fc.integer({ min: 1, max: 9 }) });
  const property = fc.property(fc.array(cutCall, { minLength: 1, maxLength: 4 }), (wanted) => {
    const texts = wanted.map(({ args }) => JSON.stringify(args));
    const pieces = wanted.map((_, index) => piece(index, `id${index}`, 'tool', ''));
    for (let round = 0; wanted.some(({ size }, index) => round * size < texts[index]!.length); round++) {
      wanted.forEach(({ size }, index) =>
        pieces.push(piece(index, none, none, texts[index]!.slice(round * size, (round + 1) * size))),
      );
    }
    expect(assemble(pieces).map((call) => call.arguments)).toEqual(texts);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
