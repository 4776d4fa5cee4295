import { expect, test } from 'vitest';
import { findGitBash } from '#electron/engine/terminal/windows.ts';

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
