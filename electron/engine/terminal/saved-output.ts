import { appendFile, mkdir, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { countOf, messageOf } from '#shared/text.ts';
import { ignoreSystemError } from '../../base/system-errors.ts';
import { TextTail } from './text-tail.ts';

export const SAVED_LIMITS = { fileBytes: 10_000_000, totalBytes: 250_000_000 };
const BATCH_LENGTH = 128_000;

/** Files still being written. Each counts at its full size, and none is removed. */
const growing = new Set<string>();

async function listFiles(folder: string) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const files = await Promise.all(
    paths.map(async (path) => {
      const stats = await stat(path).catch(ignoreSystemError);
      return stats ? [{ path, size: stats.size, mtimeMs: stats.mtimeMs }] : [];
    }),
  );
  return files.flat().sort((a, b) => a.mtimeMs - b.mtimeMs);
}

/** Removes the oldest saved output, of any chat, until one more file fits. */
async function reserve(path: string, limits: typeof SAVED_LIMITS): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  if ((growing.size + 1) * limits.fileBytes > limits.totalBytes) throw new Error('other jobs use all the space for it');
  growing.add(path);
  const finished = (await listFiles(dirname(dirname(path)))).filter((file) => !growing.has(file.path));
  let used = finished.reduce((sum, { size }) => sum + size, growing.size * limits.fileBytes);
  for (const file of finished) {
    if (used <= limits.totalBytes) return;
    await rm(file.path, { force: true });
    used -= file.size;
  }
}

/** A command's output on disk. Past the limit, the start is kept, and the end is added when the command is over. */
export class SavedOutput {
  readonly #path: string;
  readonly #limits: typeof SAVED_LIMITS;
  readonly #overflow: TextTail;
  #room: number;
  #batch = '';
  #writes: Promise<void> | undefined;
  #failure: string | undefined;

  constructor(path: string, limits = SAVED_LIMITS) {
    this.#path = path;
    this.#limits = limits;
    // A UTF-16 unit takes three bytes at most, so the end and its notice fit in the last tenth.
    this.#overflow = new TextTail(Math.floor(limits.fileBytes / 40));
    this.#room = limits.fileBytes * 0.9;
  }

  append(text: string): void {
    if (this.#room > 0) this.#room -= Buffer.byteLength(text);
    if (this.#room <= 0) return this.#overflow.append(text);
    this.#batch += text;
    if (this.#batch.length > BATCH_LENGTH) this.#flush();
  }

  /** Writes what has gathered, and says where it is. Short output, for which nobody asks, never reaches the disk. */
  async describe(): Promise<string> {
    this.#flush();
    await this.#writes;
    if (this.#failure) return `It could not be saved: ${this.#failure}.`;
    const isCut = this.#overflow.start > 0;
    const part = isCut ? `Its first ${(this.#limits.fileBytes * 0.9) / 1e6} MB are` : 'All of it is';
    return `${part} in ${this.#path}, for view and grep.`;
  }

  /** `isWanted` says that the output is too long for a result, and so must be kept. */
  async close(isWanted: boolean): Promise<void> {
    if (!isWanted && !this.#writes) return;
    const end = this.#overflow.last();
    const missing = this.#overflow.total - end.length;
    this.#batch += missing > 0 ? `\n[… ${countOf(missing, 'character')} not saved …]\n${end}` : end;
    this.#flush();
    await this.#writes;
    growing.delete(this.#path);
  }

  #flush(): void {
    const text = this.#batch;
    this.#batch = '';
    this.#writes = (this.#writes ?? reserve(this.#path, this.#limits))
      .then(() => (this.#failure || !text ? undefined : appendFile(this.#path, text, { mode: 0o600 })))
      .catch((error: unknown) => void (this.#failure = messageOf(error)));
  }
}
