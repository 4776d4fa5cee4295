import { expect, test } from 'vitest';
import { describeReport } from '#shared/diagnostics-text.ts';
import { resultText } from '#shared/tool-result.ts';
import {
  anyone,
  entry,
  journal,
  mockServer,
  mockServerPath,
  openServers,
  placesOf,
} from '#test/support/language-servers.ts';
import type { Scratch } from '#test/support/scratch.ts';
import { scratch } from '#test/support/unit.ts';

const clean = { state: 'fresh', items: [] };

function isAlive(pid: string) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

function mocked(flags: string[] = [], waits = {}) {
  const place = scratch();
  place.write('a.mock', 'fine\n');
  return { place, ...openServers(place, { mock: mockServer(place, ...flags) }, { waits }) };
}

/** Puts the mock where a real server would be installed. */
function standIn(place: Scratch, file: string) {
  const variables = `ELECTRON_RUN_AS_NODE=1 JOURNAL='${place.path('../journal')}'`;
  place.write(
    file,
    `#!/bin/sh\necho "cwd $PWD" >> ~/journal\n${variables} exec '${process.execPath}' '${mockServerPath}'\n`,
    0o755,
  );
}

test.each([[['--versions']], [[]]])('a slow server is waited for, and describes the current text %j', async (flags) => {
  const { place, view, write } = mocked(['--delay=1500', ...flags]);
  expect(placesOf(await write({ 'a.mock': 'BAD\n' }))).toEqual(['a.mock:1']);
  expect(await write({ 'a.mock': 'fine\n' })).toMatchObject({ items: [], change: { mended: 1, existing: 0 } });
  place.sh('echo BAD > a.mock');
  expect(placesOf(await view('a.mock'))).toEqual(['a.mock:1']);
  place.sh('echo fine > a.mock');
  expect(await view('a.mock')).toEqual(clean);
});

test.each([[['--versions']], [[]]])('a late answer about a withdrawn overlay is not believed %j', async (flags) => {
  const { place, view, preflight, servers } = mocked(['--delay=1000', ...flags]);
  const denied = new AbortController();
  const pending = preflight({ 'a.mock': 'BAD\n' }, denied.signal);
  await expect.poll(() => journal(place, 'change')).toContain('"BAD\\n"');
  denied.abort();
  await pending;
  expect(await view('a.mock')).toEqual(clean);
  expect(journal(place, 'change').at(-1)).toBe('"fine\\n"');
  expect(servers.problems().items).toEqual([]);
});

test('silence is "not ready", and holds up neither a view nor a write', async () => {
  const { place, view, write, call } = mocked(['--silent'], { view: 200, write: 200, asked: 200, project: 200 });
  const notReady = { state: 'timed-out', reason: expect.stringMatching(/not ready|out of time/), items: [] };
  expect(await view('a.mock')).toEqual(notReady);
  expect(await write({ 'a.mock': 'BAD\n' })).toEqual(notReady);
  expect(place.read('a.mock')).toBe('BAD\n');
  for (const input of [{}, { file_path: 'a.mock' }]) {
    const result = await call('diagnostics', input);
    expect(result.diagnostics).toEqual(notReady);
    expect(resultText(result)).not.toMatch(/no problems/i);
  }
});

test('eight files at once share one server, and reopening the project leaves none behind', async () => {
  const place = scratch();
  const files = Array.from({ length: 8 }, (_, index) => `${index}.mock`);
  for (const file of files) place.write(file, 'BAD\n');
  for (let round = 1; round <= 5; round++) {
    const { servers, view } = openServers(place, { mock: mockServer(place) });
    expect((await Promise.all(files.map(view))).map(placesOf)).toEqual(files.map((file) => [`${file}:1`]));
    await servers.close();
    await view('0.mock');
    expect(journal(place, 'start')).toHaveLength(round);
  }
  expect(journal(place, 'start').filter(isAlive)).toEqual([]);
});

test('closing ends a server that is still starting', async () => {
  const { place, servers, view } = mocked(['--mute']);
  const pending = view('a.mock');
  await expect.poll(() => journal(place, 'start')).toHaveLength(1);
  await servers.close();
  expect((await pending)?.state).toBe('unavailable');
  expect(journal(place, 'start').filter(isAlive)).toEqual([]);
});

