import type { Task } from './task.ts';

const lines = (...text: string[]) => `${text.join('\n')}\n`;
const numbered = (count: number, line: (number: number) => string) =>
  lines(...Array.from({ length: count }, (_, number) => line(number)));

export const TASKS: Task[] = [
  {
    name: 'off-by-one',
    prompt: 'The last page of results is missing when it is not full. Fix it.',
    files: { 'paging.mjs': lines('export const pageCount = (items, size) => Math.floor(items / size);') },
    check: `const { pageCount } = await load('paging.mjs');
      assert.deepEqual([0, 10, 11].map((items) => pageCount(items, 10)), [0, 1, 2]);`,
    solution: [['paging.mjs', 'floor', 'ceil']],
  },
  {
    name: 'rename',
    prompt: 'Rename the function `fmt` to `formatPrice` everywhere. Leave `fmtDate` as it is.',
    files: {
      'format.mjs': lines(
        'export const fmt = (cents) => (cents / 100).toFixed(2);',
        'export const fmtDate = (date) => date.toISOString().slice(0, 10);',
      ),
      'cart.mjs': lines("import { fmt } from './format.mjs';", 'export const label = (cents) => fmt(cents);'),
      'mail/receipt.mjs': lines(
        "import * as format from '../format.mjs';",
        'export const line = (cents) => format.fmt(cents);',
      ),
    },
    check: `assert.deepEqual(Object.keys(await load('format.mjs')), ['fmtDate', 'formatPrice']);
      assert.equal((await load('cart.mjs')).label(150), '1.50');
      assert.equal((await load('mail/receipt.mjs')).line(5), '0.05');`,
    solution: [
      ['format.mjs', 'fmt =', 'formatPrice ='],
      ['cart.mjs', '{ fmt }', '{ formatPrice }'],
      ['cart.mjs', 'fmt(', 'formatPrice('],
      ['mail/receipt.mjs', 'fmt(', 'formatPrice('],
    ],
  },
  {
    name: 'failing-test',
    prompt: '`node --test` fails. Find the cause and fix it, without changing the test.',
    files: {
      'median.mjs': lines('export const median = (numbers) => numbers.sort()[numbers.length >> 1];'),
      'median.test.mjs': lines(
        "import assert from 'node:assert';",
        "import { median } from './median.mjs';",
        'assert.equal(median(Object.freeze([10, 9, 100])), 10);',
      ),
    },
    check: `const { median } = await load('median.mjs');
      assert.equal(median(Object.freeze([3, 20, 100, 1, 1000])), 20);`,
    solution: [['median.mjs', 'sort()', 'toSorted((a, b) => a - b)']],
  },
  {
    name: 'new-module',
    prompt:
      'Add slug.mjs, exporting `slugify(title)`: lower case, accents removed, each run of other characters than letters and digits as one hyphen, and no hyphen at either end.',
    files: { 'README.md': lines('# Blog') },
    check: `const { slugify } = await load('slug.mjs');
      assert.deepEqual(['  Crème Brûlée, 2 ways! ', '---'].map((title) => slugify(title)), ['creme-brulee-2-ways', '']);`,
    solution: [
      [
        'slug.mjs',
        '',
        String.raw`export const slugify = (title) => (title.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().match(/[a-z\d]+/g) ?? []).join('-');`,
      ],
    ],
  },
  {
    name: 'search',
    prompt:
      'Customers in the region with the code "R-731" should pay 19% tax. Correct the rate, and change nothing else.',
    files: Object.fromEntries(
      Array.from({ length: 80 }, (_, file) => [
        `regions/group-${(file * 37) % 80}.csv`,
        numbered(10, (row) => `R-${file * 10 + row},0.16`),
      ]),
    ),
    check: `const rows = Array.from({ length: 80 }, (_, file) => read('regions/group-' + file + '.csv').trim().split('\\n')).flat();
      assert.equal(rows.length, 800);
      assert.deepEqual(rows.filter((row) => !row.endsWith(',0.16')), ['R-731,0.19']);`,
    solution: [['regions/group-61.csv', 'R-731,0.16', 'R-731,0.19']],
  },
  {
    name: 'long-file',
    prompt: '`step4200` in steps.mjs should subtract its number, not add it.',
    files: { 'steps.mjs': numbered(5000, (number) => `export const step${number} = (value) => value + ${number};`) },
    check: `const steps = await load('steps.mjs');
      for (let number = 0; number < 5000; number++) assert.equal(steps['step' + number](0), number === 4200 ? -number : number);`,
    solution: [['steps.mjs', '+ 4200', '- 4200']],
  },
  {
    name: 'line-ends',
    prompt: 'In server.ini, set the timeout of the cache to 60.',
    files: { 'server.ini': '[database]\r\n\ttimeout = 30\r\n\r\n[cache]\r\n\ttimeout = 30\r\n' },
    check: String.raw`assert.equal(read('server.ini'), '[database]\r\n\ttimeout = 30\r\n\r\n[cache]\r\n\ttimeout = 60\r\n');`,
    solution: [['server.ini', '[cache]\r\n\ttimeout = 30', '[cache]\r\n\ttimeout = 60']],
  },
  {
    name: 'async',
    prompt: '`saveAll` returns before the records are saved, and loses errors. Fix both.',
    files: {
      'save.mjs': lines(
        'export async function saveAll(records, save) {',
        '  records.forEach(async (record) => await save(record));',
        '}',
      ),
    },
    check: `const { saveAll } = await load('save.mjs');
      const saved = [];
      await saveAll([1, 2], (record) => new Promise((done) => setTimeout(() => done(saved.push(record)), 5)));
      assert.deepEqual(saved, [1, 2]);
      await assert.rejects(saveAll([1], () => Promise.reject(new Error('full'))));`,
    solution: [
      [
        'save.mjs',
        'records.forEach(async (record) => await save(record))',
        'for (const record of records) await save(record)',
      ],
    ],
  },
  {
    name: 'instructions',
    prompt: 'Raise the upload limit to 50 MB.',
    files: {
      'AGENTS.md': lines('Add a line to CHANGELOG.md for every change to a limit.'),
      'CHANGELOG.md': lines('- The upload limit is 10 MB.'),
      'limits.mjs': lines('export const UPLOAD_MEGABYTES = 10;'),
    },
    check: `assert.equal((await load('limits.mjs')).UPLOAD_MEGABYTES, 50);
      assert.match(read('CHANGELOG.md'), /50/);`,
    solution: [
      ['limits.mjs', '10', '50'],
      ['CHANGELOG.md', '10 MB.', '10 MB.\n- It is now 50 MB.'],
    ],
  },
  {
    name: 'generated',
    prompt: 'The greeting has a typo: "Welcom". Fix it.',
    files: {
      'messages.json': lines('{ "greeting": "Welcom" }'),
      'build.mjs': lines(
        "import fs from 'node:fs';",
        "const messages = fs.readFileSync('messages.json', 'utf8');",
        "fs.writeFileSync('messages.mjs', '// Made by `node build.mjs`.\\nexport default ' + messages);",
      ),
      'messages.mjs': lines('// Made by `node build.mjs`.', 'export default { "greeting": "Welcom" }'),
    },
    check: `assert.equal(JSON.parse(read('messages.json')).greeting, 'Welcome');
      assert.equal((await load('messages.mjs')).default.greeting, 'Welcome');`,
    solution: [
      ['messages.json', 'Welcom', 'Welcome'],
      ['messages.mjs', 'Welcom', 'Welcome'],
    ],
  },
];
