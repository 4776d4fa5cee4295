// The paths of a program that is not harmless, as far as its arguments show them.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { programName } from '../command-match.ts';
import type { Arg, Use } from '../steps.ts';
import { type Call, isFolder, locate } from './call.ts';

const CHANGES_OPERANDS = /^(rm|rmdir|unlink|shred|mkdir|touch|tee|truncate|chmod|chown|mv)$/;
const COPIES_TO_LAST = /^(cp|mv|ln|install|rsync)$/;
const MAX_ARGUMENTS = 2000;

/** `--out=x` and `of=x` name `x`. */
const valueOf = (arg: Arg): Arg => ({ ...arg, text: arg.text.replace(/^-{0,2}[\w-]+=/, '') });

const wordBefore = ({ args }: Call, arg: Arg) => args[args.indexOf(arg) - 1]?.text ?? '';

function writtenBy(call: Call, operands: Arg[]): Arg[] {
  const name = programName(call.name);
  if (name === 'dd') return operands.filter(({ text }) => text.startsWith('of=')).map(valueOf);
  if (/^(sed|perl)$/.test(name) && call.words.some((word) => /^(-[a-zA-Z]*i|--in-place)/.test(word))) {
    return operands.filter(({ text }) => existsSync(locate(call.cwd, text)));
  }
  const written = CHANGES_OPERANDS.test(name) ? [...operands] : [];
  const folder = operands.find((arg) => /^(-t|--target-directory)$/.test(wordBefore(call, arg)));
  const last = folder ?? operands.at(-1);
  if (last && COPIES_TO_LAST.test(name)) {
    const inside = (source: Arg) => ({ ...last, text: `${last.text}/${basename(source.text)}` });
    written.push(
      last,
      ...(isFolder(locate(call.cwd, last.text)) ? operands.filter((arg) => arg !== last).map(inside) : []),
    );
  }
  return written;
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
  touchEach(written, 'write');
  touchEach(
    args.map(valueOf).filter(({ text, known }) => known && looksLikePath(call.cwd, text)),
    'mention',
  );
  const name = programName(call.name);
  if (/^(rm|cp|mv|rsync)$/.test(name))
    touchEach(
      (name === 'rm' ? operands : operands.slice(0, -1)).filter(({ known }) => known),
      'tree',
    );
  return written.some(({ known }) => !known);
}
