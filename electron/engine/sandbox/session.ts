import type { Environment } from '../../base/context.ts';
import type { CacheStore } from './cache-store.ts';
import type { Confinement, Substitute } from './confinement.ts';
import type { Visitor } from './network/traffic.ts';

export interface SessionSetting {
  env: Environment;
  /** The chat's own folder for temporary files. */
  temp: string;
  /** For files of Lathe's that commands read. */
  toolFolder: string;
  store: CacheStore;
  /** The user's cache folders. */
  caches: string[];
  visitors: ReadonlySet<Visitor>;
}

/** What runs on behalf of a chat's sandbox while it has commands. There is one kind for each platform. */
export interface Session {
  readonly proxyPort: number;
  /** The cache folders that a command can write to without changing them. */
  readonly layered: string[];
  /** It ended by itself, and a new one is needed. */
  readonly isBroken: boolean;
  /** The command line that goes before a program, and the variables that it needs. */
  wrap(
    confinement: Confinement,
    files: Substitute[],
    visitor: Visitor,
  ): Promise<{ wrapper: string[]; env: Environment }>;
  /** Whether this port of the user's loopback leads to a server of the chat's. */
  serves(port: number): Promise<boolean>;
  /** Adds what a command's result should say about ports and addresses. */
  explainPorts(visitor: Visitor, output: string): void;
  close(): Promise<void>;
}
