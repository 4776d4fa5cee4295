// A chat's sandbox has its own /tmp. To the model there is only one, whichever tool it uses.
import { lstatSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

const entryAt = (path: string) => probe(() => lstatSync(path));

/** Where a file tool finds `path`. What is in the system's /tmp stays within reach, unless the chat has such a file. */
export function inChatsTemp(path: string, temp: string, root: string): string {
  const plain = normalize(path);
  if (!isInside('/tmp', plain) || isInside(root, plain) || isInside(temp, plain)) return path;
  const [, , name] = plain.split('/');
  const own = join(temp, plain.slice('/tmp'.length));
  const isSystems = name && entryAt(join('/tmp', name)) && (entryAt(own)?.isDirectory() ?? true);
  return isSystems ? path : own;
}
