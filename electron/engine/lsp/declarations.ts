// Declarations as the text alone shows them: for a search of all files, and for a file that no server covers.
import type { FileSymbol } from '#shared/api/files.ts';
import { displayPath } from '../../base/paths.ts';
import { ripgrep } from '../files/ripgrep.ts';
import { linesOf } from './findings.ts';

const MAX_FOUND = 200;
const MODIFIERS = String.raw`(?:(?:export|default|declare|abstract|async|pub(?:\([a-z]+\))?|public|private|protected|internal|static|final) )*`;
const KEYWORDS = String.raw`function\*?|class|interface|type|enum|def|fn|fun|func(?: \([^)]*\))?|struct|trait|module`;
/** A variable that is indented is most often a local one. */
const DECLARING = String.raw`^(?:[ \t]*${MODIFIERS}(?:${KEYWORDS})|${MODIFIERS}(?:const|let|var)) +`;
const DECLARATION = new RegExp(String.raw`${DECLARING}([\p{L}_$][\p{L}\p{N}_$]*)`, 'u');
const CLOSING = /^\s*(?:[)\]}{]|end\b)/;

const depthOf = (line: string) => line.search(/\S/);

/** A declaration reaches as far as the lines that are indented more, with those that close its brackets. */
function endOf(lines: string[], start: number): number {
  const depth = depthOf(lines[start]!);
  let end = start;
  for (let at = start + 1; at < lines.length; at++) {
    const own = depthOf(lines[at]!);
    if (own > depth || (own === depth && CLOSING.test(lines[at]!))) end = at;
    else if (own >= 0) break;
  }
  return end;
}

export function declarationsIn(text: string): FileSymbol[] {
  const lines = linesOf(text);
  return lines.flatMap((line, at) => {
    const name = DECLARATION.exec(line)?.[1];
    return name ? { name, line: at + 1, endLine: endOf(lines, at) + 1 } : [];
  });
}

/** The shortest names first. */
export async function findDeclarations(root: string, start: string): Promise<{ path: string; name: string }[]> {
  const pattern = String.raw`${DECLARING}(?i:${start.replaceAll('$', '\\$')})[\w$]*`;
  const flags = ['--only-matching', '--no-line-number', '--no-heading', '--max-filesize=1M', '--glob=!*.{md,txt,rst}'];
  const found = new Map<string, { path: string; name: string }>();
  // oxlint-disable-next-line no-control-regex -- NUL ends each name.
  await ripgrep({ root, path: root }, [...flags, '--regexp', pattern], /([^\0]+)\0([^\n]*)\n/gy, (file, match) => {
    const name = match[2]!.slice(match[2]!.lastIndexOf(' ') + 1);
    return found.set(`${file}#${name}`, { path: displayPath(root, file), name }).size < MAX_FOUND;
  });
  return [...found.values()].sort((a, b) => a.name.length - b.name.length || a.path.localeCompare(b.path));
}
