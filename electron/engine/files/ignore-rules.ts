import { dirname, join, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { logError } from '../../base/log.ts';
import { isInside } from '../../base/paths.ts';
import { decodeText } from '../../base/text.ts';
import { readIfExists } from './read.ts';

/** Whether one ignore file hides a path. Undefined when none of its rules matches. */
type IgnoreFile = (path: string, isFolder: boolean) => boolean | undefined;

const MAX_IGNORE_FILE_BYTES = 2 ** 20;

/** `name` may be a whole path. The rules hold from `folder` down. */
function readIgnoreFile(folder: string, name: string): IgnoreFile | undefined {
  let bytes;
  try {
    bytes = readIfExists(resolve(folder, name), MAX_IGNORE_FILE_BYTES);
  } catch (error) {
    // Git too passes over an ignore file that it cannot read.
    logError('Reading an ignore file', error);
  }
  if (!bytes) return undefined;
  // Git would match nothing for `./dist`, but whoever writes that wants it hidden.
  const text = decodeText(bytes).replace(/^(!?)\.\//gm, '$1/');
  const prefixLength = join(folder, sep).length;
  const rulesByDepth: Ignore[] = [];
  return (path, isFolder) => {
    const parts = path.slice(prefixLength).split(sep);
    // The library would also hide whatever lies in an ignored folder. That is for the caller to say, since another
    // ignore file may bring the folder back. So each folder above the path is exempted, by `!/*/`, `!/*/*/` and so on.
    const rules = (rulesByDepth[parts.length] ??= ignore({ ignorecase: false, allowRelativePaths: true })
      .add(text)
      .add(parts.slice(1).map((_, depth) => `!/${'*/'.repeat(depth + 1)}`)));
    const { ignored, unignored } = rules.test(parts.join('/') + (isFolder ? '/' : ''));
    return ignored || unignored ? ignored : undefined;
  };
}

/**
 * Tells whether ignore files of these names, from `top` down, hide a file below `base`. Ripgrep looks for
 * none but its own names in each folder. `base` itself was asked for, so it is never hidden.
 * `outerFiles` lie elsewhere, as git's global one does. They hold from `top` down, and yield to all the others.
 */
export function ignoreFilter(
  top: string,
  base: string,
  names: string[],
  outerFiles: string[] = [],
): (path: string, isFolder?: boolean) => boolean {
  const folders = new Map<string, { rules: IgnoreFile[]; hidden: boolean }>();

  /** The nearest file that has a matching rule decides. */
  const hides = (files: IgnoreFile[], path: string, isFolder: boolean) =>
    files.reduceRight<boolean | undefined>((found, file) => found ?? file(path, isFolder), undefined) ?? false;

  function visit(folder: string): { rules: IgnoreFile[]; hidden: boolean } {
    let found = folders.get(folder);
    if (!found) {
      const parent = isInside(folder, top)
        ? { rules: outerFiles.flatMap((file) => readIgnoreFile(top, file) ?? []), hidden: false }
        : visit(dirname(folder));
      found = {
        rules: [...parent.rules, ...names.flatMap((name) => readIgnoreFile(folder, name) ?? [])],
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
