import type { DatabaseSync } from 'node:sqlite';
import type { Emit } from '#shared/api/map.ts';

export type Environment = Record<string, string>;

export interface SecretStore {
  get(name: string): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
  /** False where the system has no real key store. */
  isProtected(): Promise<boolean>;
}

/** What differs between the app and `lathe run`. */
export interface Host {
  /** Where chats, grants and trust live. */
  dataDir: string;
  database: DatabaseSync;
  /** The user's environment, for every process that Lathe starts. */
  environment(): Promise<Environment>;
  /** Absent in `lathe run`, where nobody can answer. */
  desktop?: { secrets: SecretStore; openInBrowser(url: string): Promise<void> };
}

/** What the parts of an open project are made with. */
export interface ProjectContext extends Host {
  /** The project's real path. */
  root: string;
  /** Tells the project's window, if it has one. */
  emit: Emit;
  /** Tells the user of a fault that blocks nothing. */
  warn(message: string): void;
}
