/** The fence is longer than any run of backticks in the text, so that the text cannot end it. */
export function fenced(text: string, language = 'text'): string {
  const longest = text.matchAll(/`+/g).reduce((length, [run]) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
