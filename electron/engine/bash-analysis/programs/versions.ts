import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { code } from '#shared/rule-words.ts';
import { isInside } from '../../../base/paths.ts';
import { type Call, type Inspector, locate } from './call.ts';

/** How each program is asked for its version, and the project's files that would have it load or fetch something. */
const CHECKS: [programs: string, spellings: string, unless?: string][] = [
  ['node ruby perl php tsc', '--version -v'],
  ['python python3 pip pip3 uv ruff', '--version -V'],
  ['git', '--version version'],
  [
    'bash zsh gcc g++ cc clang clang++ make cmake ninja docker gh deno sqlite3 psql find xargs sed awk tar',
    '--version',
  ],
  ['gcc g++ cc clang clang++', '-v -dumpversion'],
  ['java javac', '--version -version'],
  ['npm', '--version -v', '.npmrc'],
  ['bun', '--version -v', 'bunfig.toml'],
  ['cargo rustc', '--version -V', 'rust-toolchain rust-toolchain.toml .cargo'],
  ['go', 'version', 'go.mod go.work'],
];

/** With these, a version manager's shim can be pointed at a program in the project. */
const MANAGER_FILES = '.tool-versions mise.toml .mise.toml .python-version .ruby-version .node-version'.split(' ');

function findInProject({ cwd, surroundings: { root } }: Call, names: string[]): string | undefined {
  for (let folder = locate(cwd, '.'); isInside(root, folder); folder = dirname(folder)) {
    const name = names.find((one) => existsSync(join(folder, one)));
    if (name || folder === root) return name;
  }
  return undefined;
}

export function versionCheck({ name, words }: Call, programPath: string | undefined): Inspector | undefined {
  const program = name.replace(/^(python3)\.\d+$/, '$1');
  const check = CHECKS.find(
    ([programs, spellings]) => programs.split(' ').includes(program) && spellings.split(' ').includes(words.join(' ')),
  );
  if (!check) return undefined;
  const [, , unless = ''] = check;
  return (call) => {
    const files = [...unless.split(' ').filter(Boolean), ...(programPath?.includes('/shims/') ? MANAGER_FILES : [])];
    const found = findInProject(call, files);
    if (found) throw call.unproved(`obeys the project's ${code(found)}, even to tell its version`);
  };
}
