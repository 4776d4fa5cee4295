import fs from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { maskKnownSecrets, rememberNamedSecrets, rememberSecret } from '#electron/base/known-secrets.ts';
import { logError, logFile, startLog } from '#electron/base/log.ts';
import { Scratch } from '#test/support/scratch.ts';

function openLog() {
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  startLog(scratch.dataDir);
  const file = logFile(scratch.dataDir);
  return { scratch, file, read: () => fs.readFileSync(file, 'utf8') };
}

test('an entry has the stack and the causes, but not the properties of the error', () => {
  const { file, read } = openLog();
  const error = Object.assign(new Error('outer'), { body: 'the whole chat' });
  error.cause = new AggregateError([new Error('refused\n\x1b[2J2020 forged'), error]);
  logError('Calling', error);
  expect(read()).toMatch(/^\d{4}\S+ Calling: Error: outer\n +at .*log\.test\.ts[^]*Caused by: Error: refused/);
  expect(read()).not.toContain('the whole chat');
  expect(read()).not.toContain('\x1b');
  expect(read().match(/^\S/gm)).toHaveLength(1);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
});

test.each([
  ['https://ann:p@ss@example.com/a', 'https://[secret]@example.com/a'],
  ['GET https://example.com/a?sig=abc&b=1 failed', 'GET https://example.com/a?[secret] failed'],
  ['Authorization: Bearer abc.def-ghi', 'Authorization: Bearer [secret]'],
  ['{"api_key": "a b", "model": "m"}', '{"api_key": [secret], "model": "m"}'],
  ['env NPM_TOKEN=0123456789 npm ci', 'env NPM_TOKEN=[secret] npm ci'],
  [`Incorrect key sk-${'a1'.repeat(10)}`, 'Incorrect key [secret]'],
  ['at file:///app/node_modules/@scope/task-runner-for-everything.js:1:2', undefined],
  ["SyntaxError: Unexpected token '<'", undefined],
])('%s', (text, logged = text) => {
  const { read } = openLog();
  logError('What', text);
  expect(read().split(' What: ')[1]).toBe(`${logged}\n`);
});

test('a known secret is masked in each of its spellings, and where a long entry is cut', () => {
  const { read } = openLog();
  const key = 'zq"7/+zq zq7zq';
  rememberSecret(`Bearer ${key}\n`);
  logError(key, new Error(`${JSON.stringify(key)} ${encodeURIComponent(key)}`, { cause: { given: key } }));
  for (let length = 7970; length < 8000; length++) logError('Long', 'x'.repeat(length) + key);
  expect(read()).toContain('[secret]: Error: "[secret]" [secret]');
  expect(read()).not.toContain('zq');
});

test('variables and headers are secret by their names, and URLs by their passwords', () => {
  const secret = { GITHUB_TOKEN: 'first-value', PGPASSWORD: '/second-value', 'x-api-key': 'third-value' };
  const plain = {
    SSH_AUTH_SOCK: '/run/agent.sock',
    GOOGLE_APPLICATION_CREDENTIALS: import.meta.filename,
    GIT_AUTHOR_NAME: 'Ann Example',
    MAX_TOKENS: '100000000',
    LOCAL_KEY: 'none',
  };
  rememberNamedSecrets({ ...secret, ...plain, DATABASE_URL: 'postgres://app:fourth-value@db/shop' });
  for (const value of [...Object.values(secret), 'fourth-value']) expect(maskKnownSecrets(value)).toBe('[secret]');
  for (const value of Object.values(plain)) expect(maskKnownSecrets(value)).toBe(value);
});

test('the log keeps two files of about 1 MB, and the newest entry', () => {
  const { file, read } = openLog();
  for (let entry = 0; entry < 500; entry++) logError(`Entry ${entry}`, 'x'.repeat(7000));
  expect(fs.readdirSync(dirname(file))).toEqual(['lathe.log', 'lathe.log.1']);
  for (const path of [file, `${file}.1`]) expect(fs.statSync(path).size).toBeLessThan(1.1e6);
  expect(read()).toContain('Entry 499');
});

test('a log that cannot be written throws nothing', () => {
  const { scratch } = openLog();
  scratch.write('file', '');
  startLog(scratch.path('file'));
  expect(() => logError('What', new Error('lost'))).not.toThrow();
});
