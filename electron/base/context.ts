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

/** What a front end can do. The engine does without whatever is left out. */
export interface Capabilities {
  /** Somebody answers questions. Without this, a call that would ask is denied. */
  answersQuestions?: boolean;
  /** Somebody fills in forms: the model's questions, and an MCP server's requests for input. */
  showsForms?: boolean;
  /** It shows the commands' terminals, and the user can type in them. */
  showsTerminals?: boolean;
  /** It stays open and shows the chat list, the servers and the settings, so the engine keeps those up to date. */
  showsProject?: boolean;
  secrets?: SecretStore;
  openUrl?: (url: string) => Promise<void>;
  /** Points at a file in the system's file manager. */
  revealFile?: (path: string) => void;
  /** Lets the user pick a folder, starting at `start`. Nothing, if they cancel. */
  pickFolder?: (start: string) => Promise<string | undefined>;
  /** Lets the user pick where a file with this name is saved. Nothing, if they cancel. */
  pickSavePath?: (name: string) => Promise<string | undefined>;
}

/** What the engine runs on, whichever project it opens. */
export interface Host {
  /** Where chats, grants and trust live. */
  dataDir: string;
  database: DatabaseSync;
  /** The user's environment, for every process that Lathe starts. */
  environment(): Promise<Environment>;
  capabilities: Capabilities;
}

/** What the parts that belong to a whole project are made with. */
export interface ProjectContext extends Host {
  /** The real path of the folder that the user opened. Chats, grants and trust are stored under it. */
  projectRoot: string;
  emit: Emit;
  /** Tells the user of a fault that blocks nothing. */
  warn(message: string, chatId?: string): void;
}

/** What the parts that work on files are made with. */
export interface WorkspaceContext extends ProjectContext {
  /** The real path of the folder to work in: the user's own, or a worktree. */
  root: string;
  /** For a worktree: its top folder, and that of the user's checkout. */
  worktree?: { folder: string; usersFolder: string };
}
