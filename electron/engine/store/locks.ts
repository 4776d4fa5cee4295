// Locks between processes. Each is on an empty SQLite file: the OS frees that when its process dies, and Node has no other.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;
const TAKE = { shared: 'BEGIN; SELECT count(*) FROM sqlite_schema', exclusive: 'BEGIN EXCLUSIVE' };

export type Unlock = () => void;

const lockFile = (dataDir: string, name: string) => join(dataDir, 'locks', name);

/** Nothing if the lock is taken. Any number can share one, in this process and in others. */
export function tryLock(dataDir: string, name: string, kind: keyof typeof TAKE = 'exclusive'): Unlock | undefined {
  mkdirSync(join(dataDir, 'locks'), { recursive: true });
  const lock = new DatabaseSync(lockFile(dataDir, name));
  try {
    lock.exec(`PRAGMA journal_mode = MEMORY; ${TAKE[kind]}`);
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}

export const removeLock = (dataDir: string, name: string): void => rmSync(lockFile(dataDir, name), { force: true });
