import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';

/** Also one that holds read-only folders, as Go's modules and the work folder of a cache's layer are. */
export async function removeFolder(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true });
  await remove().catch(async () => {
    await new Promise((done) => execFile('/bin/chmod', ['-R', 'u+rwX', path], done));
    await remove();
  });
}
