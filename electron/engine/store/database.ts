import { accessSync, constants, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf } from '#shared/text.ts';
import { logError } from '../../base/log.ts';
import { isSystemError } from '../../base/system-errors.ts';
import { MIGRATIONS } from './migrations.ts';

const SQLITE_BUSY = 5;
const SQLITE_READONLY = 8;
const SQLITE_CORRUPT = 11;
const SQLITE_CANTOPEN = 14;
const SQLITE_NOTADB = 26;
const WAIT_MS = 10_000;

class NewerStoreError extends Error {}

export function transaction<Result>(database: DatabaseSync, work: () => Result): Result {
  if (database.isTransaction) return work();
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    // A full disk has rolled it back already.
    if (database.isTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

const versionOf = (database: DatabaseSync) => Number(database.prepare('PRAGMA user_version').get()?.user_version);

const sqliteCode = (error: unknown) =>
  error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : 0;

const isDamage = (error: unknown) => [SQLITE_CORRUPT, SQLITE_NOTADB].includes(sqliteCode(error));

/** When several processes make a new store at once, SQLite refuses this one step instead of waiting its turn. */
function startWriteAheadLog(database: DatabaseSync): void {
  for (const giveUpAt = performance.now() + WAIT_MS; ;) {
    try {
      return database.exec('PRAGMA journal_mode = WAL');
    } catch (error) {
      if (sqliteCode(error) !== SQLITE_BUSY || performance.now() > giveUpAt) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

/** The write-ahead log keeps earlier states of the store, and with them whatever has been deleted since. */
export function emptyWriteAheadLog(database: DatabaseSync): void {
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}

/** Format 1 left deleted text in the file's free space. A store that cannot be rewritten just now still opens. */
function dropFreeSpace(database: DatabaseSync): void {
  try {
    database.exec('VACUUM');
    emptyWriteAheadLog(database);
  } catch (error) {
    logError('Compacting the store', error);
  }
}

function connect(file: string): DatabaseSync {
  const database = new DatabaseSync(file, { timeout: WAIT_MS });
  try {
    const version = versionOf(database);
    if (version > MIGRATIONS.length) {
      throw new NewerStoreError(
        `${file} was written by a newer version of Lathe (format ${version}). Update Lathe to open it.`,
      );
    }
    startWriteAheadLog(database);
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    if (version < MIGRATIONS.length) {
      transaction(database, () => {
        // Read again: another process may have migrated it meanwhile.
        for (const migration of MIGRATIONS.slice(versionOf(database))) database.exec(migration);
        database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
      });
      if (version === 1) dropFreeSpace(database);
    }
    database.prepare('SELECT count(*) FROM chats').get();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Opens the store, migrating it if need be. A damaged one is set aside for a fresh one. */
export function openDatabase(dataDir: string, warn: (message: string) => void): DatabaseSync {
  const file = join(dataDir, 'lathe.db');
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // SQLite would open it for reading, and fail only at the first message.
    for (const path of [dataDir, file].filter(existsSync)) accessSync(path, constants.W_OK);
    return connect(file);
  } catch (error) {
    if (isSystemError(error) || [SQLITE_READONLY, SQLITE_CANTOPEN].includes(sqliteCode(error))) {
      const advice = 'Make it writable, or name another place in XDG_DATA_HOME.';
      throw new Error(`Lathe cannot write to its data folder, ${dataDir}: ${messageOf(error)}. ${advice}`, {
        cause: error,
      });
    }
    if (!isDamage(error)) throw error;
    const aside = join(dataDir, `lathe.damaged-${Date.now()}.db`);
    for (const suffix of ['-wal', '-shm', '']) if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
    warn(`The chat store was damaged, so Lathe started a new one. The old one is kept as ${aside}.`);
    return connect(file);
  }
}
