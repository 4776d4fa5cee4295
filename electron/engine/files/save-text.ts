import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Puts a text into a new file that only the user can read, and returns its path. */
export function saveText(folder: string, text: string): string {
  const file = join(folder, `result-${randomUUID().slice(0, 8)}.txt`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}
