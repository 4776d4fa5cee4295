import { hash, randomBytes } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkspaceContext } from '../../base/context.ts';
import { knownSecrets, rememberNamedSecrets } from '../../base/known-secrets.ts';
import { logFailure } from '../../base/log.ts';
import { isFolder, resolvePath } from '../../base/paths.ts';
import { isSecret } from '../../base/secret-names.ts';
import { probe } from '../../base/system-errors.ts';
import { decodeText } from '../../base/text.ts';
import { readIfExists } from '../files/read.ts';
import type { Effect } from './effects.ts';
import { replaceCutPieces } from './secret-pieces.ts';
import { findSecretCandidates, mayHoldSecrets, settingsWithSecrets } from './secret-sources.ts';
import { SecretTraces } from './secret-traces.ts';
import { isOrdinaryWord, secretValuesIn } from './secret-values.ts';

const MAX_FILE_BYTES = 2 ** 18;
const MAX_FILES = 200;
const MASK = /\[secret(?::[\w.-]+)?:[\da-f]{6}\]/g;

interface Secret {
  value: string;
  /** The source of the regular expression that finds it. */
  pattern: string;
}

const shortHash = (text: string) => hash('sha256', text).slice(0, 6);

/** The name must come before it, or it must be a URL's password. */
function asPassword(name: string, value: string): string {
  const text = RegExp.escape(value);
  return String.raw`(?<=${RegExp.escape(name)}["']?[ \t]?[:=][ \t]?["']?)${text}(?!\w)|(?<=://[^\s/:@]*:)${text}(?=@)`;
}

function maskWhole(text: string, secrets: [mask: string, Secret][]): string {
  const present = secrets
    .filter(([, { value }]) => text.includes(value))
    .sort(([, one], [, other]) => other.value.length - one.value.length);
  if (present.length === 0) return text;
  // In one pass, so that no mask is taken for a part of another secret.
  return text.replace(new RegExp(present.map(([, { pattern }]) => pattern).join('|'), 'g'), (found) => {
    return present.find(([, { value }]) => value === found)?.[0] ?? found;
  });
}

export const masksIn = (text: string): string[] => text.match(MASK) ?? [];

/**
 * Hides the values that Lathe knows to be secret from the model, wherever they turn up. Each has a mask of its own,
 * so that a file which holds one can still be edited.
 */
export class SecretMasks {
  readonly #context: WorkspaceContext;
  readonly #settingsFiles: () => string[];
  /** By mask. None is forgotten: a key that was replaced may still be valid. */
  readonly #secrets = new Map<string, Secret>();
  readonly #traces = new SecretTraces();
  /** The mask of each part or encoding of a secret that has turned up. */
  readonly #pieces = new Map<string, string>();
  readonly #files = new Map<string, { stamp: string; values: string[] }>();
  /** By chat, the values that the user has let it read. */
  readonly #revealed = new Map<string, Set<string>>();
  #deeperFiles: string[] = [];
  #search?: Promise<void>;

  constructor(context: WorkspaceContext, settingsFiles: () => string[]) {
    this.#context = context;
    this.#settingsFiles = settingsFiles;
  }

  async startTurn(): Promise<void> {
    this.#search = undefined;
    rememberNamedSecrets(await this.#context.environment());
    this.refresh();
  }

  /** Learns the secrets of the files that a call may show. */
  async prepareFor(effects: Effect[]): Promise<void> {
    const reads = effects.flatMap((effect) =>
      effect.kind === 'read' && effect.reveals === 'content' ? effect.path : [],
    );
    for (const file of reads.filter(mayHoldSecrets)) probe(() => this.#read(file));
    if (effects.some(({ kind }) => kind === 'command' || kind === 'mcp') || reads.some(isFolder))
      await this.#searchAllFolders();
  }

  /** Looks below the top folder too, once a turn. */
  #searchAllFolders(): Promise<void> {
    return (this.#search ??= findSecretCandidates(this.#context.root)
      .then((files) => {
        this.#deeperFiles = files.slice(0, MAX_FILES);
        this.refresh();
      })
      .catch(logFailure('Looking for secret files')));
  }

  /** Reads the files that are new or have changed. */
  refresh(): void {
    const { root } = this.#context;
    const atTop = (probe(() => readdirSync(root)) ?? []).map((name) => join(root, name)).filter(isSecret);
    for (const file of new Set([
      ...atTop,
      ...this.#deeperFiles,
      ...settingsWithSecrets(root),
      ...this.#settingsFiles(),
    ])) {
      probe(() => this.#read(file));
    }
  }

  /** The user has allowed a read of these files. What is put into them later is masked again. */
  reveal(chatId: string, files: string[]): void {
    const values = files.flatMap((file) => probe(() => this.#read(file)) ?? []);
    this.#revealed.set(chatId, new Set([...(this.#revealed.get(chatId) ?? []), ...values]));
  }

  mask(chatId: string, text: string): string {
    const revealed = this.#revealed.get(chatId);
    const hidden = [...this.#all()].filter(([, { value }]) => !revealed?.has(value));
    const values = hidden.map(([, { value }]) => value).filter((value) => !isOrdinaryWord(value));
    for (const value of values) this.#traces.add(value);
    const maskOf = (piece: string) => this.#maskOfPiece(piece);
    return this.#traces.replace(
      replaceCutPieces(maskWhole(text, hidden), values, maskOf),
      [...(revealed ?? [])],
      maskOf,
    );
  }

  /** Nothing for a mask that this process has not made. */
  valueOf(mask: string): string | undefined {
    return this.#all().get(mask)?.value ?? this.#pieces.entries().find(([, each]) => each === mask)?.[0];
  }

  #maskOfPiece(piece: string): string {
    const mask = this.#pieces.get(piece) ?? `[secret:part:${randomBytes(3).toString('hex')}]`;
    this.#pieces.set(piece, mask);
    return mask;
  }

  #all(): Map<string, Secret> {
    for (const value of knownSecrets()) {
      if (!isOrdinaryWord(value))
        this.#secrets.set(`[secret:${shortHash(value)}]`, { value, pattern: RegExp.escape(value) });
    }
    return this.#secrets;
  }

  #read(file: string): string[] {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return [];
    const path = resolvePath(file, file);
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    const known = this.#files.get(path);
    if (known?.stamp === stamp) return known.values;

    const found = secretValuesIn(decodeText(readIfExists(path) ?? Buffer.of()));
    for (const { name, value } of found) {
      const pattern = isOrdinaryWord(value) ? asPassword(name, value) : RegExp.escape(value);
      // Not a hash of the value, from which a weak password could be guessed.
      for (let version = 0; ; version++) {
        const mask = `[secret:${name}:${shortHash(`${path} ${version}`)}]`;
        if ((this.#secrets.get(mask)?.value ?? value) !== value) continue;
        this.#secrets.set(mask, { value, pattern });
        break;
      }
    }
    const values = found.map(({ value }) => value);
    this.#files.set(path, { stamp, values });
    return values;
  }
}
