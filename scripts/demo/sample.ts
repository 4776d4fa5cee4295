/** A small shop whose totals are a cent out. */
export const SAMPLE_FILES: Record<string, string> = {
  'README.md': "# Shop\n\nA scratch project for Lathe's demo. It is deleted when the window closes.\n",
  'package.json': `${JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'jsconfig.json': `${JSON.stringify({ compilerOptions: { checkJs: true, strict: true, module: 'nodenext' }, include: ['src'] }, null, 2)}\n`,
  'src/cart.js': `/** @typedef {{ name: string, cents: number, quantity: number }} Line */

const TAX_RATE = 0.19;

/** @param {Line} line */
function withTax(line) {
  return Math.round(line.cents * line.quantity * (1 + TAX_RATE));
}

/** @param {Line[]} lines */
export function countItems(lines) {
  return lines.reduce((count, line) => count + line.quantity, 0);
}

/** @param {number} cents */
export function formatPrice(cents) {
  return \`$\${(cents / 100).toFixed(2)}\`;
}

/** @param {Line[]} lines */
export function total(lines) {
  return lines.reduce((sum, line) => sum + withTax(line), 0);
}
`,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countItems, formatPrice, total } from '../src/cart.js';

const lines = ['Tea', 'Jam', 'Oats'].map((name) => ({ name, cents: 355, quantity: 1 }));

test('counts the items', () => assert.equal(countItems(lines), 3));
test('rounds the total once', () => assert.equal(formatPrice(total(lines)), '$12.67'));
`,
};
