/** Spells out the characters with which a file could hide or rearrange what the user is shown. */
export const visible = (text: string): string =>
  text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (hidden) =>
    hidden === '\n' ? '\\n' : `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
