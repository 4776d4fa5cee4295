// Pathname expansion. It may find more names than bash would, and never fewer.
import { readdirSync } from 'node:fs';
import { entryAt, isFolder } from '../../base/paths.ts';
import { locate } from './programs/call.ts';

const MAX_ENTRIES = 20_000;
const MAX_MATCHES = 2000;
const MAX_STARS = 4;
const DOTS = /(^|\/)\.\.?(\/|$)/;

/** In a pattern, a backslash marks a character that stands for itself. */
export const escapeGlob = (text: string): string => text.replace(/[^/]/gsu, '\\$&');
const unescape = (pattern: string) => pattern.replace(/\\(.)/gsu, '$1');
const bare = (pattern: string) => pattern.replace(/\\./gsu, '_');
export const isGlob = (pattern: string): boolean => /[*?]|\[.*\]/s.test(bare(pattern));

const isSingle = (part: string) => part === '.' || part === '[^.]';

function matcherOf(segment: string): ((name: string) => boolean) | undefined {
  // A plain bracket becomes "any character", and any other "any text".
  const tokens: string[] = segment.match(/\\.|\[[!^]?[\w.-]+\]|\[.*\]|\*+|./gsu) ?? [];
  const parts = tokens.map((token) => {
    // So that `.[!.]*` does not reach the parent folder.
    if (/^\[[!^]\.\]$/.test(token)) return '[^.]';
    if (token === '?' || /^\[[!^]?[\w.-]+\]$/.test(token)) return '.';
    if (/^(\*|\[.)/s.test(token)) return '.*';
    return `\\u{${unescape(token).codePointAt(0)?.toString(16)}}`;
  });
  if (parts.filter((part) => part === '.*').length > MAX_STARS) return undefined;
  const regex = new RegExp(`^${parts.join('')}$`, 'su');
  const seesHidden = unescape(segment).startsWith('.');
  // In the C locale, `?` matches one byte of a character.
  const byBytes = new RegExp(`^${parts.map((part) => (isSingle(part) ? '.?' : part)).join('')}$`, 'su');
  const canSplit = parts.filter(isSingle).length <= 8;
  return (name) =>
    (seesHidden || !name.startsWith('.')) &&
    (/\P{ASCII}/u.test(name) ? !canSplit || byBytes.test(name) : regex.test(name));
}

export interface Globbed {
  matches: string[];
  /** The folders whose names it looked through. */
  listed: string[];
  /** Whether bash finds just these. */
  exact: boolean;
}

/** Undefined when there is too much to look through. */
export function expandGlob(pattern: string, cwd: string): Globbed | undefined {
  const segments = pattern.replaceAll('\\/', '/').split('/');
  const listed: string[] = [];
  let prefixes = [''];
  let entriesLeft = MAX_ENTRIES;
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? '/' : '';
    if (!isGlob(segment)) {
      prefixes = prefixes.map((prefix) => prefix + unescape(segment) + slash);
      continue;
    }
    const matches = matcherOf(segment);
    if (!matches) return undefined;
    const found: string[] = [];
    for (const prefix of prefixes) {
      const folder = locate(cwd, prefix || '.');
      if (!isFolder(folder)) continue;
      listed.push(folder);
      // Before version 5.2, bash lets `.*` match the parent folder.
      const names = [...readdirSync(folder), '.', '..'];
      entriesLeft -= names.length;
      if (entriesLeft < 0) return undefined;
      found.push(
        ...names.filter((name) => matches(name) || name === unescape(segment)).map((name) => prefix + name + slash),
      );
    }
    if (found.length > MAX_MATCHES || found.some((name) => name.includes('\uFFFD'))) return undefined;
    prefixes = found;
  }
  const matches = prefixes.filter((path) => entryAt(path.startsWith('/') ? path : `${cwd}/${path}`)).sort();
  return {
    matches,
    listed,
    exact: !/[[?]/.test(bare(pattern)) && !matches.some((path) => DOTS.test(path) && !DOTS.test(unescape(pattern))),
  };
}
