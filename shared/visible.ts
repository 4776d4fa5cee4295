const spell = (hidden: string) => (hidden === '\n' ? '\\n' : `\\u{${hidden.codePointAt(0)?.toString(16)}}`);

/** Spells out the characters with which a text could hide or rearrange what the user is shown. */
export const visible = (text: string): string => text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, spell);

/** The same, for a text whose line feeds and tabs are drawn as such. */
export const visibleLines = (text: string): string => text.replace(/(?![\n\t])[\p{C}\p{Zl}\p{Zp}]/gu, spell);