test('nothing starts for a file that no server covers, or one outside the project', async () => {
  const { place, servers, view, write, preflight, call } = mocked();
  place.write('../b.mock', 'BAD\n');
  expect(await write({ 'notes.txt': 'BAD' })).toBeUndefined();
  expect(await view('notes.txt')).toBeUndefined();
  expect(await view('../b.mock')).toBeUndefined();
  expect(await preflight({ 'notes.txt': '' })).toBeUndefined();
  expect((await call('diagnostics', { file_path: 'notes.txt' })).diagnostics?.state).toBe('unavailable');
  await expect(call('diagnostics', { file_path: '../b.mock' })).rejects.toThrow('outside');
  await expect(call('references', { symbol: 'a', path: 'gone.mock' })).rejects.toThrow('gone.mock does not exist');
  expect(servers.statuses()).toEqual([]);
});

test('a server that dies is restarted with its open files, a bounded number of times', async () => {
  const { place, servers, view } = mocked();
  await view('a.mock');
  process.kill(Number(journal(place, 'start')[0]), 'SIGKILL');
  place.write('b.mock', 'BAD\n');
  expect(placesOf(await view('b.mock'))).toEqual(['b.mock:1']);
  expect(journal(place, 'open').filter((uri) => uri.endsWith('a.mock'))).toHaveLength(2);

  place.write('b.mock', 'CRASH\n');
  for (let attempt = 0; attempt < 4; attempt++) expect((await view('b.mock'))?.state).toBe('unavailable');
  expect(journal(place, 'start')).toHaveLength(3);
  expect(servers.statuses()).toMatchObject([{ state: 'failed', detail: expect.stringMatching(/failed 3 times/) }]);

  place.write('b.mock', 'fine\n');
  await servers.restart(servers.statuses()[0]!.id);
  expect(await view('b.mock')).toEqual(clean);
});

test('a server that cannot start says why', async () => {
  const { place, servers, view, config } = mocked(['--exit']);
  expect((await view('a.mock'))?.reason).toBe('mock exited with code 3: Error: no licence.');
  expect(servers.log(servers.statuses()[0]!.id)).toContain('no licence');
  config.change({ lsp: { mock: { ...mockServer(place, '--mute'), timeoutSeconds: 0.2 } } });
  expect((await view('a.mock'))?.reason).toBe('mock did not start within 0.2 s.');
});

test('only so many files stay open, and checking the project leaves them open', async () => {
  const { place, view, call } = mocked(['--versions']);
  for (let index = 0; index < 45; index++) place.write(`${index}.mock`, 'BAD\n');
  for (let index = 0; index < 35; index++) await view(`${index}.mock`);
  expect((await call('diagnostics', {})).content).toBe('Checked 46 of 46 source files in the project.');
  await expect.poll(() => journal(place, 'open').length - journal(place, 'close').length).toBe(30);
  expect(journal(place, 'close').filter((uri) => uri.endsWith('/34.mock'))).toEqual([]);
});

test('what cannot be checked is said to be so', async () => {
  const { place, view, preflight } = mocked(['--no-changes']);
  expect(await preflight({ 'a.mock': 'BAD' })).toEqual({
    state: 'unavailable',
    reason: 'mock cannot check unsaved text.',
    items: [],
  });
  place.write('big.mock', 'x'.repeat(2_000_001));
  expect(await view('big.mock')).toMatchObject({ state: 'unavailable', reason: expect.stringMatching(/over 2 MB/) });
});

test('a write that did not land gets no report', async () => {
  const { place, servers } = mocked();
  const change = { path: place.path('a.mock'), after: Buffer.from('BAD') };
  expect(await (await servers.baseline([change], anyone)).compare([])).toBeUndefined();
});

test('settings apply at once', async () => {
  const { place, servers, config, view } = mocked();
  place.write('a.mock', 'BAD\n');
  await view('a.mock');
  config.change({ autoCompact: false });
  config.change({ lsp: { mock: { ...mockServer(place), initOptions: { level: 2 } } } });
  await expect.poll(() => journal(place, 'options')).toEqual(['{}', '{"level":2}']);
  await expect.poll(() => servers.problems().items).toHaveLength(1);
  config.change({ lsp: { mock: { ...mockServer(place), disabled: true } } });
  expect(await view('a.mock')).toBeUndefined();
  expect(servers.problems().items).toEqual([]);
  await expect.poll(() => journal(place, 'start').filter(isAlive)).toEqual([]);
});

test('a missing server comes with a hint, and is found once it is installed', async () => {
  const place = scratch();
  place.env.PATH = `${place.home}/bin`;
  place.write('a.go', 'BAD\n');
  const { servers, view } = openServers(place);
  expect(await view('a.go')).toEqual({ state: 'unavailable', reason: 'gopls is not installed.', items: [] });
  expect(servers.statuses()).toMatchObject([{ state: 'missing', install: expect.stringMatching(/^go install/) }]);
  standIn(place, '../bin/gopls');
  expect(placesOf(await view('a.go'))).toEqual(['a.go:1']);
});

