const isLowSurrogate = (unit: number) => unit >= 0xdc00 && unit <= 0xdfff;

/** The first `length` UTF-16 units at most, never ending in half a character. */
export const headOf = (text: string, length: number): string =>
  text.slice(0, isLowSurrogate(text.charCodeAt(length)) ? length - 1 : length);

/** The last `length` UTF-16 units at most, never starting with half a character. */
export function tailOf(text: string, length: number): string {
  const start = Math.max(0, text.length - length);
  return text.slice(isLowSurrogate(text.charCodeAt(start)) ? start + 1 : start);
}

export const ellipsize = (text: string, length: number): string =>
  text.length <= length ? text : `${headOf(text, length - 1)}…`;

/** Keeps both ends of a long text, and says how much is missing between them. */
export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = headOf(text, Math.floor(length / 2));
  const tail = tailOf(text, Math.floor(length / 2));
  return `${head}\n[… ${countOf(text.length - head.length - tail.length, 'character')} left out …]\n${tail}`;
}

/** `countOf(1200, 'line')` is "1,200 lines". */
export const countOf = (count: number, noun: string, plural = `${noun}s`): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `formatBytes(1536)` is "1.5 kB". */
export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  if (power === 0) return countOf(bytes, 'byte');
  return `${Number((bytes / 1024 ** power).toFixed(power === 1 ? 1 : 2))} ${['kB', 'MB', 'GB'][power - 1]}`;
}

/** `formatDuration(64_000)` is "1 min 4 s". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Matches each word of a search, in either case. */
export function searchPattern(query: string): RegExp {
  const words = query.split(/\s+/).map((word) => RegExp.escape(word));
  return new RegExp(`(${words.join('|')})`, 'gi');
}

/** Matches a phrase in either case, also where a line ends between its words. */
export const phrasePattern = (phrase: string): RegExp =>
  new RegExp(
    phrase
      .split(/\s+/)
      .map((word) => RegExp.escape(word))
      .join('\\s+'),
    'gi',
  );
