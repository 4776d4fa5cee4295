// The paths of a program that is not harmless, as far as its arguments show them.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isFolder } from '../../../base/paths.ts';
import { programName } from '../command-match.ts';
import type { Access, Arg, Use } from '../steps.ts';
import { type Call, locate } from './call.ts';

const COPIES_TO_LAST = /^(cp|mv|ln|install|rsync)$/;
const MAX_ARGUMENTS = 2000;

type Written = { arg: Arg } & Pick<Access, 'change' | 'to'>;

/** `--out=x` and `of=x` name `x`. */
const valueOf = (arg: Arg): Arg => ({ ...arg, text: arg.text.replace(/^-{0,2}[\w-]+=/, '') });

const wordBefore = ({ args }: Call, arg: Arg) => args[args.indexOf(arg) - 1]?.text ?? '';

const hasOption = ({ words }: Call, option: RegExp) => words.some((word) => option.test(word));

function copiesOf(call: Call, name: string, operands: Arg[]): Written[] {
  const attached = call.args.find(({ text }) => text.startsWith('--target-directory='));
  const named = operands.find((arg) => /^(-t|--target-directory)$/.test(wordBefore(call, arg)));
  const last = (attached && valueOf(attached)) ?? named ?? operands.at(-1);
  if (!last) return [];
  const intoFolder = isFolder(locate(call.cwd, last.text)) && !hasOption(call, /^(-[a-z]*T|--no-target-directory)/);
  const spares = name === 'ln' ? !hasOption(call, /^(-[a-z]*f|--force)/) : hasOption(call, /^(-[a-z]*n|--no-clobber)/);
  const copies = operands
    .filter((source) => source !== last)
    .flatMap((source): Written[] => {
      // To rsync, `src/` means what is in `src`.
      const isMerged = !intoFolder || (name === 'rsync' && source.text.endsWith('/'));
      const arg = isMerged ? last : { ...last, text: `${last.text}/${basename(source.text)}` };
      const path = locate(call.cwd, arg.text);
      const empties = name === 'rsync' && hasOption(call, /^--del/);
      const copy: Written = { arg, change: spares || (isFolder(path) && !empties) ? 'edits' : 'replaces' };
      return name === 'mv' ? [{ arg: source, change: 'moves', to: path }, copy] : [copy];
    });
  return intoFolder || copies.length === 0 ? [{ arg: last }, ...copies] : copies;
}

function writtenBy(call: Call, operands: Arg[]): Written[] {
  const name = programName(call.name);
  const all = (change: Access['change'], args = operands) => args.map((arg) => ({ arg, change }));
  if (name === 'dd') return all('replaces', operands.filter(({ text }) => text.startsWith('of=')).map(valueOf));
  if (/^(sed|perl)$/.test(name) && hasOption(call, /^(-[a-zA-Z]*i|--in-place)/)) {
    const files = operands.filter(({ text }) => text && existsSync(locate(call.cwd, text)));
    return all('replaces', files);
  }
  if (/^(rm|unlink|shred)$/.test(name)) return all('removes');
  if (name === 'truncate' || (name === 'tee' && !hasOption(call, /^(-[a-z]*a|--append)/))) return all('replaces');
  // Their first operand is a mode or an owner, unless that looks like an option.
  if (/^ch(mod|own)$/.test(name)) return all('edits', operands.length > 1 ? operands.slice(1) : operands);
  if (/^(rmdir|mkdir|touch|tee)$/.test(name)) return all('edits');
  return COPIES_TO_LAST.test(name) ? copiesOf(call, name, operands) : [];
}

function looksLikePath(cwd: string, text: string): boolean {
  if (!text || text.length > 1024 || text.includes('\n')) return false;
  const path = locate(cwd, text);
  if (existsSync(path)) return true;
  if (!text.includes('/')) return false;
  // `/api/users` is no path, and `../new/folder` is one.
  const folder = /\s/.test(text) ? dirname(path) : path.split('/', 2).join('/');
  return folder !== '/' && existsSync(folder);
}

/** Lets deny rules and protected paths see a command that needs consent anyway. True if it writes to an unknown one. */
export function touchLikelyPaths(call: Call): boolean {
  const args = call.args.slice(0, MAX_ARGUMENTS).filter((arg) => wordBefore(call, arg) !== '--exclude');
  const operands = args.filter(({ text }) => !text.startsWith('-') && text.length < 1024);
  const touchEach = (some: Arg[], use: Use) => {
    for (const arg of some) if (arg.text) call.touch(arg, use);
  };
  const written = writtenBy(call, operands);
  const name = programName(call.name);
  for (const { arg, ...how } of written) {
    if (!arg.text) continue;
    const findings = { ...how, isGuess: !arg.known };
    // These act on a link, and leave alone what it leads to.
    const isOfLink = how.change && /^(rm|unlink|mv|ln)$/.test(name) && !/(^|\/)\.{0,2}$/.test(arg.text);
    if (isOfLink) call.touchName(arg, findings);
    else call.touch(arg, 'write', findings);
  }
  touchEach(
    args.map(valueOf).filter(({ text, known }) => known && looksLikePath(call.cwd, text)),
    'mention',
  );
  if (/^(rm|cp|mv|rsync)$/.test(name))
    touchEach(
      (name === 'rm' ? operands : operands.slice(0, -1)).filter(({ known }) => known),
      'tree',
    );
  return written.some(({ arg }) => !arg.known);
}
