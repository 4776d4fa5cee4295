import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;

const lockFile = (dataDir: string, chatId: string) => join(dataDir, 'locks', chatId);

/**
 * Keeps other processes from writing to a chat, and returns the function that lets them again; nothing if one has it.
 * It is a lock on an empty SQLite file, because the OS frees that when its holder dies, and Node has no other.
 */
export function lockChat(dataDir: string, chatId: string): (() => void) | undefined {
  mkdirSync(join(dataDir, 'locks'), { recursive: true });
  const lock = new DatabaseSync(lockFile(dataDir, chatId));
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}

export const removeChatLock = (dataDir: string, chatId: string): void =>
  rmSync(lockFile(dataDir, chatId), { force: true });
