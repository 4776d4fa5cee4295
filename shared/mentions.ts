import type { FilePlace } from './api/files.ts';
import type { Prompt, UserItem } from './chat.ts';
import { parsePlace } from './file-references.ts';

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"([:#][\p{L}\p{N}_$.-]*[\p{L}\p{N}_$])?|(\S+))/gu;
const CLOSING_PUNCTUATION = /[.,:;!?)]{1,5}$/;
/** Pasted code can hold any number of `@` words that are no paths. */
const MAX_CANDIDATES = 200;

export interface Mention {
  /** The paths that it may mean: as written, and without the punctuation after it. */
  spellings: string[];
  isQuoted: boolean;
}

export const mentionsIn = (text: string): Mention[] =>
  text
    .matchAll(MENTION)
    .take(MAX_CANDIDATES)
    .map(([, quoted, part = '', bare = '']) => ({
      spellings: quoted ? [quoted + part] : [...new Set([bare, bare.replace(CLOSING_PUNCTUATION, '')])].filter(Boolean),
      isQuoted: Boolean(quoted),
    }))
    .toArray();

/** What a mention names in a file: lines, as in `cart.ts:10-20`, or a symbol, as in `cart.ts#total`. */
export function partOf(spelling: string): FilePlace & { symbol?: string } {
  const place = parsePlace(spelling);
  const [, path, symbol] = place.line ? [] : (/^(.+)#([\p{L}\p{N}_$]+(?:\.[\p{L}\p{N}_$]+)*)$/u.exec(spelling) ?? []);
  return path ? { path, symbol } : place;
}

/** A sent message as the user wrote it, without what its `@` mentions brought in. Sending it reads those afresh. */
export function typedPrompt({ text, images, attachments, mentionedImages = 0 }: UserItem): Prompt {
  const names = new Set(mentionsIn(text).flatMap(({ spellings }) => spellings.map((path) => `@${path}`)));
  return {
    text,
    images: images.slice(0, images.length - mentionedImages),
    attachments: attachments.filter(({ name }) => !names.has(name)),
  };
}
