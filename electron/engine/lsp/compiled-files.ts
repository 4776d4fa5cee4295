// Which files each tsconfig.json gives to the compiler.
import { execFile } from 'node:child_process';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { logError } from '../../base/log.ts';
import { pacer } from '../../base/pace.ts';
import { findFiles } from '../files/list-files.ts';
import { shippedCompiler } from './typescript.ts';

const CONFIG_NAME = /(?:^|\/)[jt]sconfig(?:\.[^/]+)?\.json$/;
const MAX_LISTING_BYTES = 100_000_000;

async function listedBy(config: string, signal: AbortSignal): Promise<string[]> {
  try {
    const options = { signal, maxBuffer: MAX_LISTING_BYTES };
    const { stdout } = await promisify(execFile)(shippedCompiler(), ['--showConfig', '--project', config], options);
    return (JSON.parse(stdout) as { files?: string[] }).files ?? [];
  } catch (error) {
    // The files of a broken tsconfig.json are checked like those that have none.
    if (!signal.aborted) logError(`Listing the files of ${config}`, error);
    return [];
  }
}

/** Those of the paths that each tsconfig.json under `root` includes, the largest group first. */
export async function compiledGroups(root: string, paths: string[], signal: AbortSignal): Promise<string[][]> {
  const { files } = await findFiles({ root, path: root }, (name) => CONFIG_NAME.test(name));
  const depthOf = (name: string) => name.split('/').length;
  const left = new Set(paths);
  const groups: string[][] = [];
  const pace = pacer();
  // A server takes the nearest one for a file.
  for (const name of files.sort((a, b) => depthOf(b) - depthOf(a) || a.length - b.length)) {
    if (left.size === 0 || signal.aborted) break;
    const config = join(root, name);
    const group: string[] = [];
    for (const listed of await listedBy(config, signal)) {
      await pace();
      const path = resolve(dirname(config), listed);
      if (left.delete(path)) group.push(path);
    }
    groups.push(group);
  }
  return groups.sort((a, b) => b.length - a.length);
}
