// Finds where an edit applies. All text here has LF line ends.
import { alignLines } from '#shared/line-diff.ts';

export interface Match {
  start: number;
  end: number;
  replacement: string;
}

const TAB_WIDTH = 4;

const indentOf = (line: string) => /^[ \t]*/.exec(line)![0];

/** Not `trim`, which would take the bytes A0 and 85 of a UTF-8 character for white space. */
function stripped(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ' || line[end - 1] === '\t') end--;
  return line.slice(indentOf(line).length, end);
}

/** Turns indentation as the model wrote it into the file's. Nothing, when the two do not nest alike. */
function reindenter(old: string[], found: string[], fresh: string[]): ((indent: string) => string) | undefined {
  const known = new Map<string, string>();
  for (const [at, line] of old.entries()) {
    if (!stripped(line)) continue;
    const [sent, real] = [indentOf(line), indentOf(found[at]!)];
    if ((known.get(sent) ?? real) !== real) return undefined;
    known.set(sent, real);
  }
  const levels = [...known].toSorted(([a], [b]) => a.length - b.length);
  if (levels.some(([, real], at) => at > 0 && real.length <= levels[at - 1]![1].length)) return undefined;

  const [first, second] = [levels[0]!, levels[1]];
  const sentIndents = [...old, ...fresh].filter(stripped).map(indentOf);
  const sentWith = sentIndents.find(Boolean)?.[0] ?? ' ';
  const realWith = levels.at(-1)![1][0] ?? sentWith;
  let scale = 1;
  if (second) scale = (second[1].length - first[1].length) / (second[0].length - first[0].length);
  else if (sentWith !== realWith && first[0]) scale = first[1].length / first[0].length;
  else if (sentWith !== realWith) {
    scale = realWith === ' ' ? TAB_WIDTH : 1 / Math.min(...sentIndents.map(({ length }) => length || Infinity));
  }

  return (indent) => {
    const [sent, real] = levels.findLast(([level]) => level.length <= indent.length) ?? first;
    const more = Math.round((indent.length - sent.length) * scale);
    return known.get(indent) ?? (more < 0 ? real.slice(0, more) : real + realWith.repeat(more));
  };
}

/** Whole lines that differ from `old` only in indentation and trailing space. The replacement is indented to fit. */
export function looseMatches(text: string, old: string, replacement: string): Match[] {
  const takesLineEnd = old.endsWith('\n');
  const oldLines = (takesLineEnd ? old.slice(0, -1) : old).split('\n');
  const wanted = oldLines.map(stripped);
  if (!wanted.some(Boolean)) return [];
  const lines = text.split('\n');
  const bare = lines.map(stripped);
  const fresh = replacement.split('\n');
  const unchanged = alignLines(oldLines, fresh);

  const matches: Match[] = [];
  for (let at = 0, start = 0; at + wanted.length <= lines.length; start += lines[at++]!.length + 1) {
    if (!wanted.every((line, n) => bare[at + n] === line)) continue;
    const found = lines.slice(at, at + wanted.length);
    const reindent = reindenter(oldLines, found, fresh);
    if (!reindent) continue;
    const fitted = fresh.map((line, n) => {
      if (!stripped(line)) return line;
      return found[unchanged[n]!] ?? reindent(indentOf(line)) + line.slice(indentOf(line).length);
    });
    const end = start + found.join('\n').length + Number(takesLineEnd);
    const joined = fitted.join('\n');
    // The file's last line may have no line end to replace, and then gains none.
    if (end > text.length) matches.push({ start, end: text.length, replacement: joined.replace(/\n$/, '') });
    else matches.push({ start, end, replacement: joined });
  }
  return matches;
}

/** The first of the lines that share the most words with `old`. It only ever feeds an error message. */
export function nearestLine(lines: string[], old: string): number | undefined {
  const wordsOf = (text: string) => new Set(text.slice(0, 10_000).match(/[\w\x80-\uffff]+/g));
  const wanted = wordsOf(old);
  const height = old.replace(/\n$/, '').split('\n').length;
  const scores = lines.map((line) => {
    const words = [...wordsOf(line)];
    const shared = words.reduce((sum, word) => sum + (wanted.has(word) ? word.length : 0), 0);
    return shared && shared + 1 / words.length;
  });
  let best: { at?: number; score: number } = { score: 0 };
  let score = 0;
  for (const [at, own] of scores.entries()) {
    score += own - (scores[at - height] ?? 0);
    if (score > best.score + 1e-6) best = { at: Math.max(0, at - height + 1), score };
  }
  return best.at;
}
