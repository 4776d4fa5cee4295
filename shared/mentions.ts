import type { Prompt, UserItem } from './chat.ts';

const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;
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
    .map(([, quoted, bare = '']) => ({
      spellings: quoted ? [quoted] : [...new Set([bare, bare.replace(CLOSING_PUNCTUATION, '')])].filter(Boolean),
      isQuoted: Boolean(quoted),
    }))
    .toArray();

/** A sent message as the user wrote it, without what its `@` mentions brought in. Sending it reads those afresh. */
export function typedPrompt({ text, images, attachments, mentionedImages = 0 }: UserItem): Prompt {
  const names = new Set(mentionsIn(text).flatMap(({ spellings }) => spellings.map((path) => `@${path}`)));
  return {
    text,
    images: images.slice(0, images.length - mentionedImages),
    attachments: attachments.filter(({ name }) => !names.has(name)),
  };
}
