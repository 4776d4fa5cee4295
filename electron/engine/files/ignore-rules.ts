import { dirname, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { isInside } from '../../base/paths.ts';
import { decodeText } from '../../base/text.ts';
import { readIfExists } from './read.ts';

interface IgnoreRule {
  /** That of the path of the folder that holds the rule. */
  prefixLength: number;
  matches: (path: string) => boolean;
  negated: boolean;
  foldersOnly: boolean;
}

const MAX_IGNORE_FILE_BYTES = 2 ** 20;

function matcherOf(glob: string, options?: picomatch.PicomatchOptions): (path: string) => boolean {
  const [, not, body = ''] = /^(!(?!\())?(.*)$/s.exec(glob)!;
  const matches = picomatch(body.includes('/') ? body.replace(/^\.?\//, '') : `**/${body}`, { dot: true, ...options });
  return (path) => matches(path) !== Boolean(not);
}

/** A glob without a slash matches names at any depth. `*.ts,*.js` is a list, and `(shop)` is a folder's name. */
export function globMatcher(glob: string): (path: string) => boolean {
  const plain = glob.replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, '\\($1\\)');
  const listed = /[{[!]/.test(plain) ? [] : plain.split(/, */).filter(Boolean);
  const matchers = [...new Set([plain, ...listed])].map((each) => matcherOf(each));
  return (path) => matchers.some((matches) => matches(path));
}

function readRules(folder: string, name: string): IgnoreRule[] {
  let lines: string[];
  try {
    lines = decodeText(readIfExists(join(folder, name), MAX_IGNORE_FILE_BYTES) ?? new Uint8Array()).split('\n');
  } catch {
    // Git too passes over an ignore file that it cannot read.
    return [];
  }
  return lines.flatMap((line) => {
    const [, not, glob, slash] = /^(?!#)(!?)(.*?)(\/?)$/.exec(line.trimEnd()) ?? [];
    if (!glob || glob === '.') return [];
    const matches = matcherOf(glob.replace(/[()]/g, '\\$&'), { nobrace: true, noextglob: true });
    return [{ prefixLength: join(folder, sep).length, matches, negated: Boolean(not), foldersOnly: Boolean(slash) }];
  });
}

/**
 * Tells whether ignore files of these names, from `top` down, hide a file below `base`. Ripgrep looks for
 * none but its own names in each folder. `base` itself was asked for, so it is never hidden.
 */
export function ignoreFilter(
  top: string,
  base: string,
  names: string[],
): (path: string, isFolder?: boolean) => boolean {
  const folders = new Map<string, { rules: IgnoreRule[]; hidden: boolean }>();

  const hides = (rules: IgnoreRule[], path: string, isFolder: boolean) =>
    rules.findLast(
      (rule) => (isFolder || !rule.foldersOnly) && rule.matches(path.slice(rule.prefixLength).replaceAll(sep, '/')),
    )?.negated === false;

  function visit(folder: string): { rules: IgnoreRule[]; hidden: boolean } {
    let found = folders.get(folder);
    if (!found) {
      const parent = isInside(folder, top) ? { rules: [], hidden: false } : visit(dirname(folder));
      found = {
        rules: [...parent.rules, ...names.flatMap((name) => readRules(folder, name))],
        hidden: parent.hidden || (!isInside(folder, base) && hides(parent.rules, folder, true)),
      };
      folders.set(folder, found);
    }
    return found;
  }

  return (path, isFolder = false) => {
    if (path === base) return false;
    const { rules, hidden } = visit(dirname(path));
    return hidden || hides(rules, path, isFolder);
  };
}
