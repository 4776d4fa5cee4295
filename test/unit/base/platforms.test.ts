import { expect, test } from 'vitest';
import { forPrograms } from '#electron/base/environment.ts';
import { findGitBash, findInGitBash, fromGitBashPath } from '#electron/base/windows.ts';
import { whyWithheld } from '#electron/engine/sandbox/withheld.ts';
import { bashFolders, oldBashRuns } from '#electron/engine/terminal/bash.ts';

const among =
  (...files: string[]) =>
  (path: string) =>
    files.includes(path);

test('finds Git Bash beside git or in its usual place, and never takes the bash of WSL', () => {
  const env = { Path: 'C:\\Windows\\System32;D:\\Git\\cmd', ProgramFiles: 'C:\\Program Files' };
  const wsl = 'C:\\Windows\\System32\\bash.exe';
  const usual = 'C:\\Program Files\\Git\\bin\\bash.exe';
  const beside = 'D:\\Git\\bin\\bash.exe';
  expect(findGitBash(env, among(wsl, usual, beside, 'D:\\Git\\cmd\\git.exe'))).toBe(beside);
  expect(findGitBash(env, among(wsl, usual))).toBe(usual);
  expect(() => findGitBash(env, among(wsl))).toThrow('Install Git for Windows');
});

test("on Windows a name means what Git Bash would run, and the project's only if the PATH says so", () => {
  const env = { PATH: 'C:\\Windows\\System32;"D:\\Git\\cmd";;.\\tools' };
  const exists = among(
    ...['bin\\bash', 'cmd\\git', 'mingw64\\bin\\git', 'usr\\bin\\find'].map((name) => `D:\\Git\\${name}.exe`),
    'C:\\Windows\\System32\\find.exe',
    'C:\\shop\\git.exe',
    'C:\\shop\\rg.exe',
    'C:\\shop\\tools\\jq',
  );
  expect(['git', 'find', 'rg', 'jq'].map((name) => findInGitBash(name, 'C:\\shop', env, exists))).toEqual([
    'D:\\Git\\mingw64\\bin\\git.exe',
    'D:\\Git\\usr\\bin\\find.exe',
    undefined,
    'C:\\shop\\tools\\jq',
  ]);
  expect(['/c/shop/a', '/d', '/cache'].map(fromGitBashPath)).toEqual(['C:/shop/a', 'D:/', '/cache']);
});

test.each([
  ['win32', { Path: 'C:\\bin' }, { PATH: 'C:\\bin' }],
  ['linux', { Path: 'other' }, { Path: 'other' }],
  ['darwin', {}, { LANG: 'en_US.UTF-8' }],
  ['darwin', { LANG: 'de_DE.UTF-8' }, { LANG: 'de_DE.UTF-8' }],
  ['darwin', { LC_CTYPE: 'UTF-8' }, { LC_CTYPE: 'UTF-8' }],
] as const)('on %s, programs get %o as %o', (platform, given, expected) => {
  expect(forPrograms(given, platform)).toEqual(expected);
});

test("macOS prefers a newer bash to its own, and that to the project's", () => {
  const folders = bashFolders({ HOME: '/Users/me', PATH: '/shop/bin' }, 'darwin');
  const wanted = ['/opt/homebrew/bin', '/opt/local/bin', '/bin', '/shop/bin'];
  expect(folders.filter((folder) => wanted.includes(folder))).toEqual(wanted);
  expect(oldBashRuns({}, 'darwin', () => '/bin/bash')).toBe('commands');
  expect(oldBashRuns({}, 'darwin', () => '/opt/homebrew/bin/bash')).toBe('inner scripts');
  expect(oldBashRuns({}, 'linux', () => '/bin/bash')).toBeUndefined();
});

test('each way of withholding user namespaces has its own command', () => {
  const why = (settings: Record<string, string>, isAppImage = false) =>
    whyWithheld({ sysctl: (name) => settings[name], executable: "/home/me/Jo's app/lathe", isAppImage });
  const ubuntu = { 'kernel.apparmor_restrict_unprivileged_userns': '1', 'kernel.unprivileged_userns_clone': '1' };
  expect(why(ubuntu)).toMatch(/sudo .*allow-sandboxes'? '\/home\/me\/Jo'\\''s app\/lathe'$/);
  expect(why(ubuntu, true)).toMatch(/Install the deb/);
  expect(why({ 'user.max_user_namespaces': '0' })).toMatch(/sudo sysctl -w user.max_user_namespaces=/);
  expect(why({ 'kernel.unprivileged_userns_clone': '0' })).toMatch(/sudo sysctl -w kernel.unprivileged_userns_clone=1/);
  expect(why({})).toBeUndefined();
});
