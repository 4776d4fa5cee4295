// A chat's sandbox has its own /tmp. To the model there is only one, whichever tool it uses.
import { join, normalize } from 'node:path';
import { entryAt, isInside } from '../../base/paths.ts';

/** Where a file tool finds `path`. What is in the system's /tmp stays within reach, unless the chat has that name too. */
export function inChatsTemp(path: string, temp: string, root: string): string {
  const plain = normalize(path);
  if (!isInside('/tmp', plain) || isInside(root, plain) || isInside(temp, plain)) return path;
  const [, , name = ''] = plain.split('/');
  // The folder that holds a project in /tmp is only a mount point in the chat's.
  const isChats = !isInside(join('/tmp', name), root) && entryAt(join(temp, name));
  return name && !isChats && entryAt(join('/tmp', name)) ? path : join(temp, plain.slice('/tmp'.length));
}
