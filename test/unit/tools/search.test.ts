import { expect, onTestFinished, test, vi } from 'vitest';
import { listFiles } from '#electron/engine/files/list-files.ts';
import { globTool } from '#electron/engine/tools/glob.ts';
import { grepTool } from '#electron/engine/tools/grep.ts';
import { lsTool } from '#electron/engine/tools/ls.ts';
import { callTool, scratch } from '#test/support/unit.ts';

function project(files: Record<string, string>, context = {}) {
  const place = scratch();
  for (const [name, text] of Object.entries(files)) place.write(name, text);
  const caller = (tool) => async (input: object) =>
    (await callTool(tool, input, { root: place.root, ...context })).content;
  return { place, grep: caller(grepTool), glob: caller(globTool), ls: caller(lsTool) };
}

const found = (content: string) => content.split('\n').filter((line) => !line.startsWith('['));

test.each(['true', 'git init -q'])('ignore files hold and dot folders show (%s)', async (setUp) => {
  const hidden = ['built/a.yml', 'src/a.gen.yml', 'private/a.yml', 'src/deep/skip.yml'];
  const kept = ['.ci/jobs/lint.yml', 'src/deep/keep.yml'];
  const { place, grep, glob, ls } = project({
    ...Object.fromEntries([...hidden, ...kept].map((name) => [name, 'ref: needle\n'])),
    '../.gitignore': '*\n',
    '.gitignore': 'built/\r\n*.gen.yml\r\n',
    '.crushignore': '\ufeff/private\r\n',
    'src/.crushignore': 'deep/*.yml\n!keep.yml\n',
  });
  place.sh(setUp);
  expect(found(await grep({ pattern: 'ref:' }))).toEqual(kept.map((name) => `${name}:1:ref: needle`));
  expect(found(await grep({ pattern: 'ref:', path: 'src', include: '*.{yml,x}' }))).toHaveLength(1);
  expect(found(await grep({ pattern: 'ref:', include: '.ci/**' }))).toHaveLength(1);
  expect(found(await glob({ pattern: '*.yml' }))).toEqual(kept);
  expect(found(await glob({ pattern: '.ci/**/*.yml' }))).toEqual([kept[0]]);
  expect(await ls({ path: '.ci' })).toBe('.ci/\n  jobs/\n    lint.yml');
  expect(await ls({})).not.toMatch(/built|private|skip|\.git\//);
  expect(await listFiles(place.root)).toEqual([kept[0], '.crushignore', '.gitignore', 'src/.crushignore', kept[1]]);
  expect(found(await grep({ pattern: 'needle', path: 'built' }))).toHaveLength(1);
});

test("neither a pattern, a path nor the user's ripgrep settings become an option", async () => {
  const { place, grep } = project({ '--files/f': 'use --version\n', '../rgrc': '--replace=changed\n' });
  vi.stubEnv('RIPGREP_CONFIG_PATH', place.path('../rgrc'));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(found(await grep({ pattern: '--version', path: '--files' }))).toEqual(['--files/f:1:use --version']);
});

test('a withheld file leaves no trace of whether it matched', async () => {
  const mayReveal = (path: string) => !path.includes('secret');
  const { grep, glob, ls } = project({ secret: 'KEY=a\n', 'secret\nx': 'KEY=a\n' }, { mayReveal });
  expect(await grep({ pattern: 'KEY=a' })).toBe(await grep({ pattern: 'KEY=b' }));
  expect((await glob({ pattern: '*' })) + (await ls({}))).not.toContain('secret');
});

test('grep copes with odd files, and names a bad pattern', async () => {
  const { place, grep } = project({
    crlf: 'call(\r\n',
    long: `call${'x'.repeat(494)}🚀🚀🚀`,
    late: `call\n${'.\n'.repeat(1e5)}\0`,
  });
  place.sh('mkfifo pipe');
  const content = await grep({ pattern: 'call' });
  expect([content.isWellFormed(), content.includes('\ufffd')]).toEqual([true, false]);
  expect(content).toMatch(/^long:1:callx+…$/m);
  expect(found(await grep({ pattern: '\\($' }))).toEqual(['crlf:1:call(']);
  expect(found(await grep({ pattern: 'call(', literal_text: true, path: 'crlf' }))).toEqual(['crlf:1:call(']);
  await expect(grep({ pattern: 'call(' })).rejects.toThrow(/pattern.*unclosed/s);
  await expect(grep({ pattern: 'a', path: 'pipe' })).rejects.toThrow('pipe');
  expect(await grep({ pattern: 'a', include: '*.none' })).toMatch(/No matches/);
});

test('grep takes look-around, and line breaks however they are written or saved', async () => {
  const { grep } = project({ lf: 'pay(1)\nend?\n', crlf: 'pay(1)\r\nend?\r\n', other: 'payment\\n\n' });
  const both = ['crlf:1:pay(1)', 'crlf:2:end?', 'lf:1:pay(1)', 'lf:2:end?'];
  expect(found(await grep({ pattern: String.raw`\)\nend` }))).toEqual(both);
  expect(found(await grep({ pattern: 'pay(1)\nend?', literal_text: true }))).toEqual(both);
  expect(found(await grep({ pattern: String.raw`pay(?=\()` }))).toEqual([both[0], both[2]]);
  expect(found(await grep({ pattern: String.raw`^end[^\n]` }))).toEqual([both[1], both[3]]);
  expect(found(await grep({ pattern: 't\\n', literal_text: true }))).toEqual(['other:1:payment\\n']);
});

test('globs take a list, and folders named in brackets', async () => {
  const page = 'app/(shop)/[id]/page.tsx';
  const { grep, glob } = project({ [page]: 'x', 'a.ts': 'x', 'b.js': 'x' });
  expect(found(await glob({ pattern: 'app/(shop)/[id]/*' }))).toEqual([page]);
  expect(found(await glob({ pattern: '*.@(ts|js)' }))).toEqual(['a.ts', 'b.js']);
  expect(found(await grep({ pattern: 'x', include: '*.ts, *.js' }))).toEqual(['a.ts:1:x', 'b.js:1:x']);
});

test('results are bounded, and say what they left out', async () => {
  const { place, grep, glob, ls } = project({ 'zzz/deep/last': '' });
  place.sh('mkdir aaa empty; ln -s zzz link; seq 20000 > numbers; cd aaa; seq 1500 | xargs touch');
  expect(await grep({ pattern: '\\d' })).toMatch(/Only the first 200.*stopped early/);
  expect(await glob({ pattern: 'aaa/*' })).toMatch(/1,500 files. Only the first 300/);
  expect(await ls({})).toMatch(/more entries\n {2}empty\/\n {2}zzz\/\n {4}deep\/\n {6}last\n {2}link \(link\)/);
  expect(await ls({ depth: 1, ignore: ['z*', 'link', 'empty/'] })).toBe('./\n  aaa/ (1,500 files)\n  numbers');
});

test('a glob that starts outside the project is put to the gate as such', async () => {
  const { place } = project({ '../other/a.txt': '' });
  const { effects, content } = await callTool(globTool, { pattern: '../other/*.txt' }, place);
  expect(effects).toEqual([{ kind: 'read', path: place.path('../other'), reveals: 'names' }]);
  expect(found(content)).toEqual([place.path('../other/a.txt')]);
});
