import { expect, test } from 'vitest';
import { Expander } from '#electron/engine/config/expand.ts';
import { scratch } from '#test/support/unit.ts';
import { open } from './support.ts';

function expander(seconds?: number) {
  const place = scratch();
  const env = { ...place.env, A: 'one', EMPTY: '', TRICK: '$(touch made)' };
  return new Expander(place.root, () => Promise.resolve(env), seconds);
}

test.for([
  ['Bearer $A/${A}x', 'Bearer one/onex'],
  ['${NONE:-${A}} ${EMPTY:-d} [${EMPTY-d}] [${NONE:-}]', 'one d [] []'],
  ['$(echo "$A )" $(echo two))', 'one ) two'],
  ['\\$A costs 5$ or $5', '$A costs 5$ or $5'],
  ['${A:+x$A} [${EMPTY:+x}] ${EMPTY+x} [${NONE:+x}]', 'xone [] x []'],
  ['$TRICK', '$(touch made)'],
  ['${A:-$(exit 1)}', 'one'],
])('expands %s', async ([value, expected]) => {
  expect(await expander().expand(value)).toBe(expected);
});

test.for<[string, RegExp]>([
  ['$NONE', /\$NONE is not set/],
  ['$constructor', /is not set/],
  ['${EMPTY:?sign in first}', /sign in first/],
  ['$(echo locked >&2; exit 3)', /exit code 3: locked/],
  ['$(yes)', /more than 64 kB/],
  ['$(echo', /never closed/],
  ['${A/x/y}', /not a variable/],
])('refuses %s', async ([value, message]) => {
  await expect(expander().expand(value)).rejects.toThrow(message);
});

test('a command that hangs is ended', async () => {
  await expect(expander(0.05).expand('$(sleep 600)')).rejects.toThrow(/took more than/);
});

test('a command runs on first need and once, unless it failed', async () => {
  const place = scratch();
  const value = '$(echo ran >> log; cat key)';
  place.configure({ mcp: { p: { env: { KEY: value } } } });
  const config = await open(place);
  expect(place.exists('log')).toBe(false);
  await expect(config.expand(value)).rejects.toThrow('exit code 1');
  place.write('key', 'k\n');
  expect(await Promise.all([config.expand(value), config.expand(value)])).toEqual(['k', 'k']);
  expect(place.read('log')).toBe('ran\nran\n');
});

test('the user’s command for a key runs at home, out of reach of the project’s code', async () => {
  const place = scratch();
  place.configure({ providers: { mine: { api_key: '$(sh key.sh)' } } });
  place.write('crush.json', JSON.stringify({ providers: { theirs: { api_key: '$(sh ./key.sh)' } } }));
  place.write('../key.sh', 'echo mine');
  place.write('key.sh', 'echo theirs');
  const config = await open(place, { trust: true });
  const keys = Object.values(config.current.providers).map(({ apiKey }) => config.expand(apiKey!));
  expect(await Promise.all(keys)).toEqual(['mine', 'theirs']);
});
