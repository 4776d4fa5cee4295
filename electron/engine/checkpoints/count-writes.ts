// The user may save a file that the running command also writes by name. Two looks cannot tell, so it is watched between them.
import { entryAt } from '../../base/paths.ts';
import type { Claims } from './claims.ts';
import { signatureOf } from './file-index.ts';

export const POLL_MS = 200;
const MAX_FILES = 200;

const signatureAt = (path: string) => signatureOf(entryAt(path));

/** Withdraws the claim to each file that changes more often than the text accounts for. Returns the function that ends it. */
export function countWrites({ writes, writeCounts }: Claims): () => void {
  const files = [...writeCounts]
    .filter(([, count]) => count < Infinity)
    .slice(0, MAX_FILES)
    .map(([path, left]) => ({ path, left, signature: signatureAt(path), wasChanging: false }));
  if (files.length === 0) return () => {};
  function poll(): void {
    for (const file of files) {
      const signature = signatureAt(file.path);
      const isChanging = signature !== file.signature;
      // One write can be seen twice, as when the file is emptied first.
      if (isChanging && !file.wasChanging && --file.left < 0) writes.delete(file.path);
      Object.assign(file, { signature, wasChanging: isChanging });
    }
  }
  const timer = setInterval(poll, POLL_MS).unref();
  return () => {
    clearInterval(timer);
    poll();
  };
}
