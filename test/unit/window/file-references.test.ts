import { expect, test } from 'vitest';
import { linkedPlace, referencesIn } from '#shared/file-references.ts';

test.each([
  ['See src/cart.ts:41.', { path: 'src/cart.ts', line: 41 }],
  ['(cart.ts:41-50)', { path: 'cart.ts', line: 41, endLine: 50 }],
  ['at total (/home/me/shop/cart.js:3:9)', { path: '/home/me/shop/cart.js', line: 3, column: 9 }],
  ['at file:///shop/cart.js:3:9', { path: '/shop/cart.js', line: 3, column: 9 }],
  ['src/cart.ts(3,9): error TS2304', { path: 'src/cart.ts', line: 3, column: 9 }],
  ['  File "shop/cart.py", line 3, in total', { path: 'shop/cart.py', line: 3 }],
  [' --> src/main.rs:3:9', { path: 'src/main.rs', line: 3, column: 9 }],
  ['make: *** [Makefile:3: all] Error 1', { path: 'Makefile', line: 3 }],
  ['app/(shop)/[id]/page.tsx#L3-L9', { path: 'app/(shop)/[id]/page.tsx', line: 3, endLine: 9 }],
  ['In ./größe.md, then', { path: './größe.md' }],
  ['--- a "../.env.local"', { path: '../.env.local' }],
])('%s names a place', (text, place) => expect(referencesIn(text)).toMatchObject([place]));

test.each(['At 10:30, 1.5 and/or v2.0.1', 'a'.repeat(100_000), 'a/'.repeat(50_000), '.'.repeat(100_000)])(
  'other text names none (%#)',
  (text) => expect(referencesIn(text)).toEqual([]),
);

test.each([
  ['cart.ts:41', undefined, { path: 'cart.ts', line: 41 }],
  ['price%20list.ts#L2', undefined, { path: 'price list.ts', line: 2 }],
  ['100%.md', undefined, { path: '100%.md' }],
  ['../README.md#install', 'docs/a.md', { path: 'docs/../README.md' }],
  ['/LICENSE', 'docs/a.md', { path: 'LICENSE' }],
  ['javascript:alert(1)', undefined, undefined],
  ['//example.com/a.md', undefined, undefined],
  ['#install', undefined, undefined],
])('the link %s', (href, from, place) => expect(linkedPlace(href, from)).toEqual(place));
