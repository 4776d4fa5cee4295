import { mkdirSync, readFileSync, statSync, writeFileSync, accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import type { FileOrigin } from '#shared/config.ts';
import { messageOf } from '#shared/text.ts';
import { visible } from '#shared/visible.ts';
import { isInside, resolvePath } from '../../base/paths.ts';
import { errorCode } from '../../base/system-errors.ts';
import { decodeText, RawText } from '../../base/text.ts';
import { replaceFile } from '../files/write.ts';
import { formatOf } from './lookup.ts';
import { ConfigError, parseSettings } from './parse.ts';

const MAX_BYTES = 1024 * 1024;

/** Differs whenever the file may have changed. Empty when there is none. */
export function stampOf(file: string): string {
  try {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}` : '';
  } catch (error) {
    return errorCode(error) === 'ENOTDIR' ? '' : messageOf(error);
  }
}

/** No file reads as an empty one. */
export function readBytes(file: string): Buffer {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return Buffer.alloc(0);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_BYTES) throw new Error('it is larger than 1 MB');
    return readFileSync(file);
  } catch (error) {
    throw new ConfigError(file, undefined, `The file cannot be read: ${messageOf(error)}.`);
  }
}

/** A repository could otherwise aim a write at any file, or have a rule meant for it apply in every project. */
function refuseOutwardLink(file: string): void {
  const target = resolvePath(dirname(file), file);
  if (isInside(dirname(file), target)) return;
  throw new ConfigError(
    file,
    undefined,
    `Lathe does not save through a link that leads outside, to ${visible(target)}.`,
  );
}

/** Keeps the file's mode and links, and writes nothing unless it still holds `before`. `mode` is for a new file. */
async function writeBytes(file: string, before: Buffer, after: Buffer, mode: number): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  mkdirSync(dirname(file), { recursive: true });
  if (stats) accessSync(file, constants.W_OK);
  const check = () => {
    if (!readBytes(file).equals(before))
      throw new ConfigError(file, undefined, 'The file changed just now. Try again.');
  };
  // A rename would part hard links, and replace a dangling link.
  if (stats?.nlink === 1) await replaceFile(resolvePath('/', file), after, { like: stats, check });
  else writeFileSync(file, after, { mode });
}

/** A crush.json as it is now, and the means to save it with other text in the same encoding. */
export function openForEditing({ file, scope }: FileOrigin) {
  const refuse = (cause: string) => new ConfigError(file, undefined, cause);
  if (formatOf(file) !== 'crush.json')
    throw refuse('This is set here, and Settings writes only crush.json. Edit the file.');
  if (scope === 'project') refuseOutwardLink(file);
  const bytes = readBytes(file);
  const text = decodeText(bytes);
  const { settings } = parseSettings(file, text);
  const raw = new RawText(bytes);
  const encode = (content: string) => raw.toBytes(raw.toUnits(content));
  if (!encode(text).equals(bytes))
    throw refuse('The file is not valid UTF-8, so a change would damage it. Save it as UTF-8.');
  // The user's own file may come to hold keys.
  const save = (changed: string) => writeBytes(file, bytes, encode(changed), scope === 'user' ? 0o600 : 0o666);
  return { text, settings, save };
}
