// A chat's sandbox has its own /tmp. To the model there is only one, whichever tool it uses.
import { lstatSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { probe } from '../../base/system-errors.ts';

const entryAt = (path: string) => probe(() => lstatSync(path));

/** Where a file tool finds `path`. What is in the system's /tmp stays within reach, unless the chat has that name too. */
export function inChatsTemp(path: string, temp: string, root: string): string {
  const plain = normalize(path);
  if (!isInside('/tmp', plain) || isInside(root, plain) || isInside(temp, plain)) return path;
  const [, , name = ''] = plain.split('/');
  // The folder that holds a project in /tmp is only a mount point in the chat's.
  const isChats = !isInside(join('/tmp', name), root) && entryAt(join(temp, name));
  return name && !isChats && entryAt(join('/tmp', name)) ? path : join(temp, plain.slice('/tmp'.length));
}
