import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const BOMS: [Encoding, number[]][] = [
  ['utf-8', [0xef, 0xbb, 0xbf]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
];
const SNIFFED_BYTES = 8192;
export const HASH_ALGORITHM = 'sha256';

const bomOf = (bytes: Uint8Array) => BOMS.find(([, bom]) => bom.every((byte, at) => bytes[at] === byte));

export const encodingOf = (bytes: Uint8Array): Encoding => bomOf(bytes)?.[0] ?? 'utf-8';

export function encodingName(bytes: Uint8Array): string {
  if (bomOf(bytes)) return `${encodingOf(bytes).toUpperCase()} with a BOM`;
  return isUtf8(bytes) ? 'UTF-8' : 'one that is not UTF-8';
}

/** Without the BOM, and with U+FFFD for bytes that do not decode. Line ends stay as they are. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** As the classic Mac OS and some exports save text. */
export const hasOnlyCrEnds = (text: string): boolean => text.includes('\r') && !text.includes('\n');

export const contentHash = (bytes: Uint8Array): string => hash(HASH_ALGORITHM, bytes);

export const isBinary = (bytes: Uint8Array): boolean =>
  encodingOf(bytes) === 'utf-8'
    ? bytes.subarray(0, SNIFFED_BYTES).includes(0)
    : bytes.length % 2 === 1 || decodeText(bytes.subarray(0, SNIFFED_BYTES)).includes('\0');

/**
 * A text file as a string of its code units: bytes, or 16-bit units for UTF-16. Unlike decoded text,
 * that turns back into the very same bytes, so whatever an edit leaves alone cannot change.
 */
export class RawText {
  readonly encoding: Encoding;
  /** Without the BOM. */
  readonly units: string;
  readonly #bom: Uint8Array;
  readonly #undecodable: boolean;

  constructor(bytes: Uint8Array) {
    this.encoding = encodingOf(bytes);
    this.#bom = Uint8Array.from(bomOf(bytes)?.[1] ?? []);
    const body = Buffer.from(bytes.subarray(this.#bom.length));
    if (this.encoding === 'utf-16be') body.swap16();
    this.units = body.toString(this.encoding === 'utf-8' ? 'latin1' : 'utf16le');
    this.#undecodable = this.encoding === 'utf-8' && !isUtf8(body);
  }

  toUnits(text: string): string {
    return this.encoding === 'utf-8' ? Buffer.from(text).toString('latin1') : text.toWellFormed();
  }

  /** As `toUnits`, for text that is to be written. */
  toNewUnits(text: string): string {
    if (this.#undecodable && /\P{ASCII}/u.test(text)) {
      throw new Error(
        'The file is not valid UTF-8, so its encoding is unknown and only ASCII text can be put into it. ' +
          'Leave other characters out of the change, or convert the file to UTF-8 first.',
      );
    }
    return this.toUnits(text);
  }

  toText(units: string): string {
    return this.encoding === 'utf-8' ? Buffer.from(units, 'latin1').toString() : units.toWellFormed();
  }

  /** A whole file that holds these units, in this one's encoding and with its BOM. */
  toBytes(units: string): Buffer {
    const body = Buffer.from(units, this.encoding === 'utf-8' ? 'latin1' : 'utf16le');
    return Buffer.concat([this.#bom, this.encoding === 'utf-16be' ? body.swap16() : body]);
  }
}