test.each([
  ['one in node_modules', 'a.py', 'node_modules/.bin/pyright-langserver', {}],
  ['one in a folder of the project that is on the PATH', 'a.go', 'tools/gopls', {}],
  ['one that runs build scripts', 'a.rs', '../bin/rust-analyzer', {}],
  ['one that a relative command finds in the project', 'a.lua', 'serve', { lua: entry({ command: './serve' }) }],
])('%s waits for trust', async (_, file, program, lsp) => {
  const place = scratch();
  place.env.PATH = `${place.root}/tools:${place.home}/bin`;
  place.write(file, 'BAD\n');
  standIn(place, program);
  const { servers, config, view } = openServers(place, lsp);
  expect(await view(file)).toMatchObject({ state: 'unavailable', reason: expect.stringMatching(/not trusted/) });
  expect(servers.statuses()).toMatchObject([{ state: 'untrusted' }]);
  expect(journal(place, 'start')).toEqual([]);

  config.trustsPrograms = true;
  config.change({});
  await expect.poll(() => servers.statuses()[0]?.state).toBe('running');
  config.trustsPrograms = false;
  config.change({});
  await expect.poll(() => journal(place, 'start').filter(isAlive)).toEqual([]);
});

test("a server that the user's own settings name just starts", async () => {
  const place = scratch();
  standIn(place, '../bin/rust-analyzer');
  place.write('a.rs', '');
  const { servers, view } = openServers(place, { rust: entry({ command: 'rust-analyzer' }) });
  void view('a.rs');
  await expect.poll(() => servers.statuses()[0]?.state).toBe('running');
});

test('where imports cannot be followed, the files that name the changed one are checked, and that is not called all', async () => {
  const { place, write, preflight } = mocked(['--versions']);
  place.write('b.mock', 'use a\nBAD\n');
  place.write('c.mock', 'BAD\n');
  for (const check of [preflight, write]) {
    expect(await check({ 'a.mock': 'finer\n' })).toEqual({
      state: 'partial',
      reason: expect.stringContaining('cannot find all the files'),
      items: [],
      change: { mended: 0, existing: 1 },
      dependents: { checked: 1 },
    });
  }
});

test('the list of problems follows the disk, and asks nothing while the disk is still', async () => {
  const { place, servers } = mocked(['--versions']);
  for (const file of ['b.mock', 'c.mock']) place.write(file, 'BAD\n');
  expect(await servers.checkProject()).toMatchObject({ state: 'fresh', checked: 3, total: 3 });
  expect(await servers.recheck()).toBeUndefined();
  expect(journal(place, 'open')).toHaveLength(3);
  expect(servers.problems()).toMatchObject({ errors: 2, checkedFiles: 3 });
  place.sh('rm b.mock; echo fine > c.mock');
  await servers.recheck();
  expect(servers.problems()).toMatchObject({ errors: 0, checkedFiles: 1 });
});

test("a server that stays silent about another file does not hide the written file's errors", async () => {
  const { place, view, write } = mocked(['--versions', '--no-repeats'], { write: 4000 });
  place.write('b.mock', 'use a\n');
  await Promise.all([view('a.mock'), view('b.mock')]);
  expect(await write({ 'a.mock': 'BAD\n' })).toMatchObject({ state: 'timed-out', items: [{ path: 'a.mock' }] });
});

test('a write is not called clean while another file has problems of unknown age', async () => {
  const { place, write } = mocked(['--versions', '--no-changes']);
  place.write('b.mock', 'use new\nBAD\n');
  expect(describeReport((await write({ 'new.mock': 'fine\n' }))!)).toBe(
    'Problems in 1 other file are left out, since they may be old. There may be problems.',
  );
});

test('the model is told the full count of problems, once', async () => {
  const { place, call } = mocked(['--versions']);
  place.write('a.mock', 'BAD\n'.repeat(250));
  const text = resultText(await call('diagnostics', { file_path: 'a.mock' }));
  expect(text).toMatch(/^Diagnostics of a.mock.\n\n<diagnostics>\n250 problems:\n[^]*\n… and 220 more.\n/);
});

test("a launcher of the user's settings starts outside the project until trust", async () => {
  const place = scratch();
  standIn(place, '../bin/npx');
  place.write('a.lua', 'BAD\n');
  const { config, view } = openServers(place, { lua: entry({ command: 'npx', args: ['some-server'] }) });
  expect(placesOf(await view('a.lua'))).toEqual(['a.lua:1']);
  config.trustsPrograms = true;
  await view('a.lua');
  expect(journal(place, 'cwd')).toEqual([`${place.dataDir}/neutral`, place.root]);
});
